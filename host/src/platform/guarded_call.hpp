// The calls into plugins that a thread is in, as signal handlers and the host's entries see them.
#pragma once

#include "platform/incident.hpp"

#include <atomic>
#include <cstdint>

namespace graft::host {

class Sentry;

/// One call into a plugin, on the stack of the thread that makes it.
struct GuardedCall {
    /// Runs `function(argument)` as this thread's innermost call. False if it was cut short.
    static bool run(const Sentry& sentry, Incident& incident, void (*function)(void*),
                    void* argument);

    /// Notes the stack from the caller, or from the code that a signal interrupted, out to here.
    void noteStack(bool inSignalHandler);

    /// Gives up the plugin's frames, and returns from `run`.
    [[noreturn]] void cutShort() const;

    /// The last words of a process that a crash is about to end. Safe in a handler.
    void announceCrashInHost() const;
    void announceLostHeap() const;

    /// For the watchdog: adds processor time to this call and those around it. It gives
    /// the seconds after which to look again, or zero for never.
    double charge(double seconds);
    bool isToBeStoppedAt(std::uintptr_t instruction) const;

    /// Starts the watchdog's count afresh for `innermost` and the calls around it. They have only
    /// waited for something else: a call that hung, or a backtrace.
    static void forgive(GuardedCall* innermost);

    GuardedCall* outer;
    const Sentry* sentry;
    Incident* incident;
    void* landing;
    /// The plugin has called back into the host, whose frames no jump may cross.
    std::atomic<bool> inHost = false;
    /// The stack is being read. If the plugin has smashed it, that faults again.
    std::atomic<bool> unwinding = false;
    /// For the watchdog: the processor seconds since it first saw the call, and its verdict.
    std::atomic<double> spent = -1;
    std::atomic<bool> overdue = false;
};

struct GuardedThread {
    GuardedCall* innermost = nullptr;
    /// The lowest address of its stack, and how much above that the host needs for itself. Zero
    /// until the first call.
    std::uintptr_t stackEnd = 0;
    std::uintptr_t headroom = 0;
    /// Of the part below that, which a call reaches only by overflowing.
    std::size_t guardSize = 0;
    bool watched = false;
};

std::uintptr_t headroomOf(std::size_t stackSize);

/// The seconds from one of the watchdog's looks at a call to the next.
double timeBetweenLooks(double limit);

/// Each call from a plugin reads it, and so do signal handlers. With this model that calls nothing.
[[gnu::tls_model("initial-exec")]] inline constinit thread_local GuardedThread guardedThread;

/// Whether the innermost code on this thread is a plugin's, and runs under the guard.
inline bool isInGuardedPlugin() {
    const GuardedCall* const call = guardedThread.innermost;
    return call != nullptr && !call->inHost.load(std::memory_order_relaxed);
}

/// For as long as one exists, a fault on this thread is the host's or the engine's, and is passed
/// on. Each way from a plugin into the host makes one first.
///
/// That is also the last moment at which the plugin's call can be cut short. So it is, if the
/// watchdog has asked for that, or if the stack would overflow in the host.
class HostSide {
public:
    HostSide() : call_(isInGuardedPlugin() ? guardedThread.innermost : nullptr) {
        if (call_ == nullptr) {
            return;
        }
#ifdef __GNUC__
        const auto here = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
#else
        const auto here = reinterpret_cast<std::uintptr_t>(this);
#endif
        if (here - guardedThread.stackEnd < guardedThread.headroom ||
            call_->overdue.load(std::memory_order_relaxed)) {
            turnBack(*call_);
        }
        call_->inHost.store(true, std::memory_order_relaxed);
        std::atomic_signal_fence(std::memory_order_seq_cst);
    }
    HostSide(const HostSide&) = delete;
    HostSide& operator=(const HostSide&) = delete;
    ~HostSide() {
        if (call_ != nullptr) {
            std::atomic_signal_fence(std::memory_order_seq_cst);
            call_->inHost.store(false, std::memory_order_relaxed);
        }
    }

private:
    [[noreturn]] static void turnBack(GuardedCall& call);

    GuardedCall* call_;
};

/// Reads a byte that a plugin has pointed to, before the host side begins. A wild pointer is then
/// the plugin's fault, and not the end of the process.
[[gnu::no_sanitize_address, gnu::no_sanitize_thread]] inline void readAhead(const void* address) {
    if (address != nullptr && guardedThread.innermost != nullptr) {
        (void)*static_cast<const volatile char*>(address);
    }
}

}  // namespace graft::host
