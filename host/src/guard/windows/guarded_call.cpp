#include "guard/guarded_call.hpp"

#include "guard/plugin_guard.hpp"
#include "guard/thread_watch.hpp"
#include "guard/windows/interruption.hpp"

#include <malloc.h>

#include <csetjmp>

namespace graft::host {
namespace {

[[gnu::cold]] void prepareThread() {
    // A handler runs on the stack that has overflowed, so this much is kept back for it.
    ULONG reserve = 64U << 10U;
    ::SetThreadStackGuarantee(&reserve);
    reserve = 0;
    ::SetThreadStackGuarantee(&reserve);  // Gives what it is now.
    constexpr std::size_t guardPages = std::size_t{16} << 10U;
    ULONG_PTR low = 0;
    ULONG_PTR high = 0;
    ::GetCurrentThreadStackLimits(&low, &high);
    // A stack that is all committed, as under Wine, has its guard page below the reserve. For any
    // other this fails, and Windows moves the page there in time.
    DWORD before = 0;
    ::VirtualProtect(pointerTo(low + reserve), 1, PAGE_READWRITE | PAGE_GUARD, &before);
    guardedThread.guardSize = reserve;
    guardedThread.stackEnd = low + guardPages + reserve;
    guardedThread.headroomEnd = guardedThread.stackEnd + headroomOf(high - low);
}

_JUMP_BUFFER& jumpBufferOf(const GuardedCall& call) {
    return *static_cast<_JUMP_BUFFER*>(call.jumpPoint);
}

#ifdef __GNUC__  // g++ 12 takes the thread's segment for a null pointer.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Warray-bounds"
#endif
/// Wine chains frames here while it unwinds, so a jump out of `std::terminate` would leave it
/// dangling. Windows itself does not use the chain.
auto& handlerChain() {
    return reinterpret_cast<NT_TIB*>(::NtCurrentTeb())->ExceptionList;
}
#ifdef __GNUC__
#pragma GCC diagnostic pop
#endif

/// It takes no argument, since the return from a system call does not restore every register.
[[noreturn]] void cutInnermostShort() {
    guardedThread.innermost->cutShort();
}

/// Makes the registers those of the caller.
void unwindOneFrame(CONTEXT& registers) {
    DWORD64 image = 0;
    if (RUNTIME_FUNCTION* function = ::RtlLookupFunctionEntry(registers.Rip, &image, nullptr)) {
        void* data = nullptr;
        DWORD64 frame = 0;
        ::RtlVirtualUnwind(UNW_FLAG_NHANDLER, image, registers.Rip, function, &registers, &data,
                           &frame, nullptr);
        return;
    }
    // A function that has no frame, or a call to where no code is.
    registers.Rip = *pointerTo<const DWORD64>(registers.Rsp);
    registers.Rsp += sizeof(DWORD64);
}

/// Adds the frames of `call` from the stack pointer `lowest` on. `returnSlots` may be null.
void walkStack(CONTEXT registers, const GuardedCall& call, DWORD64 lowest, Incident& frames,
               std::uintptr_t** returnSlots) {
    // A return address may belong to the line after the call.
    for (DWORD64 back = 0, below = 0;
         below < registers.Rsp && registers.Rsp < jumpBufferOf(call).Rsp; back = 1) {
        if (registers.Rsp >= lowest && !frames.addFrame(registers.Rip - back)) {
            break;
        }
        std::uintptr_t* const slot = pointerTo<std::uintptr_t>(registers.Rsp) - 1;
        if (returnSlots != nullptr && back != 0 && registers.Rsp >= lowest &&
            *slot == registers.Rip) {
            returnSlots[frames.stack().size() - 1] = slot;
        }
        below = registers.Rsp;
        unwindOneFrame(registers);
    }
}

}  // namespace

std::uint64_t GuardedThread::prepare() {
    if (headroomEnd == 0) {
        prepareThread();
    }
    return 0;
}

// NOLINTBEGIN(clang-analyzer-core.StackAddressEscape): only a call in progress is jumped to
[[gnu::noinline]] GraftStatus graftEnterPlugin(CallWord first, CallWord second, CallWord third,
                                               CallWord fourth, AnyFunction function,
                                               GuardedCall* call) noexcept {
    std::jmp_buf jumpBuffer;
    call->jumpPoint = &jumpBuffer;
    auto* const volatile outerHandlers = handlerChain();
    if (setjmp(jumpBuffer) != 0) {
        handlerChain() = outerHandlers;
        *call->innermost = call->outer;
        if (call->incident.kind() == Fault::Kind::stackOverflow) {
            (void)::_resetstkoflw();  // Or the next overflow would end the process.
        }
        return GRAFT_ERROR_FAULT;
    }
    // Otherwise the jump would run the destructors of the call that crashed.
    jumpBufferOf(*call).Frame = 0;
    std::atomic_signal_fence(std::memory_order_seq_cst);
    *call->innermost = call;
    std::atomic_signal_fence(std::memory_order_seq_cst);
    const GraftStatus status =
        reinterpret_cast<GraftStatus (*)(CallWord, CallWord, CallWord, CallWord)>(function)(
            first, second, third, fourth);
    *call->innermost = call->outer;
    return status;
}
// NOLINTEND(clang-analyzer-core.StackAddressEscape)

void GuardedCall::noteStack(bool /*inSignalHandler*/) {
    CONTEXT registers;
    ::RtlCaptureContext(&registers);
    noteStackFrom(registers, *this);
}

void GuardedCall::cutShort() const {
    restartTimers(incident.kind() == Fault::Kind::timeout ? outer : nullptr);
    std::longjmp(*static_cast<std::jmp_buf*>(jumpPoint), 1);
}

void noteStackFrom(CONTEXT registers, GuardedCall& call) {
    call.unwinding = true;
    call.undoDiversion();
    walkStack(registers, call, 0, call.incident, nullptr);
    call.unwinding = false;
}

bool WatchedThread::readStack(GuardedCall& innermost, const GuardedCall& call, void* registers,
                              VisitedStack& stack) {
    DWORD64 lowest = 0;
    for (GuardedCall* inner = &innermost; inner != &call; inner = inner->outer) {
        inner->undoDiversion();
        lowest = jumpBufferOf(*inner).Rsp;
    }
    walkStack(*static_cast<const CONTEXT*>(registers), call, lowest, stack.frames,
              stack.returnSlots.data());
    // The system would lose its way at a diverted return.
    if (isUnwindingException(stack.frames.stack())) {
        stack.returnSlots = {};
    }
    return true;
}

void redirectToCutShort(CONTEXT& registers, GuardedCall& call) {
    constexpr DWORD trapAndDirectionFlags = 0x500;
    constexpr DWORD64 roomOfACall = 40;  // A return address, and a home for four arguments.
    registers.Rsp = (jumpBufferOf(call).Rsp & ~DWORD64{15}) - roomOfACall;
    registers.Rip = reinterpret_cast<DWORD64>(&cutInnermostShort);
    registers.EFlags &= ~trapAndDirectionFlags;
    call.visited = true;
}

}  // namespace graft::host
