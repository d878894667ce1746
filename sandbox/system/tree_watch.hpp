#pragma once

#include <graft/host/result.hpp>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <functional>
#include <memory>
#include <set>

namespace graft::sandbox {

struct TreeNews {
    /// Files that were written, moved or deleted.
    std::set<std::filesystem::path> touched;
    std::set<std::filesystem::path> foldersMovedAway;
    /// There was more than the system could keep.
    bool hasOverflowed = false;
};

/// Notices what happens to the files in some folders and in the folders below.
class TreeWatch {
public:
    using Filter = std::function<bool(const std::filesystem::path& folder)>;

    static std::unique_ptr<TreeWatch> make(Filter isPassedOver);

    TreeWatch() = default;
    TreeWatch(const TreeWatch&) = delete;
    TreeWatch& operator=(const TreeWatch&) = delete;
    virtual ~TreeWatch() = default;

    /// What is there now is no news. It is found again if it is deleted and made anew.
    virtual host::Status add(const std::filesystem::path& root) = 0;

    /// Adds to `news`, and waits up to that long for any. False if the system had nothing to say.
    virtual bool collect(std::chrono::milliseconds timeout, TreeNews& news) = 0;
};

inline bool isInside(const std::filesystem::path& path, const std::filesystem::path& folder) {
    return std::ranges::mismatch(folder, path).in1 == folder.end();
}

}  // namespace graft::sandbox
