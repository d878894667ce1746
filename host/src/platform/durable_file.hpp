// Writing files that must not be lost.
#pragma once

#include <graft/host/result.hpp>

#include <filesystem>
#include <memory>
#include <string_view>

namespace graft::host {

/// Replaces a regular file, or makes it. Whatever happens meanwhile, the path has either all of the
/// old content or all of the new; after success that outlasts a power cut. A link is followed, and
/// the file's permissions are kept.
Status writeDurably(const std::filesystem::path& path, std::string_view bytes);

/// A file that grows at its end. What was appended outlasts the process.
class GrowingFile {
public:
    /// Replaces the file with one that has `beginning`, as `writeDurably` does.
    static Result<GrowingFile> create(const std::filesystem::path& path,
                                      std::string_view beginning);

    GrowingFile(GrowingFile&& other) noexcept;
    GrowingFile& operator=(GrowingFile&& other) noexcept;
    ~GrowingFile();

    Status append(std::string_view bytes);
    /// Makes it outlast a power cut too.
    Status sync();

private:
    struct State;

    explicit GrowingFile(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

}  // namespace graft::host
