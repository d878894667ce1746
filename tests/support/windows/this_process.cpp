#include "support/this_process.hpp"

#include "support/scratch.hpp"

#include <windows.h>

#include <tlhelp32.h>

namespace graft::test {

std::set<std::string> mappedUnder(const fs::path& folder) {
    std::set<std::string> files;
    HANDLE snapshot = ::CreateToolhelp32Snapshot(TH32CS_SNAPMODULE, 0);
    MODULEENTRY32W entry{};
    entry.dwSize = sizeof(entry);
    for (BOOL more = ::Module32FirstW(snapshot, &entry); more != FALSE;
         more = ::Module32NextW(snapshot, &entry)) {
        if (const std::string file = utf8Of(entry.szExePath); file.starts_with(utf8Of(folder))) {
            files.insert(file);
        }
    }
    ::CloseHandle(snapshot);
    return files;
}

bool hasChildProcess() {
    bool found = false;
    HANDLE snapshot = ::CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0);
    PROCESSENTRY32W entry{};
    entry.dwSize = sizeof(entry);
    for (BOOL more = ::Process32FirstW(snapshot, &entry); more != FALSE;
         more = ::Process32NextW(snapshot, &entry)) {
        // The system may have started a console for this process.
        found = found || (entry.th32ParentProcessID == ::GetCurrentProcessId() &&
                          std::wstring_view(entry.szExeFile).starts_with(L"graft"));
    }
    ::CloseHandle(snapshot);
    return found;
}

std::size_t countThreads() {
    std::size_t count = 0;
    HANDLE snapshot = ::CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0);
    THREADENTRY32 entry{};
    entry.dwSize = sizeof(entry);
    for (BOOL more = ::Thread32First(snapshot, &entry); more != FALSE;
         more = ::Thread32Next(snapshot, &entry)) {
        count += entry.th32OwnerProcessID == ::GetCurrentProcessId() ? 1U : 0U;
    }
    ::CloseHandle(snapshot);
    return count;
}

std::optional<std::size_t> countDirectoryWatches() {
    return std::nullopt;
}

}  // namespace graft::test
