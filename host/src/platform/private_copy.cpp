#include "platform/private_copy.hpp"

#include "platform/descriptor.hpp"
#include "platform/files.hpp"
#include "platform/image.hpp"
#include "platform/library.hpp"

#include <fcntl.h>
#include <ftw.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <mutex>
#include <vector>

namespace graft::host {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view folderPrefix = "graft-plugins-";

/// It follows no link, and throws nothing, since destructors call it.
void removeTree(const fs::path& path) noexcept {
    constexpr int mostOpen = 16;
    const auto removeOne = [](const char* entry, const struct stat*, int, FTW*) {
        std::remove(entry);
        return 0;
    };
    ::nftw(path.c_str(), removeOne, mostOpen, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

std::vector<fs::path> entriesOf(const fs::path& folder) {
    Result<std::vector<fs::path>> entries = listDirectory(folder);
    return entries ? std::move(*entries) : std::vector<fs::path>();
}

/// A folder's owner holds its lock, which the kernel frees however the owner ends.
Descriptor lockFolder(const fs::path& path) {
    Descriptor folder(::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
    struct stat status {};
    const bool locked = folder && ::flock(folder.number(), LOCK_EX | LOCK_NB) == 0 &&
                        ::fstat(folder.number(), &status) == 0;
    return locked && status.st_uid == ::geteuid() && status.st_nlink > 0 ? std::move(folder)
                                                                         : Descriptor();
}

void removeAbandonedFolders(const fs::path& parent) {
    for (const fs::path& entry : entriesOf(parent)) {
        if (entry.filename().string().starts_with(folderPrefix)) {
            if (const Descriptor lock = lockFolder(entry)) {
                removeTree(entry);
            }
        }
    }
}

/// Imitates, in `folder`, the surroundings of `original` up to `climb` folders above its own: real
/// folders on the way down to it, and links for everything beside them. Returns the copy's place.
fs::path mirror(const fs::path& original, std::size_t climb, const fs::path& folder) {
    const fs::path parent = original.parent_path();
    const bool atTop = climb == 0 || !parent.has_relative_path();
    const fs::path here = atTop ? folder : mirror(parent, climb - 1, folder);
    std::error_code ignored;
    fs::create_directory(here, ignored);
    for (const fs::path& entry : entriesOf(parent)) {
        if (entry.filename() != original.filename()) {
            fs::create_symlink(entry, here / entry.filename(), ignored);
        }
    }
    return here / original.filename();
}

fs::path placeCopy(const fs::path& original, std::string_view bytes, const fs::path& folder) {
    const std::optional<std::size_t> climb = originClimb(bytes);
    if (!climb) {
        return folder / original.filename();
    }
    std::error_code error;
    const fs::path home = fs::canonical(fs::absolute(original).parent_path(), error);
    // One more level serves a library beside the plugin that looks in $ORIGIN/../lib.
    return mirror((error ? original.parent_path() : home) / original.filename(), *climb + 1,
                  folder);
}

}  // namespace

PrivateCopy::PrivateCopy(fs::path folder, fs::path file)
    : folder_(std::move(folder)), file_(std::move(file)) {}

PrivateCopy::~PrivateCopy() {
    if (!isMapped(file_)) {
        removeTree(folder_);
    }
}

struct CopyFolder::State {
    std::mutex mutex;
    fs::path parent;
    fs::path root;
    Descriptor lock;
    std::uint64_t copies = 0;
};

CopyFolder::CopyFolder(fs::path parent) : state_(std::make_unique<State>()) {
    std::error_code error;
    state_->parent = parent.empty() ? fs::temp_directory_path(error) : std::move(parent);
    state_->parent = fs::absolute(error ? "/tmp" : state_->parent);
}

CopyFolder::~CopyFolder() {
    if (state_->lock) {
        removeTree(state_->root);
    }
}

Result<fs::path> CopyFolder::nextFolder() {
    const std::scoped_lock guard(state_->mutex);
    // Another process can take a new folder for abandoned before it is locked, hence the attempts.
    for (int attempt = 0; attempt < 8 && !(state_->lock && fs::exists(state_->root)); ++attempt) {
        removeAbandonedFolders(state_->parent);
        std::string name = (state_->parent / concat(folderPrefix, "XXXXXX")).string();
        if (::mkdtemp(name.data()) == nullptr) {
            return systemFailure("make a folder for plugin copies in", state_->parent);
        }
        state_->root = name;
        state_->lock = lockFolder(state_->root);
    }
    fs::path folder = state_->root / concat(++state_->copies);
    if (!state_->lock || ::mkdir(folder.c_str(), S_IRWXU) != 0) {
        return systemFailure("make the folder", folder);
    }
    return folder;
}

Result<std::unique_ptr<PrivateCopy>> CopyFolder::add(const fs::path& original,
                                                     std::string_view bytes) {
    const Result<fs::path> folder = nextFolder();
    if (!folder) {
        return folder.error();
    }
    auto copy = std::make_unique<PrivateCopy>(*folder, placeCopy(original, bytes, *folder));
    std::ofstream file(copy->path(), std::ios::binary);
    file.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    file.close();
    if (!file) {
        Error error = systemFailure("write", copy->path());
        removeTree(*folder);
        return error;
    }
    return copy;
}

}  // namespace graft::host
