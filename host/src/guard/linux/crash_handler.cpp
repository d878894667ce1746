#include "guard/linux/crash_handler.hpp"

#include "guard/guarded_call.hpp"
#include "guard/linux/stack_extension.hpp"
#include "guard/linux/watched_thread.hpp"
#include "guard/plugin_guard.hpp"
#include "guard/retired_code.hpp"
#include "guard/traps.hpp"
#include "os/process_memory.hpp"
#include "os/unloading.hpp"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <link.h>
#include <pthread.h>
#include <unistd.h>
#include <unwind.h>

#include <algorithm>
#include <array>
#include <list>
#include <utility>

namespace graft::host {
namespace {

/// Where glibc leaves the message of an abort for crash reporters: a size, and then the text.
std::atomic<char**> abortMessage = nullptr;

/// It clears the message, so that a later abort without a message does not repeat it.
std::string_view takeAbortMessage() {
    char** const place = abortMessage;
    if (place == nullptr || *place == nullptr) {
        return {};
    }
    std::string_view message(*place + sizeof(unsigned));
    *place = nullptr;
    message.remove_suffix(message.ends_with('\n') ? 1 : 0);
    return message;
}

template <std::size_t count>
std::array<AddressRange, count> findInCLibrary(const std::array<const char*, count>& names) {
    void* const library = ::dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD);
    std::array<AddressRange, count> code{};
    for (std::size_t i = 0; library != nullptr && i < names.size(); ++i) {
        void* const function = ::dlsym(library, names[i]);
        Dl_info info{};
        void* symbol = nullptr;
        if (::dladdr1(function, &info, &symbol, RTLD_DL_SYMENT) != 0 && symbol != nullptr) {
            const auto begin = reinterpret_cast<std::uintptr_t>(function);
            code[i] = {begin, begin + static_cast<const Elf64_Sym*>(symbol)->st_size};
        }
    }
    return code;
}

/// What the handler cannot find out for itself.
struct CrashFacts {
    CrashFacts();

    /// It may hold the heap's lock, so that the next allocation would hang.
    std::array<AddressRange, 7> allocator = findInCLibrary(std::array{
        "malloc", "free", "calloc", "realloc", "memalign", "aligned_alloc", "posix_memalign"});
    std::array<AddressRange, 2> assertions =
        findInCLibrary(std::array{"__assert_fail", "__assert_perror_fail"});
    std::array<AddressRange, 3> loader = findInCLibrary(std::array{"dlopen", "dlclose", "dlsym"});
    std::array<AddressRange, 1> imageSearch = findInCLibrary(std::array{"dl_iterate_phdr"});
    /// Set for the threads that have made a guarded call. If the host is in a library, a thread's
    /// first use of a thread-local variable allocates, which a handler must not.
    pthread_key_t threadMark{};
};

const CrashFacts& crashFacts() {
    static const CrashFacts facts;
    return facts;
}

CrashFacts::CrashFacts() {
    if (::pthread_key_create(&threadMark, nullptr) == 0) {
        atUnload([] { ::pthread_key_delete(crashFacts().threadMark); });
    }
}

bool passesThrough(std::span<const std::uintptr_t> stack, std::span<const AddressRange> functions) {
    return std::ranges::any_of(stack, [&](std::uintptr_t address) {
        return std::ranges::any_of(functions,
                                   [&](AddressRange code) { return code.holds(address); });
    });
}

/// All of glibc's own aborts, but for assertions and overrun checks, are the allocator's. The
/// message of an assertion is in the user's language.
bool isHeapUnusable(const Incident& incident, std::string_view message) {
    return passesThrough(incident.stack(), crashFacts().allocator) ||
           (!message.empty() && !message.starts_with("***") &&
            !passesThrough(incident.stack(), crashFacts().assertions));
}

Fault::Kind kindOf(int signal, const void* context) {
    constexpr std::uintptr_t near = std::uintptr_t{16} << 10U;
    constexpr std::uintptr_t largestFrame = std::uintptr_t{64} << 20U;
    switch (signal) {
        case SIGFPE:
            return Fault::Kind::arithmetic;
        case SIGILL:
        case SIGTRAP:
            return Fault::Kind::illegalInstruction;
        case SIGABRT:
            return Fault::Kind::abort;
        default:
            return guardedThread.stackEnd + near - stackPointerOf(context) < largestFrame
                       ? Fault::Kind::stackOverflow
                       : Fault::Kind::badAccess;
    }
}

std::uintptr_t addressOf(const siginfo_t* info) {
    return info->si_code > 0 ? reinterpret_cast<std::uintptr_t>(info->si_addr) : 0;
}

/// Returns whether it was a call to where no code is.
bool describe(GuardedCall& call, Fault::Kind kind, const siginfo_t* info, void* context) {
    call.incident.begin(kind, addressOf(info));
    call.undoDiversion(context);
    // A crash reporter may yet get the registers.
    mcontext_t& registers = static_cast<ucontext_t*>(context)->uc_mcontext;
    const mcontext_t original = registers;
    // On ARM64 an instruction's address must be a multiple of four.
    const bool isUnaligned = info->si_signo == SIGBUS && info->si_code == BUS_ADRALN;
    const bool isWildCall = (info->si_signo == SIGSEGV || isUnaligned) && info->si_code > 0 &&
                            addressOf(info) == instructionOf(context);
    if (isWildCall) {
        call.unwinding = true;
        undoCall(context);
    }
    call.noteStack(true);
    registers = original;
    return isWildCall;
}

/// For a crash that the guard has brought about itself.
void cutShortIfDecided(GuardedCall& call, std::uintptr_t address) {
    if (call.unwinding && !call.incident.isCrash()) {
        call.incident.begin(Fault::Kind::badAccess, address);
    }
    // An exception that is thrown towards a diverted return reads from that address too.
    if (call.unwinding ||
        (call.incident.kind() == Fault::Kind::timeout && divertedReturns.holds(address))) {
        call.visited = true;
        call.cutShort();
    }
}

/// For a crash in a call that has not called back into the host. If it returns, it gives whether
/// the crash is to be passed on.
bool onCrashInCall(GuardedCall& call, Fault::Kind kind, siginfo_t* info, void* context) {
    const bool isWildCall = describe(call, kind, info, context);
    if (!passesThrough(call.incident.stack(), crashFacts().allocator) &&
        call.hasCrashedInEngine(isWildCall)) {
        if (call.passesTrapForEngine(instructionOf(context))) {
            return false;
        }
        call.announceCrashInEngine();
        announceIfRetired(addressOf(info));
        return true;
    }
    const std::string_view message = info->si_signo == SIGABRT ? takeAbortMessage() : "";
    call.incident.setMessage(message);
    if (!isHeapUnusable(call.incident, message)) {
        call.cutShort();
    }
    call.announceUnusableHeap();
    return true;
}

void onCrashOfCallingThread(int signal, siginfo_t* info, void* context) {
    GuardedCall* const call = guardedThread.innermost;
    const bool isStep = isStepOfStackExtension(signal, info);
    if (isStep && (continueStackExtension(context) || call == nullptr || call->isInHost())) {
        return;
    }
    if (isStep) {
        // A crash reporter must get the overflow. The step's signal is the guard's own.
        info = &overflowOfStackExtension();
        signal = info->si_signo;
    }
    const bool wasExtended = endStackExtension(context) || isStep;
    const bool fromThisThread =
        info->si_code > 0 || (info->si_code == SI_TKILL && info->si_pid == ::getpid());
    if (call == nullptr || !fromThisThread || call->isInHost()) {
        if (call != nullptr && fromThisThread) {
            call->announceCrashInHost();
        }
        passOn(signal, info, context);
        return;
    }
    cutShortIfDecided(*call, addressOf(info));
    const Fault::Kind kind = isStep ? Fault::Kind::stackOverflow : kindOf(signal, context);
    if (kind == Fault::Kind::stackOverflow && !wasExtended && call->pluginGuard->hasOwnCode() &&
        call->pluginGuard->guard().pluginAt(instructionOf(context)) == nullptr &&
        beginStackExtension(*call, *info, context)) {
        return;
    }
    call->visited = true;
    if (onCrashInCall(*call, kind, info, context)) {
        // A crash reporter may take long, and end with `abort`. Neither is the plugin's fault.
        const GuardedCall::Side side = std::exchange(call->side, GuardedCall::Side::host);
        passOn(signal, info, context);
        call->side = side;
    }
    call->visited = false;
}

/// Cuts short the guarded call that crashed, and passes on any other signal.
void onCrashSignal(int signal, siginfo_t* info, void* context) {
    const bool hasMadeCalls = ::pthread_getspecific(crashFacts().threadMark) != nullptr;
    const bool isInPlugin = hasMadeCalls && isInGuardedPlugin();
    if (info->si_code > 0 && isCallbackTrap(instructionOf(context)) &&
        passesCallbackTrap(instructionOf(context), returnAddressOf(context), isInPlugin)) {
        return;
    }
    if (!isInPlugin) {
        announceIfRetired(addressOf(info));
    }
    hasMadeCalls ? onCrashOfCallingThread(signal, info, context) : passOn(signal, info, context);
}

}  // namespace

struct Traps::State {
    std::list<SignalClaim> claims;
};

Traps::Traps(bool forWatchdog) : state_(std::make_unique<State>()) {
    // None of this may be left to the first crash.
    abortMessage = static_cast<char**>(::dlsym(RTLD_DEFAULT, "__abort_msg"));
    crashFacts();
    // The unwinder sets itself up on its first use.
    _Unwind_Backtrace([](_Unwind_Context*, void*) { return _URC_END_OF_STACK; }, nullptr);
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT}) {
        state_->claims.emplace_back(signal, onCrashSignal);
    }
    if (forWatchdog) {
        state_->claims.emplace_back(watchdogSignal, onWatchdogSignal);
    }
}

Traps::~Traps() = default;

void markThreadForCrashHandler() {
    ::pthread_setspecific(crashFacts().threadMark, &guardedThread);
}

bool holdsSystemLock(std::span<const std::uintptr_t> stack) {
    return passesThrough(stack, crashFacts().allocator) ||
           passesThrough(stack, crashFacts().loader) ||
           passesThrough(stack, crashFacts().imageSearch);
}

// The functions of a mutex have small frames, so the address that they return to is near the top.
bool mayBeLockingLoader(const void* context) {
    std::array<std::uintptr_t, 9> words{returnAddressOf(context)};
    readMemory(stackPointerOf(context), std::as_writable_bytes(std::span(words).subspan(1)));
    return passesThrough(words, crashFacts().imageSearch);
}

}  // namespace graft::host
