#pragma once

#include <graft/host/result.hpp>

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
    ~SourceWatch();

    /// Call it for the folders that a build writes to before `add`.
    void ignore(const std::filesystem::path& folder);
    host::Status add(const std::filesystem::path& folder);

    /// Those that have changed since the last call, for which it waits up to that long.
    std::vector<std::filesystem::path> wait(std::chrono::milliseconds timeout);

private:
    bool isPassedOver(const std::filesystem::path& folder) const;
    host::Status addTree(const std::filesystem::path& folder,
                         std::set<std::filesystem::path>& files);
    void readNotices(std::set<std::filesystem::path>& files);
    bool hasChanged(const std::filesystem::path& file);

    int notices_;
    std::map<int, std::filesystem::path> folders_;
    std::set<std::filesystem::path> ignored_;
    /// So that a build which writes the same header each time does not start the next.
    std::map<std::filesystem::path, std::size_t> digests_;
};

}  // namespace graft::sandbox
