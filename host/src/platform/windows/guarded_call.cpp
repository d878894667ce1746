#include "platform/guarded_call.hpp"

#include "platform/sentry.hpp"
#include "platform/windows/interruption.hpp"
#include "platform/windows/watchdog.hpp"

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
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the limits come as numbers
    ::VirtualProtect(reinterpret_cast<void*>(low + reserve), 1, PAGE_READWRITE | PAGE_GUARD,
                     &before);
    guardedThread.guardSize = reserve;
    guardedThread.stackEnd = low + guardPages + reserve;
    guardedThread.headroom = headroomOf(high - low);
}

_JUMP_BUFFER& landingOf(const GuardedCall& call) {
    return *static_cast<_JUMP_BUFFER*>(call.landing);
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

[[noreturn]] void land(const GuardedCall* call) {
    call->cutShort();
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
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it is a register
    registers.Rip = *reinterpret_cast<const DWORD64*>(registers.Rsp);
    registers.Rsp += sizeof(DWORD64);
}

}  // namespace

bool GuardedCall::run(const Sentry& sentry, Incident& incident, void (*function)(void*),
                      void* argument) {
    GuardedThread& thread = guardedThread;
    if (thread.headroom == 0) {
        prepareThread();
    }
    const Watchdog::Ward ward(sentry.guard(), thread);
    std::jmp_buf landing;
    GuardedCall call{thread.innermost, &sentry, &incident, &landing};
    auto* const volatile handlers = handlerChain();
    if (setjmp(landing) != 0) {
        handlerChain() = handlers;
        guardedThread.innermost = call.outer;
        if (incident.kind() == Fault::Kind::stackOverflow) {
            (void)::_resetstkoflw();  // Or the next overflow would end the process.
        }
        return false;
    }
    landingOf(call).Frame = 0;  // Or the jump would run the destructors of the call that crashed.
    std::atomic_signal_fence(std::memory_order_seq_cst);
    thread.innermost = &call;
    std::atomic_signal_fence(std::memory_order_seq_cst);
    function(argument);
    thread.innermost = call.outer;
    return true;
}

void GuardedCall::noteStack(bool /*inSignalHandler*/) {
    CONTEXT registers;
    ::RtlCaptureContext(&registers);
    noteStackFrom(registers, *this);
}

void GuardedCall::cutShort() const {
    forgive(overdue ? outer : nullptr);
    std::longjmp(*static_cast<std::jmp_buf*>(landing), 1);
}

void noteStackFrom(CONTEXT registers, GuardedCall& call) {
    call.unwinding = true;
    // A return address may belong to the line after the call.
    for (DWORD64 back = 0, below = 0; below < registers.Rsp && registers.Rsp < landingOf(call).Rsp;
         back = 1) {
        if (!call.incident->addFrame(registers.Rip - back)) {
            break;
        }
        below = registers.Rsp;
        unwindOneFrame(registers);
    }
    call.unwinding = false;
}

void steerOut(CONTEXT& registers, const GuardedCall& call) {
    constexpr DWORD trapAndDirectionFlags = 0x500;
    constexpr DWORD64 roomOfACall = 40;  // A return address, and a home for four arguments.
    registers.Rsp = (landingOf(call).Rsp & ~DWORD64{15}) - roomOfACall;
    registers.Rip = reinterpret_cast<DWORD64>(&land);
    registers.Rcx = reinterpret_cast<DWORD64>(&call);
    registers.EFlags &= ~trapAndDirectionFlags;
}

}  // namespace graft::host
