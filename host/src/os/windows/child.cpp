#include "os/child.hpp"

#include "os/unloading.hpp"
#include "os/windows/child_launch.hpp"
#include "os/windows/process.hpp"

#include <array>
#include <cstdlib>

namespace graft::host {
namespace {

/// Its value is a handle to the `SharedTask`.
constexpr const wchar_t* taskVariable = L"GRAFT_PROBE_TASK";

/// Memory that both processes share. The task's text follows it.
struct SharedTask {
    enum class Stage { sent, hostLoaded, taken };

    HANDLE channel;
    std::size_t taskSize;
    std::atomic<Stage> stage;
};

constinit SharedTask* receivedTask = nullptr;
void (*taskServer)(const std::string& task) = nullptr;

DWORD WINAPI serveTask(void* /*unused*/) {
    receivedTask->stage = SharedTask::Stage::taken;
    taskServer({reinterpret_cast<const char*>(receivedTask + 1), receivedTask->taskSize});
    std::_Exit(0);
}

}  // namespace

ChildResult runChild(const std::string& task, std::chrono::duration<double> limit,
                     const std::atomic<bool>& cancelled) {
    SECURITY_ATTRIBUTES inherited{sizeof(inherited), nullptr, TRUE};
    const SystemHandle memory(
        ::CreateFileMappingW(INVALID_HANDLE_VALUE, &inherited, PAGE_READWRITE, 0,
                             static_cast<DWORD>(sizeof(SharedTask) + task.size()), nullptr));
    const std::unique_ptr<void, decltype(&::UnmapViewOfFile)> view(
        ::MapViewOfFile(memory.get(), FILE_MAP_WRITE, 0, 0, 0), ::UnmapViewOfFile);
    if (!view) {
        return {.whyNotStarted = systemFailure("share memory with", "another process").message};
    }
    using Stage = SharedTask::Stage;
    const ProcessPipe channel;
    auto* shared = new (view.get()) SharedTask{channel.writeEnd.get(), task.size(), Stage::sent};
    task.copy(reinterpret_cast<char*>(shared + 1), task.size());

    const Isolation isolation{std::wstring(taskVariable) + L"=" +
                                  std::to_wstring(reinterpret_cast<std::uintptr_t>(memory.get())),
                              {memory.get(), channel.writeEnd.get()}};
    PROCESS_INFORMATION started{};
    Result<Process> child =
        startSuspended({fileOfModule(nullptr), {"graft-probe"}}, &isolation, started);
    if (!child) {
        return {.whyNotStarted = child.error().message};
    }
    if (const Status status = isHostInLibrary() ? loadHostInsteadOfMain(started) : Status();
        !status) {
        child->stop(true);
        return {.whyNotStarted = status.error().message};
    }
    ::ResumeThread(started.hThread);
    const auto check = [&](std::string& messages) {
        channel.read(messages);
        // Threads of the system may keep a process that has nothing more to do.
        if (::WaitForSingleObject(started.hThread, 0) != WAIT_TIMEOUT &&
            shared->stage == Stage::sent) {
            return ChildStage::abandoned;
        }
        return shared->stage == Stage::taken ? ChildStage::working : ChildStage::starting;
    };
    ChildResult result = awaitChild(*child, check, limit, cancelled);
    if (DWORD status = 0; ::GetExitCodeThread(started.hThread, &status) != FALSE &&
                          status == librariesTried && shared->stage == Stage::sent) {
        result.whyNotStarted =
            concat("a second process of the program could not load ", utf8Of(hostDllFile()));
    }
    return result;
}

void serveIfChild(void (*serve)(const std::string& task)) {
    std::array<wchar_t, 32> digits{};
    if (::GetEnvironmentVariableW(taskVariable, digits.data(), static_cast<DWORD>(digits.size())) ==
        0) {
        return;
    }
    ::SetEnvironmentVariableW(taskVariable, nullptr);
    auto* memory = pointerTo(std::wcstoull(digits.data(), nullptr, 10));
    receivedTask = static_cast<SharedTask*>(::MapViewOfFile(memory, FILE_MAP_WRITE, 0, 0, 0));
    if (receivedTask == nullptr) {
        std::_Exit(1);
    }
    taskServer = serve;
    ::SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    (void)std::setvbuf(stderr, nullptr, _IONBF, 0);  // On a pipe it is buffered.
    if (!isHostInLibrary()) {
        serveTask(nullptr);
    }
    // A DLL's constructors hold the loader's lock, under which a plugin that waits for a thread
    // would hang. A new thread begins once the lock is free.
    if (SystemHandle(::CreateThread(nullptr, 0, serveTask, nullptr, 0, nullptr))) {
        receivedTask->stage = SharedTask::Stage::hostLoaded;
    }
}

void sendToParent(std::string_view text) {
    DWORD written = 0;
    ::WriteFile(receivedTask->channel, text.data(), static_cast<DWORD>(text.size()), &written,
                nullptr);
}

}  // namespace graft::host
