#include "os/linux/signals.hpp"

#include "os/linux/signal_relay.hpp"
#include "os/process_memory.hpp"
#include "os/unloading.hpp"

#include <ucontext.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <mutex>
#include <utility>

namespace graft::host {
namespace {

struct Claimed {
    unsigned claims = 0;
    /// Null unless ours is the process's handler, or one that came later may pass signals on to it.
    SignalClaim::Handler installed = nullptr;
    struct sigaction previous {};
};

struct UserOfSignals {
    std::array<Claimed, NSIG> signals{};
    SignalRelay relay;
};

constinit std::mutex claimsMutex;
constinit std::array<UserOfSignals, 2> usersOfSignals;
constinit bool cleansUpSignals = false;

UserOfSignals& stateOf(SignalUser user) {
    return usersOfSignals[static_cast<std::size_t>(user)];
}

Claimed& claimed(int signal, SignalUser user) {
    return stateOf(user).signals[static_cast<std::size_t>(signal)];
}

/// Does nothing while a later handler is in place.
void uninstall(int signal, Claimed& state) {
    struct sigaction current {};
    if (state.installed != nullptr && ::sigaction(signal, nullptr, &current) == 0 &&
        current.sa_sigaction == state.installed) {
        ::sigaction(signal, &state.previous, nullptr);
        state.installed = nullptr;
    }
}

/// A later handler may have put ours back since the last claim ended.
void cleanUpSignals() {
    const std::scoped_lock lock(claimsMutex);
    for (const SignalUser user :
         {SignalUser::guard, SignalUser::threadSearch, SignalUser::guard}) {  // In either order.
        for (int signal = 1; signal < NSIG; ++signal) {
            uninstall(signal, claimed(signal, user));
        }
        if (std::ranges::none_of(stateOf(user).signals,
                                 [](const Claimed& each) { return each.installed != nullptr; })) {
            stateOf(user).relay.close();
        }
    }
}

const mcontext_t& registersOf(const void* context) {
    return static_cast<const ucontext_t*>(context)->uc_mcontext;
}

}  // namespace

SignalClaim::SignalClaim(int signal, Handler handler, SignalUser user)
    : signal_(signal), handler_(handler), user_(user) {
    const bool relaysSignals = isHostInLibrary();  // A program is never unloaded.
    const std::scoped_lock lock(claimsMutex);
    if (!std::exchange(cleansUpSignals, true)) {
        atUnload(cleanUpSignals);
    }
    Claimed& state = claimed(signal, user);
    SignalRelay& relay = stateOf(user).relay;
    const bool isRelayed = relaysSignals && relay.open();
    relay.leadTo(signal, handler);
    ++state.claims;
    if (state.installed == nullptr) {
        struct sigaction action {};
        action.sa_sigaction = isRelayed ? relay.entry() : handler;
        // With SA_NODEFER a jump need not restore the signal mask, which would cost each guarded
        // call a system call to save it.
        action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART;
        if (::sigaction(signal, &action, &state.previous) == 0) {
            state.installed = action.sa_sigaction;
        }
    }
}

SignalClaim::~SignalClaim() {
    std::unique_lock lock(claimsMutex);
    Claimed& state = claimed(signal_, user_);
    if (--state.claims != 0) {
        return;
    }
    uninstall(signal_, state);
    if (state.installed == handler_) {
        lock.unlock();
        keepHostLoaded();  // It has no relay, and a later handler may call it.
    } else if (state.installed != nullptr) {
        stateOf(user_).relay.leadTo(signal_, state.previous);
    }
}

void passOn(int signal, siginfo_t* info, void* context, SignalUser user) {
    const struct sigaction& previous = claimed(signal, user).previous;
    const bool fromInstruction = info->si_code > 0 && signal != SIGURG;
    if (previous.sa_handler != SIG_DFL && previous.sa_handler != SIG_IGN) {
        // A thread search must keep its handler until the thread has answered.
        if ((static_cast<unsigned>(previous.sa_flags) & SA_RESETHAND) != 0 &&
            user == SignalUser::guard) {
            std::signal(signal, SIG_DFL);
        }
        (previous.sa_flags & SA_SIGINFO) != 0 ? previous.sa_sigaction(signal, info, context)
                                              : previous.sa_handler(signal);
    } else if (fromInstruction || (previous.sa_handler == SIG_DFL && signal != SIGURG)) {
        std::signal(signal, SIG_DFL);
        // A faulting instruction runs again, so that a core dump shows it. A trap may not.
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

std::uintptr_t returnAddressOf(const void* context) {
    std::array<std::uintptr_t, 1> address{};
    readMemory(stackPointerOf(context), std::as_writable_bytes(std::span(address)));
    return address[0];
}

void setStepping(void* context, bool stepping) {
    constexpr greg_t trapFlag = 0x100;
    greg_t& flags = static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_EFL];
    flags = stepping ? flags | trapFlag : flags & ~trapFlag;
}

[[gnu::no_sanitize_address]] void undoCall(void* context) {
    auto& registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
    registers[REG_RIP] = *pointerTo<const greg_t>(stackPointerOf(context)) - 1;
    registers[REG_RSP] += static_cast<greg_t>(sizeof(greg_t));
}

bool repeatInterruptedCall(void* context, long number, std::uintptr_t /*firstArgument*/) {
    constexpr greg_t sizeOfInstruction = 2;
    auto& registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
    if (registers[REG_RAX] != -EINTR) {
        return false;
    }
    registers[REG_RAX] = number;
    registers[REG_RIP] -= sizeOfInstruction;
    return true;
}

constexpr std::array argumentRegisters{REG_RDI, REG_RSI, REG_RDX, REG_R10};

std::uintptr_t argumentOf(const void* context, std::size_t index) {
    return static_cast<std::uintptr_t>(registersOf(context).gregs[argumentRegisters[index]]);
}

void setArgument(void* context, std::size_t index, std::uintptr_t value) {
    static_cast<ucontext_t*>(context)->uc_mcontext.gregs[argumentRegisters[index]] =
        static_cast<greg_t>(value);
}

#else

std::uintptr_t instructionOf(const void* context) {
    return registersOf(context).pc;
}

std::uintptr_t stackPointerOf(const void* context) {
    return registersOf(context).sp;
}

std::uintptr_t returnAddressOf(const void* context) {
    return withoutSignature(registersOf(context).regs[30]);
}

void undoCall(void* context) {
    mcontext_t& registers = static_cast<ucontext_t*>(context)->uc_mcontext;
    registers.pc = registers.regs[30] - 4;
}

bool repeatInterruptedCall(void* context, long number, std::uintptr_t firstArgument) {
    constexpr unsigned sizeOfInstruction = 4;
    mcontext_t& registers = static_cast<ucontext_t*>(context)->uc_mcontext;
    if (static_cast<long>(registers.regs[0]) != -EINTR ||
        static_cast<long>(registers.regs[8]) != number) {
        return false;
    }
    registers.regs[0] = firstArgument;
    registers.pc -= sizeOfInstruction;
    return true;
}

std::uintptr_t argumentOf(const void* context, std::size_t index) {
    return registersOf(context).regs[index];
}

void setArgument(void* context, std::size_t index, std::uintptr_t value) {
    static_cast<ucontext_t*>(context)->uc_mcontext.regs[index] = value;
}

#endif

}  // namespace graft::host
