#pragma once

#include <graft/host/result.hpp>

#include <chrono>
#include <cstdint>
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
    ~SourceWatch();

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
    host::Status addTree(const std::filesystem::path& folder);
    void readNotices();
    void follow(std::uint32_t what, const std::filesystem::path& path);
    void dropTree(const std::filesystem::path& folder);
    void findLostRoots();
    bool hasChanged(const std::filesystem::path& file);

    int notices_;
    std::map<int, std::filesystem::path> folders_;
    std::set<std::filesystem::path> roots_;
    /// These three are news for `wait`.
    std::set<std::filesystem::path> touched_;
    std::set<std::filesystem::path> movedAway_;
    bool hasOverflowed_ = false;
    std::set<std::filesystem::path> ignored_;
    /// So that a build which writes the same header each time does not start the next.
    std::map<std::filesystem::path, std::size_t> digests_;
};

}  // namespace graft::sandbox
