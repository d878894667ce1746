#pragma once

#include "system/folder_listing.hpp"

#include <graft/host/directory_watch.hpp>
#include <graft/host/result.hpp>

#include <set>

namespace graft::tools {

struct TreeChanges {
    /// Files that were written, moved or deleted.
    std::set<std::filesystem::path> touched;
    std::set<std::filesystem::path> foldersMovedAway;
    /// The system has dropped notices.
    bool hasOverflowed = false;
};

/// Notices what happens to the files in some folders and in the folders below.
///
/// The system sends no notices from network, FUSE and virtual machines' mounts, and such mounts
/// cannot be detected. So the files are also listed from time to time, and a file may be reported
/// twice.
class TreeWatch {
public:
    /// The first filter applies to folders, and the second to files.
    TreeWatch(PathFilter isSkipped, PathFilter isWanted)
        : isSkipped_(std::move(isSkipped)), isWanted_(std::move(isWanted)) {}

    /// Existing files are not reported. The root is found again if it is deleted and recreated.
    host::Status add(const std::filesystem::path& root);

    /// Adds to `changes`, waiting up to `timeout`. False if the system reported nothing.
    bool collect(std::chrono::milliseconds timeout, TreeChanges& changes);

private:
    using Clock = std::chrono::steady_clock;
    enum class Walk { list, listAndWatch };

    void walk(const std::filesystem::path& folder, Walk purpose, FileStamps& files);
    void addNewFolder(const std::filesystem::path& folder, TreeChanges& changes);
    void follow(const host::DirectoryWatch::Notice& notice, TreeChanges& changes);
    bool findWhatChanged(bool hasNotices, TreeChanges& changes);
    void findUnannouncedChanges(TreeChanges& changes);
    FileStamps listDifferences();

    PathFilter isSkipped_;
    PathFilter isWanted_;
    host::DirectoryWatch watch_{host::DirectoryWatch::Scope::tree};
    std::set<std::filesystem::path> roots_;
    FileStamps stamps_;
    /// When a listing last showed each file to differ.
    std::map<std::filesystem::path, Clock::time_point> changed_;
    Clock::time_point nextListing_;
};

bool isInside(const std::filesystem::path& path, const std::filesystem::path& folder);

}  // namespace graft::tools
