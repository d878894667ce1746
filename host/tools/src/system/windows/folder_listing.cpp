#include "system/folder_listing.hpp"

#include <graft/host/system_path.hpp>

#include <windows.h>

#include <memory>

namespace graft::tools {

FolderListing listFolder(const std::filesystem::path& folder, const PathFilter& isWanted) {
    const std::filesystem::path pattern = host::systemPathOf(folder / L"*");
    WIN32_FIND_DATAW entry{};
    HANDLE first = ::FindFirstFileW(pattern.c_str(), &entry);
    // A folder is busy while it is renamed.
    for (int attempts = 20; first == INVALID_HANDLE_VALUE &&
                            ::GetLastError() == ERROR_SHARING_VIOLATION && --attempts > 0;) {
        ::Sleep(10);
        first = ::FindFirstFileW(pattern.c_str(), &entry);
    }
    if (first == INVALID_HANDLE_VALUE) {
        const DWORD attributes = ::GetFileAttributesW(host::systemPathOf(folder).c_str());
        return {attributes == INVALID_FILE_ATTRIBUTES          ? "No such file or directory"
                : (attributes & FILE_ATTRIBUTE_DIRECTORY) == 0 ? "it is no folder that can be read"
                                                               : ""};
    }
    const std::unique_ptr<void, decltype(&::FindClose)> search(first, ::FindClose);
    FolderListing listing;
    do {
        const std::wstring_view name = entry.cFileName;
        const std::filesystem::path path = folder / name;
        if ((entry.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) == 0) {
            if (isWanted(path)) {
                listing.files[path] = {entry.nFileSizeHigh, entry.nFileSizeLow,
                                       entry.ftLastWriteTime.dwHighDateTime,
                                       entry.ftLastWriteTime.dwLowDateTime};
            }
        } else if (name != L"." && name != L".." &&
                   (entry.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) == 0) {
            listing.folders.push_back(path);
        }
    } while (::FindNextFileW(search.get(), &entry) != FALSE);
    return listing;
}

}  // namespace graft::tools
