#include "os/files.hpp"

#include "base/text.hpp"
#include "os/linux/descriptor.hpp"

#include <graft/host/paths.hpp>
#include <graft/host/system_path.hpp>

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <memory>

namespace graft::host {
namespace {

namespace fs = std::filesystem;

Result<std::string> readToEnd(const Descriptor& file, const fs::path& path, std::size_t mostBytes) {
    constexpr std::size_t chunk = std::size_t{1} << 16U;
    const std::uint64_t expected = stampOf(path).value_or(FileStamp()).size;
    std::string bytes;
    bytes.reserve(expected <= mostBytes ? expected + chunk : 0);
    while (expected <= mostBytes && bytes.size() <= mostBytes) {
        const std::size_t used = bytes.size();
        bytes.resize(used + chunk);
        const ssize_t count = ::read(file.number(), &bytes[used], chunk);
        if (count < 0 && errno != EINTR) {
            return systemFailure("read", path);
        }
        bytes.resize(used + static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
        if (count == 0) {
            return bytes;
        }
    }
    return tooLarge(path, mostBytes);
}

/// False also where there are no leases, or none for this user.
bool isLeaseRefused(const Descriptor& file, int kind) {
    // A writer's arrival is signalled. The default, SIGIO, would end the process; SIGURG is
    // ignored.
    ::fcntl(file.number(), F_SETSIG, SIGURG);
    return ::fcntl(file.number(), F_SETLEASE, kind) != 0 && errno == EAGAIN;
}

/// NFS and SMB refuse a lease whenever the server has not delegated that file. Of any other file
/// system, a nameless file that nobody else can have open shows whether it refuses without cause.
bool refusesOnlyForWriters(const fs::path& folder) {
    constexpr std::array<std::uint32_t, 3> nfsAndSmb{0x6969, 0xFF534D42, 0xFE534D42};
    struct statfs system {};
    if (::statfs(folder.c_str(), &system) != 0 ||
        std::ranges::count(nfsAndSmb, static_cast<std::uint32_t>(system.f_type)) != 0) {
        return false;
    }
    const Descriptor unshared(::open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, S_IRUSR));
    return unshared && !isLeaseRefused(unshared, F_WRLCK);
}

/// Among the processes that this one may look into. It compares names, since asking about their
/// files could wait for a server that is gone.
bool hasVisibleWriter(const fs::path& file) {
    for (const fs::path& process : entriesOf("/proc")) {
        if (!parseDecimal<pid_t>(process.filename().native())) {
            continue;
        }
        for (const fs::path& link : entriesOf(process / "fd")) {
            std::error_code error;
            struct stat opened {};
            // The mode of the link tells how the file was opened.
            if (fs::read_symlink(link, error) == file && ::lstat(link.c_str(), &opened) == 0 &&
                (opened.st_mode & S_IWUSR) != 0) {
                return true;
            }
        }
    }
    return false;
}

/// Whether a program on this machine is known to have the file open for writing. The kernel grants
/// a read lease only while none has. The lease then holds up a writer until `file` is closed.
bool isOpenForWriting(const Descriptor& file) {
    if (!isLeaseRefused(file, F_RDLCK)) {
        return false;
    }
    std::error_code error;
    const fs::path real = fs::read_symlink(concat("/proc/self/fd/", file.number()), error);
    return error || refusesOnlyForWriters(real.parent_path()) || hasVisibleWriter(real);
}

}  // namespace

std::optional<FileStamp> stampOf(const fs::path& path) {
    struct stat status {};
    if (::stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) {
        return std::nullopt;
    }
    constexpr std::int64_t nanosecondsPerSecond = 1'000'000'000;
    return FileStamp{status.st_ino, static_cast<std::uint64_t>(status.st_size),
                     status.st_ctim.tv_sec * nanosecondsPerSecond + status.st_ctim.tv_nsec};
}

fs::path realPathOf(const fs::path& path) {
    std::error_code error;
    const fs::path real = fs::weakly_canonical(path, error);
    return error ? path : real;
}

fs::path pathFromUtf8(std::string_view text) {
    return text;
}

std::string utf8Of(const fs::path& path) {
    return path.native();
}

fs::path systemPathOf(const fs::path& path) {
    return path;
}

Result<std::string> readFile(const fs::path& path, std::size_t mostBytes) try {
    const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (!file) {
        return systemFailure("open", path);
    }
    return readToEnd(file, path, mostBytes);
} catch (const std::bad_alloc&) {
    return failure(GRAFT_ERROR_OUT_OF_MEMORY, "there is not enough memory to read ", utf8Of(path));
}

Result<FinishedFile> readFinishedFile(const fs::path& path, std::size_t mostBytes) {
    const std::optional<FileStamp> stamp = stampOf(path);
    const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    if (!file) {
        return systemFailure("open", path);
    }
    if (!stamp) {
        return failure(GRAFT_ERROR_IO, path.string(), " is not a regular file");
    }
    if (!isOpenForWriting(file)) {
        Result<std::string> bytes = readToEnd(file, path, mostBytes);
        if (!bytes) {
            return bytes.error();
        }
        if (stampOf(path) == stamp) {
            return FinishedFile{std::move(*bytes), *stamp};
        }
    }
    return failure(GRAFT_ERROR_INCOMPLETE_FILE, path.string(), stillBeingWritten);
}

Result<std::vector<fs::path>> listDirectory(const fs::path& directory) {
    const std::unique_ptr<DIR, int (*)(DIR*)> stream(::opendir(directory.c_str()), ::closedir);
    if (!stream) {
        return systemFailure("read the directory", directory);
    }
    std::vector<fs::path> entries;
    while (const dirent* entry = ::readdir(stream.get())) {
        if (const std::string_view name = entry->d_name; name != "." && name != "..") {
            entries.push_back(directory / name);
        }
    }
    std::sort(entries.begin(), entries.end());
    return entries;
}

bool isNamedLikeLibrary(const fs::path& path) {
    return path.extension() == pluginExtension;
}

}  // namespace graft::host
