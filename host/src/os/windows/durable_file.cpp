#include "os/durable_file.hpp"

#include "os/files.hpp"
#include "os/overwrite.hpp"
#include "os/windows/system.hpp"

#include <random>
#include <vector>

namespace graft::host {
namespace {

/// Empty if there is no such file, or its file system keeps none.
std::vector<char> securityOf(const std::filesystem::path& file, SECURITY_INFORMATION parts) {
    const std::filesystem::path name = systemPathOf(file);
    DWORD size = 0;
    ::GetFileSecurityW(name.c_str(), parts, nullptr, 0, &size);
    std::vector<char> descriptor(size);
    if (::GetFileSecurityW(name.c_str(), parts, descriptor.data(), size, &size) == FALSE) {
        descriptor.clear();
    }
    return descriptor;
}

bool writeNew(const std::filesystem::path& path, std::string_view bytes,
              std::vector<char> permissions) {
    SECURITY_ATTRIBUTES security{sizeof(security),
                                 permissions.empty() ? nullptr : permissions.data(), FALSE};
    const SystemHandle file(::CreateFileW(systemPathOf(path).c_str(), GENERIC_WRITE, 0, &security,
                                          CREATE_NEW, FILE_ATTRIBUTE_NORMAL, nullptr));
    return file && writeAllOf(file, bytes) && ::FlushFileBuffers(file.get()) != FALSE;
}

/// A virus scanner or an indexer may hold either file for a moment.
bool moveOver(const std::filesystem::path& from, const std::filesystem::path& to) {
    constexpr DWORD longestPause = 256;
    for (DWORD pause = 1;; pause *= 2) {
        if (::MoveFileExW(systemPathOf(from).c_str(), systemPathOf(to).c_str(),
                          MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH) != FALSE) {
            return true;
        }
        const DWORD error = ::GetLastError();
        if (pause > longestPause ||
            (error != ERROR_ACCESS_DENIED && error != ERROR_SHARING_VIOLATION)) {
            return false;
        }
        ::Sleep(pause);
    }
}

/// The file that writing to `path` is to replace or make.
Result<std::filesystem::path> targetOf(const std::filesystem::path& path) {
    const SystemHandle old = openPath(path);
    BY_HANDLE_FILE_INFORMATION info{};
    if (!old && ::GetLastError() != ERROR_FILE_NOT_FOUND) {
        return systemFailure("write", path);
    }
    if (!path.has_filename() ||
        (old && (::GetFileType(old.get()) != FILE_TYPE_DISK ||
                 ::GetFileInformationByHandle(old.get(), &info) == FALSE ||
                 (info.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0))) {
        return failure(GRAFT_ERROR_IO, "cannot write ", utf8Of(path), ": it is not a regular file");
    }
    // Renaming would get round a file's own protection.
    if (old && !openPath(path, GENERIC_WRITE) && ::GetLastError() == ERROR_ACCESS_DENIED) {
        return systemFailure("write", path);
    }
    return old ? realPathOf(path) : path;
}

bool hasHardLinks(const std::filesystem::path& file) {
    BY_HANDLE_FILE_INFORMATION info{};
    return ::GetFileInformationByHandle(openPath(file).get(), &info) != FALSE &&
           info.nNumberOfLinks > 1;
}

}  // namespace

Status writeDurably(const std::filesystem::path& path, std::string_view bytes) {
    const Result<std::filesystem::path> target = targetOf(path);
    if (!target) {
        return target.error();
    }
    if (hasHardLinks(*target)) {
        return overwriteKeepingCopy(*target, bytes);
    }
    std::random_device random;
    std::wstring beside = target->native();
    beside.erase(beside.size() - target->filename().native().size());
    beside += pathFromUtf8(concat(".graft-", random(), "-", random())).native();
    if (writeNew(beside, bytes,
                 securityOf(*target, OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION))) {
        if (moveOver(beside, *target)) {
            return {};
        }
    } else if (const DWORD cause = ::GetLastError();
               cause == ERROR_INVALID_OWNER || (cause == ERROR_ACCESS_DENIED && stampOf(*target))) {
        // Its owner or its folder is not ours to change.
        return overwriteKeepingCopy(*target, bytes);
    } else {
        ::SetLastError(cause);
    }
    const Error error = systemFailure("write", path);
    ::DeleteFileW(systemPathOf(beside).c_str());
    return error;
}

Status writeSpareCopy(const std::filesystem::path& copy, const std::filesystem::path& original,
                      std::string_view bytes) {
    if (writeNew(copy, bytes, securityOf(original, DACL_SECURITY_INFORMATION))) {
        return {};
    }
    const Error error = systemFailure("write", copy);
    ::DeleteFileW(systemPathOf(copy).c_str());
    return error;
}

bool isMountedAlone(const std::filesystem::path& /*file*/) {
    return false;  // Windows mounts only folders.
}

Status writeInPlace(const std::filesystem::path& file, std::string_view mark,
                    std::string_view bytes) {
    const SystemHandle open = openPath(file, GENERIC_WRITE);
    const auto seek = [&](std::size_t offset) {
        LARGE_INTEGER place{};
        place.QuadPart = static_cast<LONGLONG>(offset);
        return ::SetFilePointerEx(open.get(), place, nullptr, FILE_BEGIN) != FALSE;
    };
    const auto flush = [&] { return ::FlushFileBuffers(open.get()) != FALSE; };
    const std::string_view head = bytes.substr(0, mark.size());
    return open && writeAllOf(open, mark) && flush() && seek(head.size()) &&
                   writeAllOf(open, bytes.substr(head.size())) &&
                   ::SetEndOfFile(open.get()) != FALSE && flush() && seek(0) &&
                   writeAllOf(open, head) && flush()
               ? Status()
               : systemFailure("write", file);
}

struct GrowingFile::State {
    std::filesystem::path path;
    SystemHandle file;
};

Result<GrowingFile> GrowingFile::create(const std::filesystem::path& path,
                                        std::string_view beginning) {
    if (const Status status = writeDurably(path, beginning); !status) {
        return status.error();
    }
    SystemHandle file = openPath(path, GENERIC_WRITE);
    if (!file || ::SetFilePointerEx(file.get(), {}, nullptr, FILE_END) == FALSE) {
        return systemFailure("write", path);
    }
    return GrowingFile(std::make_shared<State>(State{path, std::move(file)}));
}

Status GrowingFile::append(std::string_view bytes) {
    return writeAllOf(state_->file, bytes) ? Status() : systemFailure("write", state_->path);
}

Status GrowingFile::sync() {
    return ::FlushFileBuffers(state_->file.get()) != FALSE ? Status()
                                                           : systemFailure("write", state_->path);
}

}  // namespace graft::host
