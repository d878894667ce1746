#include "platform/windows/crash_handler.hpp"

#include "platform/sentry.hpp"
#include "platform/windows/interruption.hpp"

#include <algorithm>
#include <array>

namespace graft::host {
namespace {

constexpr DWORD heapCorruption = 0xC0000374;
constexpr DWORD trapFlag = 0x100;

std::optional<Fault::Kind> kindOf(DWORD code) {
    switch (code) {
        case EXCEPTION_ACCESS_VIOLATION:
        case EXCEPTION_IN_PAGE_ERROR:
        case EXCEPTION_DATATYPE_MISALIGNMENT:
            return Fault::Kind::badAccess;
        case EXCEPTION_INT_DIVIDE_BY_ZERO:
        case EXCEPTION_INT_OVERFLOW:
        case EXCEPTION_FLT_DIVIDE_BY_ZERO:
        case EXCEPTION_FLT_INVALID_OPERATION:
        case EXCEPTION_FLT_OVERFLOW:
            return Fault::Kind::arithmetic;
        case EXCEPTION_ILLEGAL_INSTRUCTION:
        case EXCEPTION_PRIV_INSTRUCTION:
        case EXCEPTION_BREAKPOINT:
            return Fault::Kind::illegalInstruction;
        case EXCEPTION_STACK_OVERFLOW:
            return Fault::Kind::stackOverflow;
        case heapCorruption:
            return Fault::Kind::abort;
        default:
            return std::nullopt;
    }
}

/// Where each of the heap's functions begins.
const std::array<std::uintptr_t, 3>& allocatorEntries() {
    const auto entry = [](const char* name) {
        return reinterpret_cast<std::uintptr_t>(functionOf<void()>(L"ntdll.dll", name));
    };
    static const std::array entries{entry("RtlAllocateHeap"), entry("RtlFreeHeap"),
                                    entry("RtlReAllocateHeap")};
    return entries;
}

/// It may hold the heap's lock, so that the next allocation on another thread would hang.
bool isInHeapFunction(const Incident& incident) {
    return std::ranges::any_of(incident.stack(), [](std::uintptr_t address) {
        DWORD64 image = 0;
        const RUNTIME_FUNCTION* function = ::RtlLookupFunctionEntry(address, &image, nullptr);
        return function != nullptr &&
               std::ranges::count(allocatorEntries(), image + function->BeginAddress) != 0;
    });
}

/// Not zero while an overflow is being stepped out of a library.
constinit thread_local unsigned stepsLeft = 0;

/// A stack often overflows inside a library, such as in malloc with the heap locked. So the thread
/// goes on into its reserve, an instruction at a time, until it is back in a plugin's own code.
bool takeAnotherStep(const GuardedCall& call, CONTEXT& registers) {
    const bool goesOn = --stepsLeft != 0 && call.sentry->hasOwnCode() &&
                        registers.Rsp > guardedThread.stackEnd - guardedThread.guardSize / 2 &&
                        call.sentry->guard().sentryAt(registers.Rip) == nullptr;
    registers.EFlags |= goesOn ? trapFlag : 0;
    return goesOn;
}

LONG onCrash(GuardedCall& call, Fault::Kind kind, const EXCEPTION_RECORD& record,
             CONTEXT& registers) {
    stepsLeft = 0;
    if (!call.unwinding) {
        call.incident->begin(kind,
                             kind == Fault::Kind::badAccess ? record.ExceptionInformation[1] : 0);
        noteStackFrom(registers, call);
        if (record.ExceptionCode == heapCorruption || isInHeapFunction(*call.incident)) {
            call.announceLostHeap();
            return EXCEPTION_CONTINUE_SEARCH;
        }
    }
    steerOut(registers, call);
    return EXCEPTION_CONTINUE_EXECUTION;
}

}  // namespace

void prepareCrashHandler() {
    allocatorEntries();
}

LONG WINAPI onException(EXCEPTION_POINTERS* exception) {
    constexpr unsigned mostSteps = 100'000;
    const DWORD code = exception->ExceptionRecord->ExceptionCode;
    const bool isThrow = code == gccThrow || code == msvcThrow;
    // Any other is passed on before this touches the thread's variables, which MinGW allocates.
    if (!kindOf(code) && !isThrow && code != EXCEPTION_SINGLE_STEP) {
        return EXCEPTION_CONTINUE_SEARCH;
    }
    GuardedCall* const call = guardedThread.innermost;
    CONTEXT& registers = *exception->ContextRecord;
    if (call == nullptr || call->inHost) {
        if (call != nullptr && kindOf(code)) {
            call->announceCrashInHost();
        }
        return EXCEPTION_CONTINUE_SEARCH;
    }
    if (isThrow) {  // It is seen before any handler is looked for, with its stack still standing.
        call->incident->begin(Fault::Kind::exception);
        noteStackFrom(registers, *call);
        return EXCEPTION_CONTINUE_SEARCH;
    }
    if (code == EXCEPTION_SINGLE_STEP && stepsLeft == 0) {
        return EXCEPTION_CONTINUE_SEARCH;
    }
    stepsLeft = code == EXCEPTION_STACK_OVERFLOW ? mostSteps : stepsLeft;
    const Fault::Kind kind = kindOf(code).value_or(Fault::Kind::stackOverflow);
    return kind == Fault::Kind::stackOverflow && takeAnotherStep(*call, registers)
               ? EXCEPTION_CONTINUE_EXECUTION
               : onCrash(*call, kind, *exception->ExceptionRecord, registers);
}

void onAbort() {
    GuardedCall* const call = guardedThread.innermost;
    if (call != nullptr && call->inHost) {
        call->announceCrashInHost();
    } else if (call != nullptr) {
        call->incident->begin(Fault::Kind::abort);
        call->noteStack(true);
        call->cutShort();
    }
}

}  // namespace graft::host
