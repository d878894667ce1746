// Signal handlers, which all Runtimes of a process share.
#pragma once

#include <csignal>
#include <cstdint>

namespace graft::host {

/// While one exists for a signal, `handler` gets that signal. It may be left by a jump.
class SignalClaim {
public:
    using Handler = void (*)(int signal, siginfo_t* info, void* context);

    /// All claims of one signal must have the same handler.
    SignalClaim(int signal, Handler handler);
    SignalClaim(const SignalClaim&) = delete;
    SignalClaim& operator=(const SignalClaim&) = delete;
    ~SignalClaim();

private:
    int signal_;
    Handler handler_;
};

/// For a handler: does with the signal what the process would have done without the claim.
void passOn(int signal, siginfo_t* info, void* context);

/// For a handler: registers of the code that was interrupted.
std::uintptr_t instructionOf(const void* context);
std::uintptr_t stackPointerOf(const void* context);

/// For a handler: whether SIGTRAP follows each instruction from now on. False if it cannot.
bool setStepping(void* context, bool stepping);

/// For a handler: makes a call to where no code is look as if it had not left its caller.
void takeBackCall(void* context);

}  // namespace graft::host
