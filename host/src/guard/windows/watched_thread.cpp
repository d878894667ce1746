// The watchdog visits a thread by suspending it.
#include "guard/thread_watch.hpp"

#include "guard/windows/interruption.hpp"
#include "os/loaded_images.hpp"
#include "os/windows/suspension.hpp"

#include <algorithm>

namespace graft::host {

struct WatchedThread::State {
    DWORD id = ::GetCurrentThreadId();
    /// While it is open, no other thread gets the same id.
    SystemHandle handle{::OpenThread(THREAD_SUSPEND_RESUME | THREAD_GET_CONTEXT |
                                         THREAD_SET_CONTEXT | THREAD_QUERY_INFORMATION |
                                         THREAD_TERMINATE | SYNCHRONIZE,
                                     FALSE, id)};
    /// It goes with the thread, so it is read only while that is suspended in a call.
    GuardedThread* calls = &guardedThread;

    /// Looked up now, since the loader's lock may be taken during a visit.
    using Alert = LONG(ULONG_PTR);
    Alert* alert = functionOf<Alert>(L"ntdll.dll", "NtAlertThreadByThreadId");
    std::uintptr_t waitForMany = addressInNtdll("NtWaitForMultipleObjects");
    AddressRange posixThreads = imageAt(::GetModuleHandleW(L"libwinpthread-1.dll")).code;
};

namespace {

/// MinGW's mutexes, condition variables and sleeps wait for an event or a semaphore of their own.
/// Any other object has a meaning for the program, and is left alone.
HANDLE objectOfPosixWait(const WatchedThread::State& thread, const CONTEXT& registers,
                         std::span<const std::uintptr_t> stack) {
    constexpr std::uintptr_t sizeOfStub = 32;
    constexpr std::size_t framesOfWait = 5;
    const auto isPosix = [&](std::uintptr_t frame) { return thread.posixThreads.holds(frame); };
    HANDLE first = nullptr;
    if (registers.Rip - thread.waitForMany < sizeOfStub &&
        std::ranges::any_of(stack.first(std::min(stack.size(), framesOfWait)), isPosix)) {
        // The second argument of the wait is its list of objects.
        ::ReadProcessMemory(::GetCurrentProcess(), pointerTo(registers.Rdx), &first, sizeof(first),
                            nullptr);
    }
    return first;
}

/// New registers take effect only once the thread's wait has ended.
void endWait(const WatchedThread::State& thread, HANDLE awaited) {
    if (awaited != nullptr && ::SetEvent(awaited) == FALSE) {
        ::ReleaseSemaphore(awaited, 1, nullptr);
    }
    thread.alert(thread.id);  // For slim locks, critical sections and their condition variables.
    ::CancelSynchronousIo(thread.handle.get());
}

}  // namespace

WatchedThread::WatchedThread() : state_(std::make_unique<State>()) {}

WatchedThread::~WatchedThread() = default;

bool WatchedThread::isCurrent() const {
    return state_->id == ::GetCurrentThreadId();
}

bool WatchedThread::hasEnded() const {
    return ::WaitForSingleObject(state_->handle.get(), 0) == WAIT_OBJECT_0;
}

double WatchedThread::processorSeconds() const {
    FILETIME unused{};
    FILETIME kernel{};
    FILETIME user{};
    ::GetThreadTimes(state_->handle.get(), &unused, &unused, &kernel, &user);
    return static_cast<double>(ticksOf(kernel) + ticksOf(user)) * 1e-7;
}

void WatchedThread::visit(ThreadWatch& watch) const {
    HANDLE thread = state_->handle.get();
    const Suspension suspension(thread);
    CONTEXT registers{};
    // NOLINTNEXTLINE(misc-redundant-expression): both have the bit of the architecture
    registers.ContextFlags = CONTEXT_CONTROL | CONTEXT_INTEGER;
    const bool isInCall = suspension.readRegisters(registers) && watch.entriesAndExits() % 2 != 0;
    GuardedCall* const call = isInCall ? state_->calls->innermost : nullptr;
    if (call != nullptr && !call->unwinding && !call->visited && watch.visit(*call, &registers)) {
        HANDLE awaited = objectOfPosixWait(*state_, registers, call->incident.stack());
        redirectToCutShort(registers, *call);
        ::SetThreadContext(thread, &registers);
        endWait(*state_, awaited);
    }
}

}  // namespace graft::host
