#include "system/shell.hpp"

#include <graft/host/paths.hpp>

#include <windows.h>

#include <algorithm>
#include <array>
#include <memory>
#include <system_error>

namespace graft::sandbox {
namespace {

using OwnedHandle = std::unique_ptr<void, decltype(&::CloseHandle)>;

OwnedHandle owned(HANDLE handle) {
    return {handle != INVALID_HANDLE_VALUE ? handle : nullptr, ::CloseHandle};
}

/// It is suspended. The game comes first, so its priority is low.
PROCESS_INFORMATION startShell(const std::string& command, const std::filesystem::path& folder,
                               HANDLE input, HANDLE output) {
    std::array<wchar_t, MAX_PATH> system{};
    ::GetSystemDirectoryW(system.data(), MAX_PATH);
    const std::filesystem::path shell = std::filesystem::path(system.data()) / L"cmd.exe";
    // With /s it takes away the outer quotes and leaves the rest as it is.
    std::wstring line = L"cmd /d /s /c \"" + host::pathFromUtf8(command).native() + L"\"";
    STARTUPINFOW start{};
    start.cb = sizeof(start);
    start.dwFlags = STARTF_USESTDHANDLES;
    start.hStdInput = input;
    start.hStdOutput = output;
    start.hStdError = output;
    PROCESS_INFORMATION child{};
    ::CreateProcessW(shell.c_str(), line.data(), nullptr, nullptr, TRUE,
                     CREATE_SUSPENDED | CREATE_NO_WINDOW | BELOW_NORMAL_PRIORITY_CLASS, nullptr,
                     folder.empty() ? nullptr : folder.c_str(), &start, &child);
    return child;
}

void readWaiting(HANDLE input, std::string& output) {
    DWORD size = 0;
    if (::PeekNamedPipe(input, nullptr, 0, nullptr, &size, nullptr) != FALSE && size != 0) {
        std::string more(size, '\0');
        ::ReadFile(input, more.data(), size, &size, nullptr);
        more.resize(size);
        std::erase(more, '\r');
        output.append(more, 0, ShellResult::mostOutput - output.size());
    }
}

}  // namespace

ShellResult runShell(const std::string& command, const std::filesystem::path& folder,
                     const std::atomic<bool>& cancelled) {
    SECURITY_ATTRIBUTES inherited{sizeof(inherited), nullptr, TRUE};
    std::array<HANDLE, 2> ends{};
    ::CreatePipe(ends.data(), &ends[1], &inherited, ShellResult::mostOutput);
    const OwnedHandle ours = owned(ends[0]);
    const OwnedHandle theirs = owned(ends[1]);
    ::SetHandleInformation(ours.get(), HANDLE_FLAG_INHERIT, 0);
    const OwnedHandle nothing = owned(::CreateFileW(L"NUL", GENERIC_READ, FILE_SHARE_READ,
                                                    &inherited, OPEN_EXISTING, 0, nullptr));
    const OwnedHandle job = owned(::CreateJobObjectW(nullptr, nullptr));
    const PROCESS_INFORMATION started = startShell(command, folder, nothing.get(), theirs.get());
    if (started.hProcess == nullptr) {
        const auto error = static_cast<int>(::GetLastError());
        return {"it could not be started: " + std::system_category().message(error), {}};
    }
    const OwnedHandle child = owned(started.hProcess);
    ::AssignProcessToJobObject(job.get(), child.get());
    ::ResumeThread(owned(started.hThread).get());

    // It goes by the process and not the pipe, which a compiler's server may keep open.
    ShellResult result;
    while (::WaitForSingleObject(child.get(), 10) == WAIT_TIMEOUT) {
        if (cancelled) {
            ::TerminateJobObject(job.get(), 1);
        }
        readWaiting(ours.get(), result.output);
    }
    readWaiting(ours.get(), result.output);
    if (DWORD status = 0; ::GetExitCodeProcess(child.get(), &status) != FALSE && status != 0) {
        result.failure = "exit status " + std::to_string(status);
    }
    return result;
}

std::string quotedForShell(std::string_view word) {
    if (word.find_first_of(" \t&|<>^(),;=!%") == std::string_view::npos) {
        return std::string(word);
    }
    // No file's name has a quote. Variables are expanded even between quotes.
    std::string text = "\"";
    for (const char letter : word) {
        text += letter == '%' ? R"("^%")" : std::string(1, letter);
    }
    return text + "\"";
}

void offerToShell(const char* variable, const std::filesystem::path& value) {
    const std::filesystem::path name = variable;
    if (::GetEnvironmentVariableW(name.c_str(), nullptr, 0) == 0) {
        ::SetEnvironmentVariableW(name.c_str(), value.c_str());
    }
}

}  // namespace graft::sandbox
