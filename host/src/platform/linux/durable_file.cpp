#include "platform/durable_file.hpp"

#include "platform/files.hpp"
#include "platform/linux/descriptor.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <random>

namespace graft::host {
namespace {

constexpr mode_t anyoneMayWrite = 0666;

bool writeAllOf(const Descriptor& file, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t count = ::write(file.number(), bytes.data(), bytes.size());
        if (count < 0 && errno != EINTR) {
            return false;
        }
        bytes.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
    }
    return true;
}

bool fillAndSync(const Descriptor& file, std::string_view bytes, const struct stat* old) {
    constexpr mode_t permissions = 0777;
    return writeAllOf(file, bytes) &&
           (old == nullptr || ::fchmod(file.number(), old->st_mode & permissions) == 0 ||
            errno == EPERM) &&
           ::fsync(file.number()) == 0;
}

/// Puts the bytes on the disk under `name`. Where the file system allows, the file has no name
/// until it is whole, so that a kill leaves no litter.
bool writeBeside(const Descriptor& folder, const std::string& name, std::string_view bytes,
                 const struct stat* old) {
    if (const Descriptor nameless{
            ::openat(folder.number(), ".", O_TMPFILE | O_WRONLY | O_CLOEXEC, anyoneMayWrite)}) {
        if (!fillAndSync(nameless, bytes, old)) {
            return false;
        }
        if (::linkat(AT_FDCWD, concat("/proc/self/fd/", nameless.number()).c_str(), folder.number(),
                     name.c_str(), AT_SYMLINK_FOLLOW) == 0) {
            return true;
        }
    }
    const Descriptor file(::openat(folder.number(), name.c_str(),
                                   O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, anyoneMayWrite));
    return file && fillAndSync(file, bytes, old);
}

}  // namespace

Status writeDurably(const std::filesystem::path& path, std::string_view bytes) {
    const std::filesystem::path target = followLinks(path);
    struct stat old {};
    const bool exists = ::stat(target.c_str(), &old) == 0;
    if (!target.has_filename() || (exists && !S_ISREG(old.st_mode))) {
        return failure(GRAFT_ERROR_IO, "cannot write ", path.string(),
                       ": it is not a regular file");
    }
    // Renaming would get round a file's own protection.
    if (exists ? ::access(target.c_str(), W_OK) != 0 : errno != ENOENT) {
        return systemFailure("write", path);
    }
    const Descriptor folder(::open(target.has_parent_path() ? target.parent_path().c_str() : ".",
                                   O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (!folder) {
        return systemFailure("write", path);
    }
    std::random_device random;
    const std::string name = concat(".graft-", random(), "-", random());
    if (!writeBeside(folder, name, bytes, exists ? &old : nullptr) ||
        ::renameat(folder.number(), name.c_str(), folder.number(), target.filename().c_str()) !=
            0) {
        const Error error = systemFailure("write", path);
        ::unlinkat(folder.number(), name.c_str(), 0);
        return error;
    }
    // Some file systems cannot sync a folder.
    return ::fsync(folder.number()) == 0 || errno == EINVAL ? Status()
                                                            : systemFailure("write", path);
}

struct GrowingFile::State {
    std::filesystem::path path;
    Descriptor file;
};

GrowingFile::GrowingFile(std::unique_ptr<State> state) : state_(std::move(state)) {}
GrowingFile::GrowingFile(GrowingFile&& other) noexcept = default;
GrowingFile& GrowingFile::operator=(GrowingFile&& other) noexcept = default;
GrowingFile::~GrowingFile() = default;

Result<GrowingFile> GrowingFile::create(const std::filesystem::path& path,
                                        std::string_view beginning) {
    if (const Status status = writeDurably(path, beginning); !status) {
        return status.error();
    }
    Descriptor file(::open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
    if (!file) {
        return systemFailure("write", path);
    }
    return GrowingFile(std::make_unique<State>(State{path, std::move(file)}));
}

Status GrowingFile::append(std::string_view bytes) {
    return writeAllOf(state_->file, bytes) ? Status() : systemFailure("write", state_->path);
}

Status GrowingFile::sync() {
    return ::fsync(state_->file.number()) == 0 ? Status() : systemFailure("write", state_->path);
}

}  // namespace graft::host
