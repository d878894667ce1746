#include "os/windows/process.hpp"

namespace graft::host {

struct Process::State {
    ProcessPipe output;
    /// It holds the process, and all that the process starts.
    SystemHandle job{::CreateJobObjectW(nullptr, nullptr)};
    SystemHandle process;
    SystemHandle thread;
};

namespace {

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

}  // namespace

ProcessPipe::ProcessPipe() {
    HANDLE reading = nullptr;
    HANDLE writing = nullptr;
    if (::CreatePipe(&reading, &writing, nullptr, 1U << 20U) != FALSE) {
        readEnd = SystemHandle(reading);
        writeEnd = SystemHandle(writing);
        ::SetHandleInformation(writing, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    }
}

void ProcessPipe::read(std::string& text) const {
    DWORD size = 0;
    if (::PeekNamedPipe(readEnd.get(), nullptr, 0, nullptr, &size, nullptr) != FALSE && size != 0) {
        std::string more(size, '\0');
        ::ReadFile(readEnd.get(), more.data(), size, &size, nullptr);
        text.append(more, 0, size);
    }
}

Result<Process> startSuspended(const ProcessOptions& options, const Isolation* isolation,
                               PROCESS_INFORMATION& started) {
    const auto state = std::make_shared<Process::State>();
    SIZE_T size = 0;
    ::InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
    std::vector<char> attributes(size);
    STARTUPINFOEXW start{};
    start.StartupInfo.cb = sizeof(start);
    start.StartupInfo.dwFlags = STARTF_USESTDHANDLES | STARTF_FORCEOFFFEEDBACK;
    start.StartupInfo.hStdInput = pointerTo(static_cast<std::uintptr_t>(options.input.value_or(0)));
    start.StartupInfo.hStdOutput = state->output.writeEnd.get();
    start.StartupInfo.hStdError = state->output.writeEnd.get();
    start.lpAttributeList = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(attributes.data());
    if (::InitializeProcThreadAttributeList(start.lpAttributeList, 1, 0, &size) == FALSE) {
        return systemFailure("start", options.program);
    }
    const std::unique_ptr<_PROC_THREAD_ATTRIBUTE_LIST, decltype(&::DeleteProcThreadAttributeList)>
        list(start.lpAttributeList, ::DeleteProcThreadAttributeList);

    std::wstring environment;
    std::vector<HANDLE> handles;
    if (isolation != nullptr) {
        environment = environmentWith(isolation->variable);
        handles = isolation->handles;
        handles.push_back(state->output.writeEnd.get());
        JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
        limits.BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        ::SetInformationJobObject(state->job.get(), JobObjectExtendedLimitInformation, &limits,
                                  sizeof(limits));
        if (::UpdateProcThreadAttribute(list.get(), 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                        handles.data(), handles.size() * sizeof(HANDLE), nullptr,
                                        nullptr) == FALSE) {
            return systemFailure("start", options.program);
        }
    }
    // Neither kind shares the caller's console, so Ctrl-C reaches neither.
    const DWORD kind = isolation != nullptr ? DETACHED_PROCESS | EXTENDED_STARTUPINFO_PRESENT
                                            : CREATE_NO_WINDOW | BELOW_NORMAL_PRIORITY_CLASS;
    std::wstring line = pathFromUtf8(join(options.arguments, " ")).native();
    if (::CreateProcessW(options.program.c_str(), line.data(), nullptr, nullptr, TRUE,
                         kind | CREATE_SUSPENDED | CREATE_UNICODE_ENVIRONMENT,
                         environment.empty() ? nullptr : environment.data(),
                         options.folder.empty() ? nullptr : options.folder.c_str(),
                         &start.StartupInfo, &started) == FALSE) {
        return systemFailure("start", options.program);
    }
    state->process = SystemHandle(started.hProcess);
    state->thread = SystemHandle(started.hThread);
    ::AssignProcessToJobObject(state->job.get(), started.hProcess);
    return Process(state);
}

Result<Process> Process::start(const ProcessOptions& options) {
    SECURITY_ATTRIBUTES inherited{sizeof(inherited), nullptr, TRUE};
    const SystemHandle nothing(::CreateFileW(L"NUL", GENERIC_READ, FILE_SHARE_READ, &inherited,
                                             OPEN_EXISTING, 0, nullptr));
    ProcessOptions withInput = options;
    withInput.input = options.input.value_or(reinterpret_cast<std::intptr_t>(nothing.get()));
    PROCESS_INFORMATION started{};
    Result<Process> process = startSuspended(withInput, nullptr, started);
    if (process) {
        ::ResumeThread(started.hThread);
    }
    return process;
}

bool Process::hasEnded() const {
    return ::WaitForSingleObject(state_->process.get(), 0) != WAIT_TIMEOUT;
}

void Process::read(std::string& output) {
    ::WaitForSingleObject(state_->process.get(), 10);
    state_->output.read(output);
}

void Process::stop(bool /*force*/) {
    ::TerminateProcess(state_->process.get(), 1);  // It may have been refused a place in the job.
    ::TerminateJobObject(state_->job.get(), 1);
}

std::string Process::finish(std::string& output) {
    while (!hasEnded()) {
        read(output);
    }
    state_->output.read(output);
    DWORD status = 0;
    ::GetExitCodeProcess(state_->process.get(), &status);
    return concat("exit status ", status);
}

}  // namespace graft::host
