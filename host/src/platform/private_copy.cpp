#include "platform/private_copy.hpp"

#include "platform/copy_place.hpp"
#include "platform/files.hpp"
#include "platform/library.hpp"
#include "platform/text.hpp"

#include <graft/host/paths.hpp>

#include <mutex>

namespace graft::host {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view folderPrefix = "graft-plugins-";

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
        if (utf8Of(entry.filename()).starts_with(folderPrefix)) {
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

Status PrivateCopy::write(const fs::path& original, std::string_view bytes) {
    Result<fs::path> file = writeCopy(original, bytes, folder_);
    if (!file) {
        return file.error();
    }
    file_ = std::move(*file);
    return {};
}

struct CopyFolder::State {
    std::mutex mutex;
    fs::path parent;
    fs::path root;
    FolderLock lock;
    std::uint64_t copies = 0;
};

CopyFolder::CopyFolder(fs::path parent) : state_(std::make_unique<State>()) {
    std::error_code error;
    state_->parent = parent.empty() ? fs::temp_directory_path(error) : std::move(parent);
    state_->parent = fs::absolute(error ? "/tmp" : state_->parent).make_preferred();
}

CopyFolder::~CopyFolder() {
    removeLocked(state_->root, std::move(state_->lock));
}

Result<fs::path> CopyFolder::nextFolder() {
    const std::scoped_lock guard(state_->mutex);
    // Another process can take a new folder for abandoned before it is locked, hence the attempts.
    std::error_code unreachable;
    for (int attempt = 0; attempt < 8 && !(state_->lock && fs::exists(state_->root, unreachable));
         ++attempt) {
        removeAbandonedFolders(state_->parent);
        Result<fs::path> root = makePrivateFolder(state_->parent, folderPrefix);
        if (!root) {
            return root.error();
        }
        state_->root = std::move(*root);
        state_->lock = lockFolder(state_->root);
    }
    fs::path folder = state_->root / concat(++state_->copies);
    std::error_code error = std::make_error_code(std::errc::no_lock_available);
    if (!state_->lock || !fs::create_directory(folder, error)) {
        return failure(GRAFT_ERROR_IO, "cannot make the folder ", utf8Of(folder), ": ",
                       error.message());
    }
    return folder;
}

Result<std::unique_ptr<PrivateCopy>> CopyFolder::add(const fs::path& original,
                                                     std::string_view bytes) {
    const Result<fs::path> folder = nextFolder();
    if (!folder) {
        return folder.error();
    }
    auto copy = std::make_unique<PrivateCopy>(*folder);
    const Status written = copy->write(original, bytes);
    return written ? Result<std::unique_ptr<PrivateCopy>>(std::move(copy)) : written.error();
}

}  // namespace graft::host
