#pragma once
#include <graft/hide_macros.h>

#include <chrono>
#include <filesystem>
#include <memory>
#include <vector>

namespace graft::host {

/// Lets one thread sleep until something happens in some directories.
///
/// The system's notices are hints: they can be lost, are not sent for network mounts, and do not
/// mean that a file is complete. So the caller also looks at the directories from time to time.
class DirectoryWatch {
public:
    /// `writes` tells of the files that were written or moved in. `tree` tells of all changes.
    enum class Scope { writes, tree };

    struct Notice {
        /// After `overflow`, notices were lost, and each directory has to be added again.
        enum class Kind { file, folderAdded, folderMovedAway, overflow, other };

        Kind kind;
        std::filesystem::path path;
    };

    /// In a `tree` on Windows, a directory includes all below it, and a notice says only that
    /// something there has changed. On Linux, add each folder of the tree.
    static constexpr bool includesSubfolders = std::filesystem::path::preferred_separator == '\\';

    explicit DirectoryWatch(Scope scope = Scope::writes);
    DirectoryWatch(const DirectoryWatch&) = delete;
    DirectoryWatch& operator=(const DirectoryWatch&) = delete;
    ~DirectoryWatch();

    /// True if a watch has begun with this call. Repeat it before each wait, because a directory
    /// may have been deleted and made again, and a link may lead elsewhere by now.
    bool add(const std::filesystem::path& directory);
    /// Ends the watch of a directory, by the path that `add` was given.
    void remove(const std::filesystem::path& directory);

    /// Returns no notice after a timeout, `wake` or `interrupt`.
    std::vector<Notice> wait(std::chrono::milliseconds timeout);

    /// Ends the current wait, or else the next. Any thread.
    void wake();
    /// Ends the current wait and all later ones. Any thread.
    void interrupt();

private:
    struct State;

    Scope scope_;
    std::unique_ptr<State> state_;
};

}  // namespace graft::host

#include <graft/restore_macros.h>
