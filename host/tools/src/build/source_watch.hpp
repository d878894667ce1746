#pragma once

#include "build/tree_watch.hpp"

#include <chrono>
#include <filesystem>
#include <map>
#include <set>
#include <vector>

namespace graft::tools {

/// Reports source files whose content has changed, in some folders and their subfolders. It skips
/// hidden folders and build trees.
class SourceWatch {
public:
    SourceWatch();
    SourceWatch(const SourceWatch&) = delete;
    SourceWatch& operator=(const SourceWatch&) = delete;
    ~SourceWatch() = default;

    /// Call it for the folders that a build writes to before `add`.
    void ignore(const std::filesystem::path& folder);
    host::Status add(const std::filesystem::path& folder);

    /// The files that have changed since the last call, and the folders that were moved away. It
    /// waits up to `timeout` for a change.
    std::vector<std::filesystem::path> wait(std::chrono::milliseconds timeout);
    /// Call it after a build, so that a build which moves folders does not start the next.
    void forgetMoves();

private:
    bool isSkipped(const std::filesystem::path& folder) const;
    std::set<std::filesystem::path> takeMoves();
    bool hasChanged(const std::filesystem::path& file);

    TreeWatch trees_;
    std::set<std::filesystem::path> roots_;
    /// For the next `wait`.
    TreeChanges changes_;
    std::set<std::filesystem::path> ignored_;
    /// So that a build which writes the same header each time does not start the next.
    std::map<std::filesystem::path, std::size_t> digests_;
};

}  // namespace graft::tools
