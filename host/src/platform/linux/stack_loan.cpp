#include "platform/linux/stack_loan.hpp"

#include "platform/linux/signals.hpp"
#include "platform/sentry.hpp"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

namespace graft::host {
namespace {

struct StackLoan {
    const GuardedCall* call = nullptr;
    /// The stack must not reach below this.
    std::uintptr_t floor = 0;
    unsigned stepsLeft = 0;
    /// The main thread's stack grows up to a limit. Any other has a guard below it.
    bool ofLimit = false;
    rlimit limit{};
};

constinit thread_local StackLoan stackLoan;

bool protectGuard(int protection) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it is kept as a number to be compared
    void* const guard = reinterpret_cast<void*>(guardedThread.stackEnd - guardedThread.guardSize);
    return guardedThread.guardSize != 0 &&
           ::mprotect(guard, guardedThread.guardSize, protection) == 0;
}

bool lend(std::uintptr_t stackPointer) {
    constexpr std::uintptr_t amount = std::uintptr_t{32} << 10U;
    constexpr std::uintptr_t redZone = 256;
    stackLoan.ofLimit = ::gettid() == ::getpid();
    if (!stackLoan.ofLimit) {
        stackLoan.floor = guardedThread.stackEnd - guardedThread.guardSize + redZone;
        return stackPointer > stackLoan.floor && protectGuard(PROT_READ | PROT_WRITE);
    }
    // An earlier loan has left the stack larger than its limit.
    stackLoan.floor = std::min(stackPointer, guardedThread.stackEnd) - amount;
    const bool known = ::getrlimit(RLIMIT_STACK, &stackLoan.limit) == 0;
    const rlimit raised{
        stackLoan.limit.rlim_cur + (guardedThread.stackEnd - stackLoan.floor) + amount,
        stackLoan.limit.rlim_max};
    return known && ::setrlimit(RLIMIT_STACK, &raised) == 0;
}

}  // namespace

bool beginStackLoan(const GuardedCall& call, void* context) {
    constexpr unsigned mostSteps = 1'000'000;
    if (!setStepping(context, true) || !lend(stackPointerOf(context))) {
        setStepping(context, false);
        return false;
    }
    stackLoan.call = &call;
    stackLoan.stepsLeft = mostSteps;
    return true;
}

bool isStepOfStackLoan(int signal, const siginfo_t* info) {
    return stackLoan.call != nullptr && signal == SIGTRAP && info->si_code == TRAP_TRACE;
}

bool continueStackLoan(void* context) {
    const GuardedCall* const call = stackLoan.call;
    const bool goesOn = call == guardedThread.innermost && --stackLoan.stepsLeft != 0 &&
                        stackPointerOf(context) > stackLoan.floor &&
                        call->sentry->guard().sentryAt(instructionOf(context)) == nullptr;
    return goesOn || !endStackLoan(context);
}

bool endStackLoan(void* context) {
    if (std::exchange(stackLoan.call, nullptr) == nullptr) {
        return false;
    }
    setStepping(context, false);
    stackLoan.ofLimit ? void(::setrlimit(RLIMIT_STACK, &stackLoan.limit))
                      : void(protectGuard(PROT_NONE));
    return true;
}

}  // namespace graft::host
