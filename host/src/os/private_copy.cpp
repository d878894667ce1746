#include "os/private_copy.hpp"

#include "base/text.hpp"
#include "os/files.hpp"
#include "os/library.hpp"

#include <graft/host/paths.hpp>

#include <algorithm>

namespace graft::host {
namespace {

namespace fs = std::filesystem;

/// On Windows the lock is a file in the folder, which can go only once it is let go of.
void removeLocked(const fs::path& folder, FolderLock lock) noexcept {
    if (lock) {
        removeTree(folder);
        lock.reset();
        removeTree(folder);
    }
}

void removeAbandonedFolders(const fs::path& parent) {
    for (const fs::path& entry : entriesOf(parent)) {
        if (utf8Of(entry.filename()).starts_with(copyFolderPrefix)) {
            removeLocked(entry, lockFolder(entry));
        }
    }
}

}  // namespace

PrivateCopy::~PrivateCopy() {
    if (file_.empty() || !isMapped(file_)) {
        removeTree(folder_);
    }
}

CopyFolder::CopyFolder(const fs::path& parent)
    : parent_(absolutePathOf(parent.empty() ? defaultPlaceForCopies() : parent)) {}

CopyFolder::~CopyFolder() {
    removeLocked(root_, std::move(lock_));
}

Result<fs::path> CopyFolder::nextFolder() {
    const std::scoped_lock guard(mutex_);
    // Another process can take a new folder for abandoned before it is locked, hence the attempts.
    std::error_code unreachable;
    for (int attempt = 0; attempt < 8 && !(lock_ && fs::exists(root_, unreachable)); ++attempt) {
        removeAbandonedFolders(parent_);
        Result<fs::path> root = makePrivateFolder(parent_, copyFolderPrefix);
        if (!root) {
            return root.error();
        }
        root_ = std::move(*root);
        lock_ = lockFolder(root_);
    }
    fs::path folder = root_ / concat(++copies_);
    std::error_code error = std::make_error_code(std::errc::no_lock_available);
    if (!lock_ || !fs::create_directory(folder, error)) {
        return failure(GRAFT_ERROR_IO, "cannot make the folder ", utf8Of(folder), ": ",
                       error.message());
    }
    return folder;
}

Result<std::unique_ptr<PrivateCopy>> CopyFolder::add(const fs::path& original, std::string bytes,
                                                     Linked linked) {
    const Result<fs::path> folder = nextFolder();
    if (!folder) {
        return folder.error();
    }
    auto copy = std::make_unique<PrivateCopy>(*folder);
    Result<fs::path> file = writeCopy(original, std::move(bytes), *folder, linked);
    if (!file) {
        return file.error();
    }
    copy->file_ = std::move(*file);
    return copy;
}

bool isPrivateCopy(const fs::path& file) {
    const fs::path folder = file.parent_path();
    return std::any_of(folder.begin(), folder.end(), [](const fs::path& part) {
        return utf8Of(part).starts_with(copyFolderPrefix);
    });
}

}  // namespace graft::host
