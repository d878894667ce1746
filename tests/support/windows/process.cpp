#include "support/process.hpp"

#include <windows.h>

#include <utility>

namespace graft::test {
namespace {

HANDLE asHandle(std::intptr_t number) {
    return reinterpret_cast<HANDLE>(number);  // NOLINT(performance-no-int-to-ptr): it is a number
}

/// As the C library will split it again. Backslashes are special only before a quote.
std::wstring commandLineOf(const Words& command) {
    std::string line;
    for (const std::string& word : command) {
        line += '"';
        std::size_t backslashes = 0;
        for (const char letter : word) {
            line.append(letter == '"' ? backslashes + 1 : 0, '\\').push_back(letter);
            backslashes = letter == '\\' ? backslashes + 1 : 0;
        }
        line.append(backslashes, '\\').append("\" ");
    }
    return pathFromUtf8(line).native();
}

/// Of two entries with one name, a program reads the first.
std::wstring environmentWith(const Words& entries) {
    std::wstring block;
    for (const std::string& entry : entries) {
        block.append(pathFromUtf8(entry).native()).push_back(L'\0');
    }
    wchar_t* const inherited = ::GetEnvironmentStringsW();
    for (const wchar_t* each = inherited; *each != 0; each += std::wcslen(each) + 1) {
        block.append(each).push_back(L'\0');
    }
    ::FreeEnvironmentStringsW(inherited);
    return block;
}

}  // namespace

Process::Process(Words command, const Words& environment) {
    SECURITY_ATTRIBUTES inherited{sizeof(inherited), nullptr, TRUE};
    const auto create = [&](const char* name) {
        return ::CreateFileW((files_ / name).c_str(), FILE_APPEND_DATA,
                             FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, &inherited,
                             CREATE_NEW, 0, nullptr);
    };
    STARTUPINFOW start{};
    start.cb = sizeof(start);
    start.dwFlags = STARTF_USESTDHANDLES;
    start.hStdOutput = create("output");
    start.hStdError = create("errors");
    HANDLE input = nullptr;
    ::CreatePipe(&start.hStdInput, &input, &inherited, 1U << 16U);
    ::SetHandleInformation(input, HANDLE_FLAG_INHERIT, 0);
    input_ = reinterpret_cast<std::intptr_t>(input);
    // With a console of its own, for `interrupt`.
    PROCESS_INFORMATION child{};
    ::CreateProcessW(nullptr, commandLineOf(command).data(), nullptr, nullptr, TRUE,
                     CREATE_UNICODE_ENVIRONMENT | CREATE_NO_WINDOW,
                     environmentWith(environment).data(), nullptr, &start, &child);
    for (HANDLE handle : {start.hStdInput, start.hStdOutput, start.hStdError, child.hThread}) {
        ::CloseHandle(handle);
    }
    child_ = reinterpret_cast<std::intptr_t>(child.hProcess);
    if (child_ == 0) {
        throw std::runtime_error("cannot start " + std::move(command.front()));
    }
}

void Process::write(std::string_view text) const {
    DWORD written = 0;
    ::WriteFile(asHandle(input_), text.data(), static_cast<DWORD>(text.size()), &written, nullptr);
    if (written != text.size()) {
        throw std::runtime_error("cannot write to the process:\n" + errors());
    }
}

void Process::closeInput() {
    ::CloseHandle(asHandle(std::exchange(input_, -1)));
}

bool Process::hasEnded() const {
    return ::WaitForSingleObject(asHandle(child_), 0) == WAIT_OBJECT_0;
}

// The event goes to all on a console, so this process joins the child's and lets it pass.
void Process::interrupt() const {
    ::FreeConsole();
    const bool joined = ::AttachConsole(::GetProcessId(asHandle(child_))) != FALSE;
    ::SetConsoleCtrlHandler([](DWORD /*event*/) { return TRUE; }, TRUE);
    if (!joined || ::GenerateConsoleCtrlEvent(CTRL_C_EVENT, 0) == FALSE) {
        throw std::runtime_error("cannot reach the console of the process");
    }
}

void Process::kill() const {
    ::TerminateProcess(asHandle(child_), killed);
}

int Process::wait() {
    HANDLE child = asHandle(std::exchange(child_, 0));
    DWORD status = 0;
    ::WaitForSingleObject(child, INFINITE);
    ::GetExitCodeProcess(child, &status);
    ::CloseHandle(child);
    return static_cast<int>(status);
}

std::string temporariesIn(const fs::path& folder) {
    return "TMP=" + utf8Of(folder);
}

}  // namespace graft::test
