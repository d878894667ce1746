#include "os/durable_file.hpp"

#include "os/files.hpp"
#include "os/linux/descriptor.hpp"
#include "os/overwrite.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/xattr.h>

#include <random>
#include <vector>

namespace graft::host {
namespace {

constexpr mode_t anyoneMayWrite = 0666;
constexpr mode_t onlyOwnerMayWrite = 0600;

/// The file that a new one is to replace.
struct OldFile {
    std::filesystem::path path;
    struct stat status {};
};

/// The access list is an extended attribute. Others, such as a security label, may not be ours to
/// set.
void copyAttributes(const std::filesystem::path& from, const Descriptor& to) {
    constexpr std::size_t mostBytes = 65536;
    ::fremovexattr(to.number(), "system.posix_acl_access");  // The folder may have given it one.
    std::vector<char> names(mostBytes);
    std::vector<char> value(mostBytes);
    const ssize_t end = ::listxattr(from.c_str(), names.data(), mostBytes);
    for (const char* name = names.data(); name - names.data() < end;
         name += std::string_view(name).size() + 1) {
        if (const ssize_t size = ::getxattr(from.c_str(), name, value.data(), mostBytes);
            size >= 0) {
            ::fsetxattr(to.number(), name, value.data(), static_cast<std::size_t>(size), 0);
        }
    }
}

/// It fails with EPERM if the file cannot be given to the old one's owner and group.
bool makeLike(const Descriptor& file, const OldFile& old) {
    constexpr mode_t permissions = 0777;
    struct stat made {};
    ::fstat(file.number(), &made);
    if ((made.st_uid != old.status.st_uid || made.st_gid != old.status.st_gid) &&
        ::fchown(file.number(), old.status.st_uid, old.status.st_gid) != 0) {
        errno = EPERM;
        return false;
    }
    copyAttributes(old.path, file);
    // Not every file system has permissions.
    return ::fchmod(file.number(), old.status.st_mode & permissions) == 0 || errno == EPERM;
}

bool fillAndSync(const Descriptor& file, std::string_view bytes, const OldFile* old) {
    return (old == nullptr || makeLike(file, *old)) && writeAllOf(file.number(), bytes) &&
           ::fsync(file.number()) == 0;
}

/// Puts the bytes on the disk under `name`. Where the file system allows, the file has no name
/// until it is whole, so that a kill leaves no partial file.
bool writeBeside(const Descriptor& folder, const std::string& name, std::string_view bytes,
                 const OldFile* old, mode_t mode) {
    if (const Descriptor nameless{
            ::openat(folder.number(), ".", O_TMPFILE | O_WRONLY | O_CLOEXEC, mode)}) {
        if (!fillAndSync(nameless, bytes, old)) {
            return false;
        }
        if (::linkat(AT_FDCWD, concat("/proc/self/fd/", nameless.number()).c_str(), folder.number(),
                     name.c_str(), AT_SYMLINK_FOLLOW) == 0) {
            return true;
        }
    }
    const Descriptor file(
        ::openat(folder.number(), name.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode));
    return file && fillAndSync(file, bytes, old);
}

/// Makes a new file, and renames it to `target`. A failure leaves its cause in errno.
bool writeAndRename(const std::filesystem::path& target, std::string_view bytes, const OldFile* old,
                    mode_t mode) {
    const Descriptor folder(::open(target.has_parent_path() ? target.parent_path().c_str() : ".",
                                   O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (!folder) {
        return false;
    }
    std::random_device random;
    const std::string name = concat(".graft-", random(), "-", random());
    if (!writeBeside(folder, name, bytes, old, mode) ||
        ::renameat(folder.number(), name.c_str(), folder.number(), target.filename().c_str()) !=
            0) {
        const int cause = errno;
        ::unlinkat(folder.number(), name.c_str(), 0);
        errno = cause;
        return false;
    }
    // Some file systems cannot sync a folder.
    return ::fsync(folder.number()) == 0 || errno == EINVAL;
}

/// The file is a mount of its own, or has an owner or a folder that is not ours to change.
bool forbidsReplacing(int error) {
    return error == EBUSY || error == EPERM || error == EACCES || error == EROFS;
}

}  // namespace

Status writeDurably(const std::filesystem::path& path, std::string_view bytes) {
    OldFile old{followLinks(path)};
    const bool exists = ::stat(old.path.c_str(), &old.status) == 0;
    if (!old.path.has_filename() || (exists && !S_ISREG(old.status.st_mode))) {
        return failure(GRAFT_ERROR_IO, "cannot write ", path.string(),
                       ": it is not a regular file");
    }
    // Renaming would get round a file's own protection.
    if (exists ? ::access(old.path.c_str(), W_OK) != 0 : errno != ENOENT) {
        return systemFailure("write", path);
    }
    if (!exists) {
        return writeAndRename(old.path, bytes, nullptr, anyoneMayWrite)
                   ? Status()
                   : systemFailure("write", path);
    }
    const bool hasOtherNames = old.status.st_nlink > 1;
    if (!hasOtherNames && writeAndRename(old.path, bytes, &old, onlyOwnerMayWrite)) {
        return {};
    }
    return hasOtherNames || forbidsReplacing(errno) ? overwriteKeepingCopy(old.path, bytes)
                                                    : systemFailure("write", path);
}

bool isMountedAlone(const std::filesystem::path& file) {
    struct statx facts {};
    return ::statx(AT_FDCWD, file.c_str(), 0, 0, &facts) == 0 &&
           (facts.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0;
}

Status writeSpareCopy(const std::filesystem::path& copy, const std::filesystem::path& /*original*/,
                      std::string_view bytes) {
    return writeAndRename(copy, bytes, nullptr, onlyOwnerMayWrite) ? Status()
                                                                   : systemFailure("write", copy);
}

Status writeInPlace(const std::filesystem::path& file, std::string_view mark,
                    std::string_view bytes) {
    const Descriptor open(::open(file.c_str(), O_WRONLY | O_CLOEXEC));
    const int number = open.number();
    // Only a power cut needs the steps to reach the disk in order. A container's spare copy may not
    // outlast a kill, so there the file stays unfinished as briefly as possible.
    const bool mayWait = !isMountedAlone(file);
    const auto settle = [&] { return !mayWait || ::fsync(number) == 0; };
    const std::string_view head = bytes.substr(0, mark.size());
    // Some file systems report a full disk only as they sync.
    return open && writeAllOf(number, mark) && settle() &&
                   writeAllOf(number, bytes.substr(head.size())) && settle() &&
                   ::ftruncate(number, std::ssize(bytes)) == 0 && settle() &&
                   ::lseek(number, 0, SEEK_SET) == 0 && writeAllOf(number, head) &&
                   ::fsync(number) == 0
               ? Status()
               : systemFailure("write", file);
}

struct GrowingFile::State {
    std::filesystem::path path;
    Descriptor file;
};

Result<GrowingFile> GrowingFile::create(const std::filesystem::path& path,
                                        std::string_view beginning) {
    if (const Status status = writeDurably(path, beginning); !status) {
        return status.error();
    }
    Descriptor file(::open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
    if (!file) {
        return systemFailure("write", path);
    }
    return GrowingFile(std::make_shared<State>(State{path, std::move(file)}));
}

Status GrowingFile::append(std::string_view bytes) {
    return writeAllOf(state_->file.number(), bytes) ? Status()
                                                    : systemFailure("write", state_->path);
}

Status GrowingFile::sync() {
    return ::fsync(state_->file.number()) == 0 ? Status() : systemFailure("write", state_->path);
}

}  // namespace graft::host
