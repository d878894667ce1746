// The calls into plugins that a thread is in, as signal handlers and the host's entries see them.
#pragma once

#include "guard/incident.hpp"

#include <atomic>
#include <cstdint>
#include <string_view>

namespace graft::host {

class PluginGuard;
class ThreadWatch;

/// Names a call in the watchdog's warning.
struct CallName {
    std::string_view callback = "its code";
    std::string_view type{};
};

/// Where the watchdog sends a return into a plugin that it is stopping. Nothing is mapped there, so
/// the crash handler takes over.
inline constexpr std::uintptr_t divertedReturn = 0xDEA;

/// One call into a plugin, on the stack of the thread that makes it.
struct GuardedCall {
    /// Runs `function(argument)` as this thread's innermost call. False if it was cut short.
    static bool run(const PluginGuard& pluginGuard, Incident& incident, const CallName& name,
                    void (*function)(void*), void* argument);

    /// Notes the stack from the caller, or from the code that a signal interrupted, out to here.
    void noteStack(bool inSignalHandler);

    /// Gives up the plugin's frames, and returns from `run`.
    [[noreturn]] void cutShort() const;

    /// For a crash whose stack is noted. `byWildCall` means a call to where no code is.
    bool hasCrashedInEngine(bool byWildCall) const;
    /// Whether the crash was only the trap in a retired callback. The trap is then removed.
    bool passesTrapForEngine(std::uintptr_t instruction) const;

    /// These print why a crash is about to end the process. Safe in a handler.
    void announceCrashInHost() const;
    void announceCrashInEngine() const;
    void announceUnusableHeap() const;

    /// For the watchdog: replaces a return address, so that the return cuts the call short. The
    /// stack cannot be read beyond `returnSlot` until the diversion is undone.
    void divert(std::uintptr_t& returnSlot);
    void undoDiversion();

    /// Starts the watchdog's count afresh for `innermost` and the calls around it. They have only
    /// waited for something else: a call that hung, or a backtrace.
    static void restartTimers(GuardedCall* innermost);

    GuardedCall* outer;
    const PluginGuard* pluginGuard;
    Incident* incident;
    const CallName* name;
    void* jumpBuffer;
    /// By the clock of the thread's ThreadWatch. Negative if there is none.
    std::atomic<double> began;
    std::atomic<std::uintptr_t*> diverted = nullptr;
    std::uintptr_t divertedFrom = 0;
    /// How often the watchdog has tried to stop it.
    std::atomic<unsigned> visits = 0;
    /// A visit is under way, or has ended the call.
    std::atomic<bool> visited = false;
    std::atomic<bool> warned = false;
    /// The watchdog has found no other way to stop it than at its next call to the host.
    std::atomic<bool> overdue = false;
    /// The plugin has called back into the host, whose frames no jump may cross.
    std::atomic<bool> inHost = false;
    /// The host is reading where the plugin has pointed, so a crash is the plugin's.
    std::atomic<bool> readingAhead = false;
    /// The stack is being read. If the plugin has smashed it, that faults again.
    std::atomic<bool> unwinding = false;
};

struct GuardedThread {
    GuardedCall* innermost = nullptr;
    /// The lowest address of its stack, and how many bytes above it the host needs for itself. Zero
    /// until the first call.
    std::uintptr_t stackEnd = 0;
    std::uintptr_t headroom = 0;
    /// The size of the part below `stackEnd`, which a call reaches only by overflowing.
    std::size_t guardSize = 0;
    /// Null unless it is in a call under a watchdog.
    ThreadWatch* watch = nullptr;
    /// The number of the watchdog of its latest watched call, and its record in that watchdog.
    std::uint64_t lastWatchdog = 0;
    ThreadWatch* lastWatch = nullptr;
};

std::uintptr_t headroomOf(std::size_t stackSize);

/// Each call from a plugin reads it. In a program the linker makes that a plain load. Asking for
/// that with the model `initial-exec` would keep a library that contains the host from being
/// opened, once its thread-local variables outgrow the loader's small reserve.
inline constinit thread_local GuardedThread guardedThread;

/// Whether the innermost code on this thread is a plugin's, and runs under the guard.
inline bool isInGuardedPlugin() {
    const GuardedCall* const call = guardedThread.innermost;
    return call != nullptr && !call->inHost.load(std::memory_order_relaxed);
}

/// While a HostSide exists, a fault on this thread is the host's or the engine's, and is passed on.
/// Each way from a plugin into the host makes one first.
///
/// The constructor is the last place where the plugin's call can be cut short. It does so if the
/// call is overdue, or if the stack would overflow in the host.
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
            cutShortOnEntry(*call_);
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
    [[noreturn]] static void cutShortOnEntry(GuardedCall& call);

    GuardedCall* call_;
};

/// Reads a byte that a plugin has pointed to, before the host side begins. A wild pointer is then
/// the plugin's fault, and not the end of the process.
[[gnu::no_sanitize_address, gnu::no_sanitize_thread]] inline void readAhead(const void* address) {
    if (GuardedCall* const call = guardedThread.innermost; address != nullptr && call != nullptr) {
        call->readingAhead.store(true, std::memory_order_relaxed);
        std::atomic_signal_fence(std::memory_order_seq_cst);
        (void)*static_cast<const volatile char*>(address);
        std::atomic_signal_fence(std::memory_order_seq_cst);
        call->readingAhead.store(false, std::memory_order_relaxed);
    }
}

}  // namespace graft::host
