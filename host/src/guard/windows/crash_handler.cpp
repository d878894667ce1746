#include "guard/plugin_guard.hpp"
#include "guard/retired_code.hpp"
#include "guard/traps.hpp"
#include "guard/windows/interruption.hpp"
#include "os/unloading.hpp"
#include "os/windows/signal_relay.hpp"

#include <algorithm>
#include <array>
#include <csignal>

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

/// Where the functions begin that must not be disturbed.
struct SystemFunctions {
    std::array<std::uintptr_t, 3> heap{addressInNtdll("RtlAllocateHeap"),
                                       addressInNtdll("RtlFreeHeap"),
                                       addressInNtdll("RtlReAllocateHeap")};
    std::array<std::uintptr_t, 2> loader{addressInNtdll("LdrLoadDll"),
                                         addressInNtdll("LdrUnloadDll")};
    std::array<std::uintptr_t, 2> unwinder{
        reinterpret_cast<std::uintptr_t>(functionOf<void()>(L"kernelbase.dll", "RaiseException")),
        addressInNtdll("RtlUnwindEx")};
};

const SystemFunctions& systemFunctions() {
    static const SystemFunctions functions;
    return functions;
}

bool passesThrough(std::span<const std::uintptr_t> stack, std::span<const std::uintptr_t> entries) {
    return std::ranges::any_of(stack, [&](std::uintptr_t address) {
        DWORD64 image = 0;
        const RUNTIME_FUNCTION* function = ::RtlLookupFunctionEntry(address, &image, nullptr);
        return function != nullptr &&
               std::ranges::count(entries, image + function->BeginAddress) != 0;
    });
}

/// A crash reporter may take long, and end with `abort`. Neither is the plugin's fault.
void leaveToEngine(GuardedCall& call) {
    call.announceCrashInEngine();
    call.side = GuardedCall::Side::host;
}

/// The stack of an `abort` begins with the handler's own frames, which would count as the engine's.
/// If no library's frame follows those, the program has the C runtime to itself.
bool isAbortOfEngine(const GuardedCall& call) {
    const FaultGuard& guard = call.pluginGuard->guard();
    const std::span<const std::uintptr_t> stack = call.incident.stack();
    const auto caller = std::ranges::find_if_not(
        stack, [&](std::uintptr_t instruction) { return guard.isEngineCode(instruction); });
    const bool isDirect = caller != stack.end() && guard.pluginAt(*caller) != nullptr;
    return isDirect || call.pluginGuard->isInEngine({caller, stack.end()});
}

/// Not zero while an overflow is being stepped out of a library.
constinit thread_local unsigned stepsLeft = 0;

/// A stack often overflows inside a library, such as in malloc with the heap locked. So the thread
/// goes on into its reserve, an instruction at a time, until it is back in a plugin's own code.
bool takeAnotherStep(const GuardedCall& call, CONTEXT& registers) {
    const bool continues = --stepsLeft != 0 && call.pluginGuard->hasOwnCode() &&
                           registers.Rsp > guardedThread.stackEnd - guardedThread.guardSize / 2 &&
                           call.pluginGuard->guard().pluginAt(registers.Rip) == nullptr;
    registers.EFlags |= continues ? trapFlag : 0;
    return continues;
}

std::uintptr_t addressOf(const EXCEPTION_RECORD& record) {
    return kindOf(record.ExceptionCode) == Fault::Kind::badAccess ? record.ExceptionInformation[1]
                                                                  : 0;
}

bool passesTrap(const CONTEXT& registers) {
    return isCallbackTrap(registers.Rip) &&
           passesCallbackTrap(registers.Rip, *pointerTo<std::uintptr_t>(registers.Rsp),
                              isInGuardedPlugin());
}

LONG onCrash(GuardedCall& call, Fault::Kind kind, const EXCEPTION_RECORD& record,
             CONTEXT& registers) {
    stepsLeft = 0;
    const std::uintptr_t address = addressOf(record);
    const bool isDiverted =
        call.incident.kind() == Fault::Kind::timeout && registers.Rip == divertedReturn;
    if (!call.unwinding && !isDiverted) {
        call.visited = true;
        call.incident.begin(kind, address);
        noteStackFrom(registers, call);
        if (record.ExceptionCode == heapCorruption ||
            passesThrough(call.incident.stack(), systemFunctions().heap)) {
            call.announceUnusableHeap();
            return EXCEPTION_CONTINUE_SEARCH;
        }
        if (call.hasCrashedInEngine(address == registers.Rip)) {
            if (call.passesTrapForEngine(registers.Rip)) {
                call.visited = false;
                return EXCEPTION_CONTINUE_EXECUTION;
            }
            leaveToEngine(call);
            announceIfRetired(address);
            return EXCEPTION_CONTINUE_SEARCH;
        }
    }
    redirectToCutShort(registers, call);
    return EXCEPTION_CONTINUE_EXECUTION;
}

/// Cuts short the guarded call that crashed, and passes on any other exception.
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
    if (passesTrap(registers)) {
        return EXCEPTION_CONTINUE_EXECUTION;
    }
    if (call == nullptr || call->isInHost()) {
        announceIfRetired(addressOf(*exception->ExceptionRecord));
        if (call != nullptr && kindOf(code)) {
            call->announceCrashInHost();
        }
        return EXCEPTION_CONTINUE_SEARCH;
    }
    if (isThrow) {  // It is seen before any handler is looked for, with its stack still standing.
        call->unwinding = true;  // Or the watchdog might divert a return in between.
        call->incident.begin(Fault::Kind::exception);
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

/// The process's handlers, which all Runtimes share.
struct Handlers {
    SRWLOCK lock{};
    unsigned claims = 0;
    void* vectored = nullptr;
    SignalRelay relay;
    /// Ours as it is installed, and the one before it.
    SignalRelay::Handler abort = nullptr;
    SignalRelay::Handler previousAbort = nullptr;
};

constinit Handlers handlers;

/// It returns only if no plugin called `abort`.
void onAbortSignal(int signal) {
    (void)std::signal(SIGABRT, handlers.abort);  // The C runtime has reset the handler.
    GuardedCall* const call = guardedThread.innermost;
    if (call != nullptr && call->isInHost()) {
        call->announceCrashInHost();
    } else if (call != nullptr) {
        call->visited = true;
        call->incident.begin(Fault::Kind::abort);
        call->noteStack(true);
        isAbortOfEngine(*call) ? leaveToEngine(*call) : call->cutShort();
    }
    if (handlers.previousAbort != SIG_DFL && handlers.previousAbort != SIG_IGN) {
        handlers.previousAbort(signal);
    }
}

}  // namespace

struct Traps::State {};

Traps::Traps(bool /*forWatchdog*/) {
    systemFunctions();  // This must not be left to the first crash.
    ::AcquireSRWLockExclusive(&handlers.lock);
    if (handlers.claims++ == 0) {
        handlers.vectored = ::AddVectoredExceptionHandler(TRUE, onException);
        handlers.abort = isHostInLibrary() ? handlers.relay.open(onAbortSignal) : onAbortSignal;
        handlers.previousAbort = std::signal(SIGABRT, handlers.abort);
    }
    ::ReleaseSRWLockExclusive(&handlers.lock);
}

Traps::~Traps() {
    ::AcquireSRWLockExclusive(&handlers.lock);
    if (--handlers.claims == 0) {
        ::RemoveVectoredExceptionHandler(handlers.vectored);
        // A handler that was installed after the host's stays.
        if (const auto current = std::signal(SIGABRT, handlers.previousAbort);
            current != handlers.abort) {
            (void)std::signal(SIGABRT, current);
            handlers.relay.abandon(handlers.previousAbort);
        }
        handlers.relay.close();
    }
    ::ReleaseSRWLockExclusive(&handlers.lock);
}

bool isUnwindingException(std::span<const std::uintptr_t> stack) {
    return passesThrough(stack, systemFunctions().unwinder);
}

bool holdsSystemLock(std::span<const std::uintptr_t> stack) {
    return passesThrough(stack, systemFunctions().heap) ||
           passesThrough(stack, systemFunctions().loader);
}

}  // namespace graft::host
