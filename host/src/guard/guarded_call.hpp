// The calls into plugins that a thread is in, as signal handlers and the host's entries see them.
#pragma once

#include "guard/incident.hpp"
#include "guard/return_slot.hpp"

#include <graft/abi/status.h>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace graft::host {

class FaultGuard;
class PluginGuard;
class ThreadWatch;

/// Names a call in the watchdog's warning.
struct CallName {
    std::string_view callback = "its code";
    std::string_view type{};
};

/// One call into a plugin, on the stack of the thread that makes it.
struct GuardedCall {
    enum class Side : std::uint8_t {
        plugin,
        /// The host is reading where the plugin has pointed, so a crash is the plugin's.
        readingAhead,
        /// The plugin has called back into the host, whose frames no jump may cross.
        host
    };

    [[gnu::always_inline]] GuardedCall(GuardedCall*& threadsInnermost, const PluginGuard& entered,
                                       const CallName& called, double now)
        : innermost(&threadsInnermost),
          outer(threadsInnermost),
          pluginGuard(&entered),
          name(&called),
          // NOLINTNEXTLINE(clang-analyzer-optin.cplusplus.UninitializedObject): set before use
          began(now) {}

    bool isInHost() const { return side == Side::host; }
    /// Whether it is in the plugin and not overdue, in one comparison.
    [[gnu::always_inline]] bool runsAsUsual() const {
        std::uint16_t both = 0;
        std::memcpy(&both, reinterpret_cast<const std::byte*>(this) + offsetof(GuardedCall, side),
                    sizeof(both));
        return both == 0;
    }

    /// Notes the stack from the caller, or from the code that a signal interrupted, out to here.
    void noteStack(bool inSignalHandler);

    /// Gives up the plugin's frames, and returns from `graftEnterPlugin`.
    [[noreturn]] void cutShort() const;

    /// For a crash whose stack is noted. `byWildCall` means a call to where no code is.
    bool hasCrashedInEngine(bool byWildCall) const;
    /// Whether the crash was only the trap in a retired callback. The trap is then removed.
    bool passesTrapForEngine(std::uintptr_t instruction);

    /// These print why a crash is about to end the process. Safe in a handler.
    void announceCrashInHost() const;
    void announceCrashInEngine() const;
    void announceUnusableHeap() const;

    /// For the watchdog: replaces a return address, so that the return cuts the call short. The
    /// stack cannot be read beyond `slot` until the diversion is undone.
    void divert(ReturnSlot slot);
    /// A handler gives the registers of the code that it has interrupted.
    void undoDiversion(void* registers = nullptr);

    /// Starts the watchdog's count afresh for `first` and the calls around it. They have only
    /// waited for something else: a call that hung, or a backtrace.
    static void restartTimers(GuardedCall* first);

    /// Where `cutShort` jumps to. `graftEnterPlugin` sets it, and knows the offsets of these three.
    void* jumpPoint;
    /// The thread's pointer to its innermost call.
    GuardedCall** innermost;
    GuardedCall* outer;

    const PluginGuard* pluginGuard;
    const CallName* name;
    /// By the clock of the thread's ThreadWatch. Negative if there is none.
    std::atomic<double> began;
    /// The word that a diversion has replaced, and where it lay; on ARM64, where its frame ends.
    std::uintptr_t divertedFrom;
    std::uintptr_t* diverted;
    // Each entry of the host uses the next two. They are plain, so that both can be read at once,
    // and signal fences keep their order.
    Side side = Side::plugin;
    /// The watchdog has found no other way to stop it than at its next call to the host.
    bool overdue = false;
    /// A visit is under way, or has ended the call.
    std::atomic<bool> visited = false;
    std::atomic<bool> warned = false;
    /// The stack is being read. If the plugin has smashed it, that faults again.
    std::atomic<bool> unwinding = false;
    /// Whether `diverted` is set.
    std::atomic<bool> isDiverted = false;
    /// How often the watchdog has tried to stop it.
    std::atomic<std::uint16_t> visits = 0;
    Incident incident;
};

static_assert(offsetof(GuardedCall, overdue) == offsetof(GuardedCall, side) + 1);

/// An argument of a plugin's function, and such a function with up to four of them.
using CallWord = std::uintptr_t;
using AnyFunction = void (*)();

/// Makes `call` the thread's innermost, sets its jump point, and calls the function. It returns the
/// function's status, or GRAFT_ERROR_FAULT if the call is cut short.
extern "C" GraftStatus graftEnterPlugin(CallWord first, CallWord second, CallWord third,
                                        CallWord fourth, AnyFunction function,
                                        GuardedCall* call) noexcept;

struct GuardedThread {
    static constexpr std::atomic<double> noClock = -1;

    /// Sets up the stack's limits and the crash handler, if that has not been done. It gives the
    /// floating-point mode, if the system's jump does not restore that.
    std::uint64_t prepare();

    GuardedCall* innermost = nullptr;
    /// The guard of the innermost GuardScope, and the mode that a call which is cut short leaves.
    const FaultGuard* readyFor = nullptr;
    std::uint64_t floatingPointMode = 0;
    /// The lowest address of its stack, and the end of the part above it that the host needs for
    /// itself. Zero until the first call.
    std::uintptr_t stackEnd = 0;
    std::uintptr_t headroomEnd = 0;
    /// The size of the part below `stackEnd`, which a call reaches only by overflowing.
    std::size_t guardSize = 0;
    /// Null unless it is in a GuardScope under a watchdog.
    ThreadWatch* watch = nullptr;
    /// That of the watch, if there is one.
    const std::atomic<double>* clock = &noClock;
    /// While `innermost` is this, a new call is the outermost watched one. Under a watch it is null
    /// unless Runtimes are nested. With no watch it is no call's address.
    const void* outsideWatch = &noClock;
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
    return call != nullptr && !call->isInHost();
}

/// Does once what guarded calls on this thread have in common. A frame or a task opens one for all
/// of its calls, and any other call opens its own. It does nothing if the guard is off.
class GuardScope {
public:
    explicit GuardScope(const FaultGuard& guard);
    GuardScope(const GuardScope&) = delete;
    GuardScope& operator=(const GuardScope&) = delete;
    ~GuardScope();

private:
    bool isOpen_;
    bool beganWatch_ = false;
    const FaultGuard* outerGuard_ = nullptr;
    std::uint64_t outerMode_ = 0;
};

/// Reads a byte that a plugin has pointed to, unless the address is null.
[[gnu::no_sanitize_address, gnu::no_sanitize_thread]] inline void touchByte(const void* address) {
    if (address != nullptr) {
        (void)*static_cast<const volatile char*>(address);
    }
}

/// Runs `touch()` before the call moves to `next`, so that a wild pointer which it reads is the
/// plugin's fault, and not the end of the process.
template <class Touch>
[[gnu::always_inline]] inline void readAhead(GuardedCall& call, Touch touch,
                                             GuardedCall::Side next) {
    call.side = GuardedCall::Side::readingAhead;
    std::atomic_signal_fence(std::memory_order_seq_cst);
    touch();
    std::atomic_signal_fence(std::memory_order_seq_cst);
    call.side = next;
    std::atomic_signal_fence(std::memory_order_seq_cst);
}

inline void readAhead(const void* address) {
    if (isInGuardedPlugin()) {
        readAhead(
            *guardedThread.innermost, [address] { touchByte(address); }, GuardedCall::Side::plugin);
    }
}

/// While a HostSide exists, a fault on this thread is the host's or the engine's, and is passed on.
/// Each way from a plugin into the host makes one first.
///
/// The constructor is the last place where the plugin's call can be cut short. It does so if the
/// call is overdue, or if the stack would overflow in the host.
class HostSide {
public:
    HostSide() : HostSide([] {}) {}

    /// If a guarded plugin is calling, `touch()` first reads where its arguments point.
    template <class Touch>
    [[gnu::always_inline]] explicit HostSide(Touch touch) {
        GuardedThread* thread = &guardedThread;
#ifdef __GNUC__
        asm("" : "+r"(thread));  // Or g++ looks the variable up again for each use.
#endif
        GuardedCall* const call = thread->innermost;
        if (call == nullptr) {
            return;
        }
        const std::uintptr_t here = stackPointer();
        if (!call->runsAsUsual() || here < thread->headroomEnd) [[unlikely]] {
            std::atomic_signal_fence(std::memory_order_seq_cst);
            if (call->isInHost()) {
                return;
            }
            if (call->overdue || (here >= thread->stackEnd && here < thread->headroomEnd)) {
                cutShortOnEntry(*call);
            }
        }
        readAhead(*call, touch, GuardedCall::Side::host);
        entered_ = call;
    }
    HostSide(const HostSide&) = delete;
    HostSide& operator=(const HostSide&) = delete;
    [[gnu::always_inline]] ~HostSide() {
        std::atomic_signal_fence(std::memory_order_seq_cst);
        if (entered_ != nullptr) {
            entered_->side = GuardedCall::Side::plugin;
        }
        std::atomic_signal_fence(std::memory_order_seq_cst);
    }

private:
    [[gnu::always_inline]] static std::uintptr_t stackPointer() {
#if defined(__GNUC__) && defined(__aarch64__)
        std::uintptr_t here = 0;
        asm("mov %0, sp" : "=r"(here));
        return here;
#elif defined(__GNUC__)
        std::uintptr_t here = 0;
        asm("movq %%rsp, %0" : "=r"(here));
        return here;
#else
        std::uintptr_t here = 0;
        here = reinterpret_cast<std::uintptr_t>(&here);
        return here;
#endif
    }

    [[noreturn]] static void cutShortOnEntry(GuardedCall& call);

    GuardedCall* entered_ = nullptr;
};

}  // namespace graft::host
