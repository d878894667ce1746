#pragma once

#include "system/tree_watch.hpp"

#include <chrono>
#include <filesystem>
#include <map>
#include <set>
#include <vector>

namespace graft::sandbox {

/// Tells when source files in some folders, or in the folders below, get another content. It passes
/// over hidden folders and build trees.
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
    /// waits up to that long for one.
    std::vector<std::filesystem::path> wait(std::chrono::milliseconds timeout);
    /// For the end of a build, so that one which moves folders about does not start the next.
    void forgetMoves();

private:
    bool isPassedOver(const std::filesystem::path& folder) const;
    std::set<std::filesystem::path> takeMoves();
    bool hasChanged(const std::filesystem::path& file);

    std::unique_ptr<TreeWatch> trees_;
    std::set<std::filesystem::path> roots_;
    /// For the next `wait`.
    TreeNews news_;
    std::set<std::filesystem::path> ignored_;
    /// So that a build which writes the same header each time does not start the next.
    std::map<std::filesystem::path, std::size_t> digests_;
};

}  // namespace graft::sandbox
