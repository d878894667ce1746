#include "system/file_times.hpp"

#include <graft/host/system_path.hpp>

#include <windows.h>

namespace graft::tools {

std::optional<FileClock::time_point> timeOfWrite(const std::filesystem::path& file) {
    WIN32_FILE_ATTRIBUTE_DATA facts{};
    if (::GetFileAttributesExW(host::systemPathOf(file).c_str(), GetFileExInfoStandard, &facts) ==
        FALSE) {
        return std::nullopt;
    }
    const FILETIME written = facts.ftLastWriteTime;
    const std::chrono::duration<std::int64_t, std::ratio<1, 10'000'000>> since1601(
        std::uint64_t{written.dwHighDateTime} << 32U | written.dwLowDateTime);
    constexpr std::chrono::seconds until1970(11'644'473'600);
    return FileClock::time_point(
        std::chrono::duration_cast<FileClock::duration>(since1601 - until1970));
}

void touch(const std::filesystem::path& file) {
    HANDLE handle = ::CreateFileW(host::systemPathOf(file).c_str(), FILE_WRITE_ATTRIBUTES,
                                  FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                                  OPEN_EXISTING, 0, nullptr);
    if (handle != INVALID_HANDLE_VALUE) {
        FILETIME now{};
        ::GetSystemTimePreciseAsFileTime(&now);
        ::SetFileTime(handle, nullptr, nullptr, &now);
        ::CloseHandle(handle);
    }
}

}  // namespace graft::tools
