#include "platform/linux/crash_handler.hpp"

#include "platform/guarded_call.hpp"
#include "platform/linux/stack_loan.hpp"
#include "platform/sentry.hpp"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <link.h>
#include <unistd.h>
#include <unwind.h>

#include <algorithm>

namespace graft::host {
namespace {

/// Where glibc leaves its last words for crash reporters: a size, and then the text.
std::atomic<char**> lastWords = nullptr;

/// They are taken, so that a later abort that says nothing does not repeat them.
std::string_view takeLastWords() {
    char** const place = lastWords;
    if (place == nullptr || *place == nullptr) {
        return {};
    }
    std::string_view words(*place + sizeof(unsigned));
    *place = nullptr;
    words.remove_suffix(words.ends_with('\n') ? 1 : 0);
    return words;
}

/// All of glibc's own aborts, but for assertions and overrun checks, are the allocator's.
bool tellOfDamagedHeap(std::string_view words) {
    return !words.empty() && !words.starts_with("***") &&
           words.find("Assertion `") == std::string_view::npos;
}

using AllocatorCode = std::array<CodeRange, 7>;

AllocatorCode findAllocator() {
    constexpr std::array names{"malloc",   "free",          "calloc",        "realloc",
                               "memalign", "aligned_alloc", "posix_memalign"};
    void* const library = ::dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD);
    AllocatorCode code{};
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

const AllocatorCode& allocatorCode() {
    static const AllocatorCode code = findAllocator();
    return code;
}

/// It may hold the heap's lock, so that the next allocation would hang.
bool isInAllocator(const Incident& incident) {
    return std::ranges::any_of(incident.stack(), [](std::uintptr_t address) {
        return std::ranges::any_of(allocatorCode(), [&](CodeRange code) {
            return code.begin <= address && address < code.end;
        });
    });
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

void describe(GuardedCall& call, Fault::Kind kind, int signal, const siginfo_t* info,
              void* context) {
    const auto address = info->si_code > 0 ? reinterpret_cast<std::uintptr_t>(info->si_addr) : 0;
    call.incident->begin(kind, address);
    if (signal == SIGSEGV && info->si_code > 0 && address == instructionOf(context)) {
        call.unwinding = true;
        takeBackCall(context);
    }
    call.noteStack(true);
}

}  // namespace

void prepareCrashHandler() {
    lastWords = static_cast<char**>(::dlsym(RTLD_DEFAULT, "__abort_msg"));
    allocatorCode();
    // The unwinder sets itself up on its first use.
    _Unwind_Backtrace([](_Unwind_Context*, void*) { return _URC_END_OF_STACK; }, nullptr);
}

void onCrashSignal(int signal, siginfo_t* info, void* context) {
    GuardedCall* const call = guardedThread.innermost;
    const bool isStep = isStepOfStackLoan(signal, info);
    if (isStep && (continueStackLoan(context) || call == nullptr || call->inHost)) {
        return;
    }
    const bool wasLent = endStackLoan(context) || isStep;
    const bool fromThisThread =
        info->si_code > 0 || (info->si_code == SI_TKILL && info->si_pid == ::getpid());
    if (call == nullptr || !fromThisThread || call->inHost) {
        if (call != nullptr && fromThisThread) {
            call->announceCrashInHost();
        }
        passOn(signal, info, context);
        return;
    }
    if (call->unwinding) {
        call->cutShort();
    }
    const Fault::Kind kind = isStep ? Fault::Kind::stackOverflow : kindOf(signal, context);
    if (kind == Fault::Kind::stackOverflow && !wasLent && call->sentry->hasOwnCode() &&
        call->sentry->guard().sentryAt(instructionOf(context)) == nullptr &&
        beginStackLoan(*call, context)) {
        return;
    }
    const std::string_view words = signal == SIGABRT ? takeLastWords() : "";
    describe(*call, kind, signal, info, context);
    call->incident->setWords(words);
    if (!tellOfDamagedHeap(words) && !isInAllocator(*call->incident)) {
        call->cutShort();
    }
    call->announceLostHeap();
    passOn(signal, info, context);
}

}  // namespace graft::host
