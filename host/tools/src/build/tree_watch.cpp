#include "build/tree_watch.hpp"

#include "system/file_times.hpp"

#include <graft/host/paths.hpp>

#include <algorithm>
#include <iterator>

namespace graft::tools {

namespace fs = std::filesystem;

bool isInside(const fs::path& path, const fs::path& folder) {
    return std::ranges::mismatch(folder, path).in1 == folder.end();
}

host::Status TreeWatch::add(const fs::path& root) {
    if (const std::string problem = listFolder(root, isWanted_).problem; !problem.empty()) {
        return host::Error{GRAFT_ERROR_IO, "cannot watch " + host::utf8Of(root) + ": " + problem};
    }
    roots_.insert(root);
    watch_.add(root);
    walk(root, host::DirectoryWatch::includesSubfolders ? Walk::list : Walk::listAndWatch, stamps_);
    return {};
}

bool TreeWatch::collect(std::chrono::milliseconds timeout, TreeChanges& changes) {
    const std::vector<host::DirectoryWatch::Notice> notices = watch_.wait(timeout);
    if (host::DirectoryWatch::includesSubfolders) {
        return findWhatChanged(!notices.empty(), changes);
    }
    for (const host::DirectoryWatch::Notice& notice : notices) {
        follow(notice, changes);
    }
    for (const fs::path& root : roots_) {
        // A checkout may have deleted it and made it again.
        if (watch_.add(root)) {
            addNewFolder(root, changes);
        }
    }
    if (Clock::now() >= nextListing_) {
        findUnannouncedChanges(changes);
    }
    return !notices.empty();
}

// A folder is watched before it is listed, so that no change is missed in between. Beyond the
// system's limit of watches, only the periodic listings find changes.
void TreeWatch::walk(const fs::path& folder, Walk purpose, FileStamps& files) {
    if (purpose == Walk::listAndWatch) {
        watch_.add(folder);
    }
    FolderListing listing = listFolder(folder, isWanted_);
    files.merge(listing.files);
    for (const fs::path& inner : listing.folders) {
        if (!isSkipped_(inner)) {
            walk(inner, purpose, files);
        }
    }
}

void TreeWatch::addNewFolder(const fs::path& folder, TreeChanges& changes) {
    FileStamps files;
    walk(folder, Walk::listAndWatch, files);
    for (const auto& [file, stamp] : files) {
        changes.touched.insert(file);
    }
}

void TreeWatch::follow(const host::DirectoryWatch::Notice& notice, TreeChanges& changes) {
    using Kind = host::DirectoryWatch::Notice::Kind;
    if (notice.kind == Kind::file) {
        changes.touched.insert(notice.path);
    } else if (notice.kind == Kind::folderAdded && !isSkipped_(notice.path)) {
        addNewFolder(notice.path, changes);
    } else if (notice.kind == Kind::folderMovedAway) {
        changes.foldersMovedAway.insert(notice.path);
        const auto hasMoved = [&](const auto& each) { return isInside(each.first, notice.path); };
        std::erase_if(stamps_, hasMoved);
        std::erase_if(changed_, hasMoved);
    } else if (notice.kind == Kind::overflow) {
        changes.hasOverflowed = true;
        for (FileStamps ignored; const fs::path& root : roots_) {
            walk(root, Walk::listAndWatch, ignored);
        }
    }
}

// For notices that do not say what has changed. Returns whether there was a notice or a change.
bool TreeWatch::findWhatChanged(bool hasNotices, TreeChanges& changes) {
    for (const fs::path& root : roots_) {
        hasNotices = watch_.add(root) || hasNotices;
    }
    const FileStamps different =
        hasNotices || Clock::now() >= nextListing_ ? listDifferences() : FileStamps();
    for (const auto& [file, stamp] : different) {
        if (timeOfWrite(file.parent_path())) {
            changes.touched.insert(file);
        } else {
            changes.foldersMovedAway.insert(file.parent_path());
        }
    }
    return hasNotices || !different.empty();
}

void TreeWatch::findUnannouncedChanges(TreeChanges& changes) {
    const Clock::time_point began = Clock::now();
    for (const auto& [file, stamp] : listDifferences()) {
        // A file that exists and is not listed lies in what has become a build tree.
        if (stamps_.contains(file) || !timeOfWrite(file)) {
            changed_[file] = began;
        }
    }
    // A file is reported once it has stopped changing. It is reported again while a second save
    // could leave the same stamp, since some file systems count time in steps of two seconds.
    for (const auto& [file, when] : changed_) {
        if (when != began) {
            changes.touched.insert(file);
        }
    }
    std::erase_if(changed_,
                  [&](const auto& each) { return began - each.second > std::chrono::seconds(2); });
}

FileStamps TreeWatch::listDifferences() {
    const Clock::time_point began = Clock::now();
    FileStamps now;
    for (const fs::path& root : roots_) {
        walk(root, Walk::list, now);
    }
    FileStamps different;
    std::ranges::set_symmetric_difference(stamps_, now, std::inserter(different, different.end()));
    stamps_ = std::move(now);
    // So that listing takes a small share of the time.
    nextListing_ = Clock::now() + std::max<Clock::duration>(std::chrono::milliseconds(300),
                                                            20 * (Clock::now() - began));
    return different;
}

}  // namespace graft::tools
