// Writing files that must not be lost.
#pragma once

#include <graft/host/result.hpp>
#include <graft/host/text_file.hpp>

#include <filesystem>
#include <memory>
#include <string_view>

namespace graft::host {

/// A file that grows at its end. What was appended outlasts the process.
class GrowingFile {
public:
    /// Replaces the file with one that has `beginning`, as `writeDurably` does.
    static Result<GrowingFile> create(const std::filesystem::path& path,
                                      std::string_view beginning);

    Status append(std::string_view bytes);
    /// Makes it outlast a power cut too.
    Status sync();

private:
    struct State;

    explicit GrowingFile(std::shared_ptr<State> state) : state_(std::move(state)) {}

    std::shared_ptr<State> state_;
};

}  // namespace graft::host
