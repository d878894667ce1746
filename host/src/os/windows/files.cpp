#include "os/files.hpp"

#include "base/text.hpp"
#include "os/windows/system.hpp"

#include <graft/host/paths.hpp>

#include <algorithm>

namespace graft::host {
namespace {

namespace fs = std::filesystem;

/// This test keeps writers out while its handle is open, and a linker that comes just then fails.
/// So the handle is closed at once, and the file is read through another.
bool isOpenForWriting(const fs::path& path) {
    return !openPath(path, GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_DELETE) &&
           ::GetLastError() == ERROR_SHARING_VIOLATION;
}

}  // namespace

// It opens no handle, since nobody can rename another file over one that is open.
std::optional<FileStamp> stampOf(const fs::path& path) {
    WIN32_FILE_ATTRIBUTE_DATA info{};
    const auto ask = [&](const fs::path& file) {
        return ::GetFileAttributesExW(systemPathOf(file).c_str(), GetFileExInfoStandard, &info) !=
               FALSE;
    };
    if (!ask(path) ||
        ((info.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 && !ask(realPathOf(path))) ||
        (info.dwFileAttributes & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_DEVICE)) != 0) {
        return std::nullopt;
    }
    return FileStamp{ticksOf(info.ftCreationTime),
                     std::uint64_t{info.nFileSizeHigh} << 32U | info.nFileSizeLow,
                     static_cast<std::int64_t>(ticksOf(info.ftLastWriteTime))};
}

fs::path realPathOf(const fs::path& path) {
    const fs::path real = finalPathOf(openPath(path));
    return real.empty() ? path.lexically_normal() : real;
}

Result<std::string> readFile(const fs::path& path, std::size_t mostBytes) try {
    constexpr DWORD chunk = 1U << 20U;
    if (std::error_code error; fs::is_directory(path, error)) {
        return failure(GRAFT_ERROR_IO, "cannot read ", utf8Of(path), ": Is a directory");
    }
    const SystemHandle file = openPath(path, GENERIC_READ);
    if (!file) {
        return systemFailure("open", path);
    }
    LARGE_INTEGER size{};
    ::GetFileSizeEx(file.get(), &size);
    if (std::cmp_greater(size.QuadPart, mostBytes)) {
        return tooLarge(path, mostBytes);
    }
    std::string bytes;
    bytes.reserve(static_cast<std::size_t>(size.QuadPart));
    std::vector<char> buffer(chunk);
    for (DWORD count = 1; count != 0; bytes.append(buffer.data(), count)) {
        if (bytes.size() > mostBytes) {
            return tooLarge(path, mostBytes);
        }
        if (::ReadFile(file.get(), buffer.data(), chunk, &count, nullptr) == FALSE &&
            ::GetLastError() != ERROR_BROKEN_PIPE) {
            return systemFailure("read", path);
        }
    }
    return bytes;
} catch (const std::bad_alloc&) {
    return failure(GRAFT_ERROR_OUT_OF_MEMORY, "there is not enough memory to read ", utf8Of(path));
}

Result<FinishedFile> readFinishedFile(const fs::path& path, std::size_t mostBytes) {
    const std::optional<FileStamp> stamp = stampOf(path);
    if (!stamp) {
        return openPath(path) ? failure(GRAFT_ERROR_IO, utf8Of(path), " is not a regular file")
                              : systemFailure("open", path);
    }
    if (!isOpenForWriting(path)) {
        Result<std::string> bytes = readFile(path, mostBytes);
        // A write through a mapping, or one whose handle is still open, need not show in the stamp.
        if (!isOpenForWriting(path) && stampOf(path) == stamp) {
            return bytes ? Result<FinishedFile>({std::move(*bytes), *stamp}) : bytes.error();
        }
    }
    return failure(GRAFT_ERROR_INCOMPLETE_FILE, utf8Of(path), stillBeingWritten);
}

Result<std::vector<fs::path>> listDirectory(const fs::path& directory) {
    WIN32_FIND_DATAW entry{};
    HANDLE first = ::FindFirstFileW(systemPathOf(directory / L"*").c_str(), &entry);
    if (first == INVALID_HANDLE_VALUE) {
        const Error error = systemFailure("read the directory", directory);
        return stampOf(directory) ? failure(GRAFT_ERROR_IO, "cannot read the directory ",
                                            utf8Of(directory), ": Not a directory")
                                  : error;
    }
    const std::unique_ptr<void, decltype(&::FindClose)> search(first, ::FindClose);
    std::vector<fs::path> entries;
    do {
        if (const std::wstring_view name = entry.cFileName; name != L"." && name != L"..") {
            entries.push_back(directory / name);
        }
    } while (::FindNextFileW(search.get(), &entry) != FALSE);
    std::sort(entries.begin(), entries.end());
    return entries;
}

bool isNamedLikeLibrary(const fs::path& path) {
    return ::_wcsicmp(path.extension().c_str(), pathFromUtf8(pluginExtension).c_str()) == 0;
}

}  // namespace graft::host
