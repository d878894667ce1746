#include "platform/crash_handler.hpp"

#include "platform/guarded_call.hpp"
#include "platform/sentry.hpp"

#include <dlfcn.h>
#include <unistd.h>
#include <unwind.h>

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

void announceEnd(const GuardedCall& call, std::string_view why) {
    for (const std::string_view part :
         {std::string_view("graft: a call into "), std::string_view(call.sentry->name()), why}) {
        if (::write(STDERR_FILENO, part.data(), part.size()) < 0) {
            return;
        }
    }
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

}  // namespace

void prepareCrashHandler() {
    lastWords = static_cast<char**>(::dlsym(RTLD_DEFAULT, "__abort_msg"));
    // The unwinder sets itself up on its first use.
    _Unwind_Backtrace([](_Unwind_Context*, void*) { return _URC_END_OF_STACK; }, nullptr);
}

void onCrashSignal(int signal, siginfo_t* info, void* context) {
    GuardedCall* const call = guardedThread.innermost;
    const bool fromThisThread =
        info->si_code > 0 || (info->si_code == SI_TKILL && info->si_pid == ::getpid());
    if (call == nullptr || !fromThisThread) {
        passOn(signal, info, context);
        return;
    }
    if (call->unwinding) {
        call->cutShort();
    }
    const std::string_view words = signal == SIGABRT && !call->inHost ? takeLastWords() : "";
    if (call->inHost || tellOfDamagedHeap(words)) {
        announceEnd(*call, call->inHost ? " crashed after calling back, outside the plugin\n"
                                        : " found the heap damaged, which cannot be recovered\n");
        passOn(signal, info, context);
        return;
    }
    const auto address = info->si_code > 0 ? reinterpret_cast<std::uintptr_t>(info->si_addr) : 0;
    call->incident->begin(kindOf(signal, context), address);
    call->incident->setWords(words);
    if (signal == SIGSEGV && info->si_code > 0 && address == instructionOf(context)) {
        call->unwinding = true;
        takeBackCall(context);
    }
    call->noteStack(true);
    call->cutShort();
}

}  // namespace graft::host
