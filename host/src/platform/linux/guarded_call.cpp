#include "platform/guarded_call.hpp"

#include "platform/linux/watchdog.hpp"
#include "platform/sentry.hpp"

#include <pthread.h>
#include <sys/mman.h>
#include <unwind.h>

#include <csetjmp>
#include <csignal>

namespace graft::host {
namespace {

// ThreadSanitizer blocks all signals around a handler, whatever the handler asked for.
#if defined(__SANITIZE_THREAD__)
constexpr int savesSignalMask = 1;
#elif defined(__has_feature)
constexpr int savesSignalMask = __has_feature(thread_sanitizer);
#else
constexpr int savesSignalMask = 0;
#endif

/// Lets the handlers run when the thread's own stack is full. One that the thread has is kept.
class SpareStack {
public:
    SpareStack() {
        stack_t current{};
        if (::sigaltstack(nullptr, &current) != 0 || (current.ss_flags & SS_DISABLE) == 0) {
            return;
        }
        void* const memory = ::mmap(nullptr, size, PROT_READ | PROT_WRITE,
                                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
        if (memory != MAP_FAILED) {
            memory_ = memory;
            const stack_t spare{memory, 0, size};
            ::sigaltstack(&spare, nullptr);
        }
    }
    SpareStack(const SpareStack&) = delete;
    SpareStack& operator=(const SpareStack&) = delete;
    ~SpareStack() {
        stack_t current{};
        if (memory_ != nullptr && ::sigaltstack(nullptr, &current) == 0) {
            current.ss_flags = current.ss_sp == memory_ ? SS_DISABLE : current.ss_flags;
            ::sigaltstack(&current, nullptr);
            ::munmap(memory_, size);
        }
    }

private:
    static constexpr std::size_t size = std::size_t{128} << 10U;

    void* memory_ = nullptr;
};

[[gnu::cold]] void prepareThread() {
    thread_local const SpareStack spare;
    void* end = nullptr;
    std::size_t size = 0;
    pthread_attr_t attributes;
    if (::pthread_getattr_np(::pthread_self(), &attributes) == 0) {
        ::pthread_attr_getstack(&attributes, &end, &size);
        ::pthread_attr_getguardsize(&attributes, &guardedThread.guardSize);
        ::pthread_attr_destroy(&attributes);
    }
    guardedThread.stackEnd = reinterpret_cast<std::uintptr_t>(end);
    guardedThread.headroom = headroomOf(size);
}

struct StackWalk {
    GuardedCall* call;
    /// The frames so far are the signal handler's.
    bool skipping;
};

_Unwind_Reason_Code visitFrame(_Unwind_Context* frame, void* argument) {
    auto& walk = *static_cast<StackWalk*>(argument);
    int interrupted = 0;
    const std::uintptr_t next = _Unwind_GetIPInfo(frame, &interrupted);
    walk.skipping = walk.skipping && interrupted == 0;
    if (walk.skipping) {
        return _URC_NO_REASON;
    }
    const bool isRun =
        _Unwind_GetRegionStart(frame) == reinterpret_cast<std::uintptr_t>(&GuardedCall::run);
    // A return address may belong to the line after the call.
    return !isRun && next != 0 && walk.call->incident->addFrame(next - (interrupted != 0 ? 0 : 1))
               ? _URC_NO_REASON
               : _URC_END_OF_STACK;
}

}  // namespace

bool GuardedCall::run(const Sentry& sentry, Incident& incident, void (*function)(void*),
                      void* argument) {
    if (guardedThread.headroom == 0) {
        prepareThread();
    }
    sigjmp_buf landing;
    GuardedCall call{guardedThread.innermost, &sentry, &incident, &landing};
    if (sigsetjmp(landing, savesSignalMask) != 0) {
        guardedThread.innermost = call.outer;
        return false;
    }
    std::atomic_signal_fence(std::memory_order_seq_cst);
    guardedThread.innermost = &call;
    std::atomic_signal_fence(std::memory_order_seq_cst);
    if (sentry.guard().watchdogLimit() > 0 && !guardedThread.watched) {
        watchThisThread(call);
    }
    function(argument);
    guardedThread.innermost = call.outer;
    return true;
}

void GuardedCall::noteStack(bool inSignalHandler) {
    StackWalk walk{this, inSignalHandler};
    unwinding = true;
    _Unwind_Backtrace(visitFrame, &walk);
    unwinding = false;
}

void GuardedCall::cutShort() const {
    forgive(overdue ? outer : nullptr);
    siglongjmp(*static_cast<sigjmp_buf*>(landing), 1);
}

}  // namespace graft::host
