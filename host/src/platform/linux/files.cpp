#include "platform/files.hpp"

#include "platform/linux/descriptor.hpp"

#include <graft/host/paths.hpp>

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <csignal>
#include <memory>
#include "platform/text.hpp"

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

/// The kernel grants a read lease only while nobody has the file open for writing, and holds up a
/// writer until the descriptor is closed. Not every file system or owner allows leases; there, the
/// caller's other checks have to do.
bool isOpenForWriting(const Descriptor& file) {
    // A writer's arrival is signalled. The default, SIGIO, would end the process; SIGURG is
    // ignored.
    ::fcntl(file.number(), F_SETSIG, SIGURG);
    return ::fcntl(file.number(), F_SETLEASE, F_RDLCK) != 0 && errno == EAGAIN;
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

std::filesystem::path realPathOf(const std::filesystem::path& path) {
    std::error_code error;
    const std::filesystem::path real = std::filesystem::weakly_canonical(path, error);
    return error ? path : real;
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
    return failure(GRAFT_ERROR_INCOMPLETE_FILE, path.string(), " is still being written");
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
