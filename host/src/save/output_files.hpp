#pragma once

#include <graft/host/world.hpp>

#include <functional>
#include <map>
#include <set>

namespace graft::host {

/// Keeps a Runtime's Worlds from overwriting a file that is still needed.
class OutputFiles {
public:
    /// Gives what a file is to the running game, such as "a scene that is loaded", or else nothing.
    using FindRole = std::function<std::string(const std::filesystem::path&)>;

    explicit OutputFiles(FindRole findRole) : findRole_(std::move(findRole)) {}

    /// World documents both.
    Status check(const std::filesystem::path& file, FileUse use) const;
    Status reserve(const std::filesystem::path& file, FileUse use);

    /// Notes the bytes of a save that was made after a fault, so that `isFaulted` recognises them.
    void noteFaulted(std::string_view save);
    bool isFaulted(std::string_view save) const;

    /// Writes such a save. It first backs the file up, unless the file still has the save that this
    /// function wrote last. Gives the latest backup; empty if there is none.
    Result<std::filesystem::path> writeFaulted(const std::filesystem::path& file,
                                               std::string_view save);

private:
    struct FaultedFile {
        std::optional<std::size_t> digest;
        std::filesystem::path backup;
    };

    /// Why the file must not be written. Empty if it may be.
    std::string roleOf(const std::filesystem::path& file, FileUse use) const;

    FindRole findRole_;
    std::set<std::pair<std::filesystem::path, FileUse>> reserved_;
    std::set<std::size_t> faultedDigests_;
    std::map<std::filesystem::path, FaultedFile> faultedFiles_;
};

}  // namespace graft::host
