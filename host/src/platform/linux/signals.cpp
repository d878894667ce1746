#include "platform/linux/signals.hpp"

#include <ucontext.h>

#include <array>
#include <mutex>

namespace graft::host {
namespace {

struct Claimed {
    unsigned claims = 0;
    /// Ours is the process's handler, or one that came later may pass signals on to it.
    bool installed = false;
    struct sigaction previous {};
};

std::mutex claimsMutex;
std::array<Claimed, NSIG> claimedSignals;

Claimed& claimed(int signal) {
    return claimedSignals[static_cast<std::size_t>(signal)];
}

const mcontext_t& registersOf(const void* context) {
    return static_cast<const ucontext_t*>(context)->uc_mcontext;
}

}  // namespace

SignalClaim::SignalClaim(int signal, Handler handler) : signal_(signal), handler_(handler) {
    const std::scoped_lock lock(claimsMutex);
    ++claimed(signal).claims;
    if (!claimed(signal).installed) {
        struct sigaction action {};
        action.sa_sigaction = handler;
        // With SA_NODEFER a jump need not restore the signal mask, which would cost each guarded
        // call a system call to save it.
        action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART;
        claimed(signal).installed = ::sigaction(signal, &action, &claimed(signal).previous) == 0;
    }
}

SignalClaim::~SignalClaim() {
    const std::scoped_lock lock(claimsMutex);
    struct sigaction current {};
    if (--claimed(signal_).claims == 0 && ::sigaction(signal_, nullptr, &current) == 0 &&
        current.sa_sigaction == handler_) {
        ::sigaction(signal_, &claimed(signal_).previous, nullptr);
        claimed(signal_).installed = false;
    }
}

void passOn(int signal, siginfo_t* info, void* context) {
    const struct sigaction& previous = claimed(signal).previous;
    const bool fromInstruction = info->si_code > 0 && signal != SIGURG;
    if (previous.sa_handler != SIG_DFL && previous.sa_handler != SIG_IGN) {
        if ((static_cast<unsigned>(previous.sa_flags) & SA_RESETHAND) != 0) {
            std::signal(signal, SIG_DFL);
        }
        (previous.sa_flags & SA_SIGINFO) != 0 ? previous.sa_sigaction(signal, info, context)
                                              : previous.sa_handler(signal);
    } else if (fromInstruction || (previous.sa_handler == SIG_DFL && signal != SIGURG)) {
        std::signal(signal, SIG_DFL);
        // A faulting instruction runs again, so that a core dump shows it. A trap does not.
        if (!fromInstruction || signal == SIGTRAP) {
            std::raise(signal);
        }
    }
}

#if defined(__x86_64__)

std::uintptr_t instructionOf(const void* context) {
    return static_cast<std::uintptr_t>(registersOf(context).gregs[REG_RIP]);
}

std::uintptr_t stackPointerOf(const void* context) {
    return static_cast<std::uintptr_t>(registersOf(context).gregs[REG_RSP]);
}

bool setStepping(void* context, bool stepping) {
    constexpr greg_t trapFlag = 0x100;
    greg_t& flags = static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_EFL];
    flags = stepping ? flags | trapFlag : flags & ~trapFlag;
    return true;
}

[[gnu::no_sanitize_address]] void takeBackCall(void* context) {
    auto& registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it is a register
    registers[REG_RIP] = *reinterpret_cast<const greg_t*>(registers[REG_RSP]) - 1;
    registers[REG_RSP] += static_cast<greg_t>(sizeof(greg_t));
}

#else

std::uintptr_t instructionOf(const void* context) {
    return registersOf(context).pc;
}

std::uintptr_t stackPointerOf(const void* context) {
    return registersOf(context).sp;
}

bool setStepping(void* /*context*/, bool /*stepping*/) {
    return false;
}

void takeBackCall(void* context) {
    mcontext_t& registers = static_cast<ucontext_t*>(context)->uc_mcontext;
    registers.pc = registers.regs[30] - 4;
}

#endif

}  // namespace graft::host
