#include "guard/guarded_call.hpp"

#include "guard/linux/crash_handler.hpp"
#include "guard/plugin_guard.hpp"
#include "guard/thread_watch.hpp"
#include "os/linux/per_thread.hpp"
#include "os/linux/signals.hpp"
#include "os/process_memory.hpp"

#include <pthread.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <unwind.h>

#include <algorithm>
#include <array>
#include <cfenv>
#include <csignal>
#include <cstring>

namespace graft::host {
namespace {

/// Lets the handlers run when the thread's own stack is full. A thread that has an alternate stack
/// keeps it. So does one that outlasts the host's library, since no other thread can take it away;
/// the next host then finds it there.
class AlternateStack {
public:
    AlternateStack() {
        stack_t current{};
        if (::sigaltstack(nullptr, &current) != 0 || (current.ss_flags & SS_DISABLE) == 0) {
            return;
        }
        void* const memory = ::mmap(nullptr, size, PROT_READ | PROT_WRITE,
                                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
        if (memory != MAP_FAILED) {
            memory_ = memory;
            const stack_t alternate{memory, 0, size};
            ::sigaltstack(&alternate, nullptr);
        }
    }
    AlternateStack(const AlternateStack&) = delete;
    AlternateStack& operator=(const AlternateStack&) = delete;
    ~AlternateStack() {
        stack_t current{};
        if (memory_ != nullptr && ::pthread_equal(thread_, ::pthread_self()) != 0 &&
            ::sigaltstack(nullptr, &current) == 0) {
            current.ss_flags = current.ss_sp == memory_ ? SS_DISABLE : current.ss_flags;
            ::sigaltstack(&current, nullptr);
            ::munmap(memory_, size);
        }
    }

private:
    static constexpr std::size_t size = std::size_t{128} << 10U;

    pthread_t thread_ = ::pthread_self();
    void* memory_ = nullptr;
};

/// The main thread's stack is mapped as it grows, which fails once memory has run out. The host
/// needs its headroom just then, to report the fault. The system's write maps it now, and unlike a
/// write of our own cannot crash.
void mapHeadroom(std::size_t stackSize) {
    const auto here = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
    const std::uintptr_t room = here - guardedThread.stackEnd;
    const std::uintptr_t headroom = headroomOf(stackSize);
    constexpr std::uintptr_t belowAnyFrame = 4096;
    if (room < stackSize && room > headroom + belowAnyFrame) {
        ::syscall(SYS_getcpu, here - headroom - belowAnyFrame, nullptr, nullptr);
    }
}

[[gnu::cold]] void prepareThread() {
    try {
        PerThread<AlternateStack>::mine();
    } catch (const std::bad_alloc&) {
        // As when the stack cannot be mapped, only an overflow goes uncaught.
    }
    void* end = nullptr;
    std::size_t size = 0;
    pthread_attr_t attributes;
    if (::pthread_getattr_np(::pthread_self(), &attributes) == 0) {
        ::pthread_attr_getstack(&attributes, &end, &size);
        ::pthread_attr_getguardsize(&attributes, &guardedThread.guardSize);
        ::pthread_attr_destroy(&attributes);
    }
    guardedThread.stackEnd = reinterpret_cast<std::uintptr_t>(end);
    guardedThread.headroomEnd = guardedThread.stackEnd + headroomOf(size);
    mapHeadroom(size);
    markThreadForCrashHandler();
}

struct StackWalk {
    Incident* frames;
    /// Null unless the walk is for a visit.
    ReturnSlot* returnSlots;
    /// The frames so far are the signal handler's.
    bool skipping;
    /// For a visit: the handler's context, and the stack pointer of the frame before.
    void* registers = nullptr;
    std::uintptr_t calleeStack = 0;
    /// How many calls lie inside the one whose frames are wanted.
    unsigned innerCalls = 0;
    /// How many frames it has come to, from the interrupted one on.
    unsigned depth = 0;
    bool metLanding = false;
};

/// Whether the frame, `depth` calls from the innermost, may be about to land an exception in its
/// handler. The unwinder then copies the handler's registers over its own saved ones, so its
/// callers cannot be found. It does that at most two calls deep.
bool mayBeLanding(_Unwind_Context* frame, unsigned depth) {
    const auto isIn = [&](auto* function) {
        return _Unwind_GetRegionStart(frame) == reinterpret_cast<std::uintptr_t>(function);
    };
    return depth <= 2 && (isIn(&_Unwind_RaiseException) || isIn(&_Unwind_Resume) ||
                          isIn(&_Unwind_Resume_or_Rethrow) || isIn(&_Unwind_ForcedUnwind));
}

#ifdef __aarch64__

ReturnSlot returnSlotOf(_Unwind_Context* frame, const StackWalk& walk) {
    const bool followsInterrupted = walk.depth == 2;
    return {_Unwind_GetIP(frame),
            followsInterrupted ? stackPointerOf(walk.registers) : walk.calleeStack,
            _Unwind_GetCFA(frame), followsInterrupted ? walk.registers : nullptr};
}

/// The linker's stubs, such as those for calls into other libraries, have no unwind information. So
/// a stack seems to end there. Each stub is a few instructions, and ends with `br x16` or `br x17`.
bool isInBareStub(std::uintptr_t instruction) {
    std::array<std::uint32_t, 6> next{};
    readMemory(instruction, std::as_writable_bytes(std::span(next)));
    return std::ranges::any_of(next,
                               [](std::uint32_t each) { return (each | 0x20U) == 0xd61f0220U; }) &&
           _Unwind_FindEnclosingFunction(pointerTo(instruction + 1)) == nullptr;
}

#else

/// A call leaves its return address just below the caller's part of the stack.
[[gnu::no_sanitize_address]] ReturnSlot returnSlotOf(_Unwind_Context* frame,
                                                     const StackWalk& /*walk*/) {
    std::uintptr_t* const slot = pointerTo<std::uintptr_t>(_Unwind_GetCFA(frame)) - 1;
    return *slot == _Unwind_GetIP(frame) ? slot : nullptr;
}

#endif

_Unwind_Reason_Code visitFrame(_Unwind_Context* frame, void* argument) {
    auto& walk = *static_cast<StackWalk*>(argument);
    int interrupted = 0;
    const std::uintptr_t next = _Unwind_GetIPInfo(frame, &interrupted);
    walk.skipping = walk.skipping && interrupted == 0;
    if (walk.skipping) {
        return _URC_NO_REASON;
    }
    walk.metLanding = walk.returnSlots != nullptr && mayBeLanding(frame, walk.depth++);
    if (walk.metLanding) {
        return _URC_END_OF_STACK;
    }
    const bool isEntry =
        _Unwind_GetRegionStart(frame) == reinterpret_cast<std::uintptr_t>(&graftEnterPlugin);
    if (walk.innerCalls != 0) {
        walk.innerCalls -= isEntry ? 1 : 0;
        walk.calleeStack = _Unwind_GetCFA(frame);
        return _URC_NO_REASON;
    }
    // A return address may belong to the line after the call.
    if (isEntry || next == 0 || !walk.frames->addFrame(next - (interrupted != 0 ? 0 : 1))) {
        return _URC_END_OF_STACK;
    }
    if (walk.returnSlots != nullptr && interrupted == 0) {
        walk.returnSlots[walk.frames->stack().size() - 1] = returnSlotOf(frame, walk);
    }
    walk.calleeStack = _Unwind_GetCFA(frame);
    return _URC_NO_REASON;
}

bool walkStack(GuardedCall& innermost, StackWalk walk) {
    innermost.unwinding = true;
    _Unwind_Backtrace(visitFrame, &walk);
    innermost.unwinding = false;
    return !walk.metLanding;
}

}  // namespace

std::uint64_t GuardedThread::prepare() {
    if (headroomEnd == 0) {
        prepareThread();
    }
    femode_t mode{};
    ::fegetmode(&mode);
    std::uint64_t bits = 0;
    static_assert(sizeof(mode) <= sizeof(bits));
    std::memcpy(&bits, &mode, sizeof(mode));
    return bits;
}

void GuardedCall::noteStack(bool inSignalHandler) {
    undoDiversion();
    walkStack(*this, {&incident, nullptr, inSignalHandler});
}

bool WatchedThread::readStack(GuardedCall& innermost, const GuardedCall& call, void* registers,
                              VisitedStack& stack) {
#ifdef __aarch64__
    if (isInBareStub(instructionOf(registers))) {
        return false;
    }
#endif
    StackWalk walk{&stack.frames, stack.returnSlots.data(), true, registers};
    for (GuardedCall* inner = &innermost; inner != &call; inner = inner->outer) {
        inner->undoDiversion(registers);
        ++walk.innerCalls;
    }
    return walkStack(innermost, walk);
}

}  // namespace graft::host
