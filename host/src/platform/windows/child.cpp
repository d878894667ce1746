#include "platform/child.hpp"

#include "platform/windows/system.hpp"

#include <algorithm>
#include <array>
#include <vector>

namespace graft::host {
namespace {

/// It holds the number of the handle for `tellParent`, a space, and the task.
constexpr const wchar_t* taskVariable = L"GRAFT_PROBE_TASK";

constinit HANDLE parentChannel = nullptr;

/// A pipe from the child, of which only the end is kept.
class Inlet {
public:
    Inlet() {
        HANDLE ours = nullptr;
        HANDLE theirs = nullptr;
        if (::CreatePipe(&ours, &theirs, nullptr, 16 * mostKept) != FALSE) {
            ours_ = SystemHandle(ours);
            theirs_ = SystemHandle(theirs);
            ::SetHandleInformation(theirs, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
        }
    }

    HANDLE theirs() const { return theirs_.get(); }
    std::string take() { return std::move(text_); }

    /// What has come so far.
    void read() {
        DWORD size = 0;
        if (::PeekNamedPipe(ours_.get(), nullptr, 0, nullptr, &size, nullptr) != FALSE &&
            size != 0) {
            std::string more(size, '\0');
            ::ReadFile(ours_.get(), more.data(), size, &size, nullptr);
            text_.append(more, 0, size);
            text_.erase(0, text_.size() - std::min<std::size_t>(text_.size(), mostKept));
        }
    }

private:
    static constexpr DWORD mostKept = 4096;

    SystemHandle ours_;
    SystemHandle theirs_;
    std::string text_;
};

/// Of two entries with one name, a program reads the first.
std::wstring environmentWith(const std::wstring& entry) {
    const std::unique_ptr<wchar_t, decltype(&::FreeEnvironmentStringsW)> inherited(
        ::GetEnvironmentStringsW(), ::FreeEnvironmentStringsW);
    std::wstring block = entry + L'\0';
    for (const wchar_t* each = inherited.get(); each != nullptr && *each != 0;
         each += std::wcslen(each) + 1) {
        block.append(each).push_back(L'\0');
    }
    return block;
}

/// It is suspended, and inherits no handle but these.
PROCESS_INFORMATION startChild(const std::string& task, HANDLE output, HANDLE channel) {
    std::wstring environment = environmentWith(
        std::wstring(taskVariable) + L"=" +
        pathFromUtf8(concat(reinterpret_cast<std::uintptr_t>(channel), " ", task)).native());
    std::wstring name = L"graft-probe";
    std::array handles{output, channel};
    SIZE_T size = 0;
    ::InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
    std::vector<char> attributes(size);

    STARTUPINFOEXW start{};
    start.StartupInfo.cb = sizeof(start);
    start.StartupInfo.dwFlags = STARTF_USESTDHANDLES | STARTF_FORCEOFFFEEDBACK;
    start.StartupInfo.hStdOutput = output;
    start.StartupInfo.hStdError = output;
    start.lpAttributeList = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(attributes.data());
    PROCESS_INFORMATION child{};
    const std::filesystem::path program = fileOfModule(nullptr);
    if (::InitializeProcThreadAttributeList(start.lpAttributeList, 1, 0, &size) != FALSE) {
        // With no console, Ctrl-C does not reach it.
        if (::UpdateProcThreadAttribute(start.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                        handles.data(), sizeof(handles), nullptr,
                                        nullptr) != FALSE) {
            ::CreateProcessW(program.c_str(), name.data(), nullptr, nullptr, TRUE,
                             CREATE_SUSPENDED | DETACHED_PROCESS | CREATE_UNICODE_ENVIRONMENT |
                                 EXTENDED_STARTUPINFO_PRESENT,
                             environment.data(), nullptr, &start.StartupInfo, &child);
        }
        ::DeleteProcThreadAttributeList(start.lpAttributeList);
    }
    return child;
}

/// What is in it, and all that that starts, ends with the handle and so with this process.
SystemHandle makeJob() {
    SystemHandle job(::CreateJobObjectW(nullptr, nullptr));
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
    ::SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits,
                              sizeof(limits));
    return job;
}

}  // namespace

ChildResult runChild(const std::string& task, std::chrono::duration<double> limit,
                     const std::atomic<bool>& cancelled) {
    // A program that loads the host as a DLL might never load it in the child, and run its `main`.
    if (moduleAt(&parentChannel) != ::GetModuleHandleW(nullptr)) {
        return {};
    }
    Inlet printed;
    Inlet told;
    const SystemHandle job = makeJob();
    const PROCESS_INFORMATION started = startChild(task, printed.theirs(), told.theirs());
    const SystemHandle child(started.hProcess);
    const SystemHandle thread(started.hThread);
    if (!child) {
        return {};
    }
    ::AssignProcessToJobObject(job.get(), child.get());
    ::ResumeThread(thread.get());
    const auto start = std::chrono::steady_clock::now();
    bool timedOut = false;
    while (!timedOut && ::WaitForSingleObject(child.get(), 10) == WAIT_TIMEOUT) {
        printed.read();
        told.read();
        timedOut = cancelled || std::chrono::steady_clock::now() - start > limit;
    }
    // Until it is gone, the copy that it has open cannot be deleted.
    ::TerminateProcess(child.get(), 1);
    ::WaitForSingleObject(child.get(), INFINITE);
    DWORD status = 0;
    ::GetExitCodeProcess(child.get(), &status);
    printed.read();
    told.read();
    return {told.take(), printed.take(), timedOut, concat("exit status ", status)};
}

std::optional<std::string> takeChildTask() {
    std::wstring value(::GetEnvironmentVariableW(taskVariable, nullptr, 0), L'\0');
    value.resize(
        ::GetEnvironmentVariableW(taskVariable, value.data(), static_cast<DWORD>(value.size())));
    const std::string text = utf8Of(value);
    const std::size_t space = text.find(' ');
    if (space == std::string::npos) {
        return std::nullopt;
    }
    parentChannel =
        // NOLINTNEXTLINE(performance-no-int-to-ptr): a handle is a number
        reinterpret_cast<HANDLE>(parseDecimal<std::uintptr_t>(text.substr(0, space)).value_or(0));
    ::SetEnvironmentVariableW(taskVariable, nullptr);
    ::SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    (void)std::setvbuf(stderr, nullptr, _IONBF, 0);  // On a pipe it is buffered.
    return text.substr(space + 1);
}

void tellParent(std::string_view text) {
    DWORD written = 0;
    ::WriteFile(parentChannel, text.data(), static_cast<DWORD>(text.size()), &written, nullptr);
}

}  // namespace graft::host
