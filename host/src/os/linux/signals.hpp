// Signal handlers, which all Runtimes of a process share.
#pragma once

#include <csignal>
#include <cstddef>
#include <cstdint>

namespace graft::host {

/// Each user has a handler of its own for a signal. The later handler passes signals on to the
/// earlier.
enum class SignalUser { guard, threadSearch };

/// While one exists for a signal, `handler` gets that signal. It may be left by a jump.
class SignalClaim {
public:
    using Handler = void (*)(int signal, siginfo_t* info, void* context);

    /// All claims of one signal by one user must have the same handler.
    SignalClaim(int signal, Handler handler, SignalUser user = SignalUser::guard);
    SignalClaim(const SignalClaim&) = delete;
    SignalClaim& operator=(const SignalClaim&) = delete;
    ~SignalClaim();

private:
    int signal_;
    Handler handler_;
    SignalUser user_;
};

/// For a handler: does with the signal what the process would have done without the claim.
void passOn(int signal, siginfo_t* info, void* context, SignalUser user = SignalUser::guard);

/// For a handler: registers of the code that was interrupted.
std::uintptr_t instructionOf(const void* context);
std::uintptr_t stackPointerOf(const void* context);
/// Only at the first instruction of a function. Zero if it cannot be read.
std::uintptr_t returnAddressOf(const void* context);

#ifdef __x86_64__
/// For a handler: whether SIGTRAP follows each instruction from now on.
void setStepping(void* context, bool stepping);
#endif

/// For a handler: makes a call to where no code is look as if it had not left its caller.
void undoCall(void* context);

/// Whether the result of a system call takes the register of its first argument, and not that of
/// its number.
#ifdef __aarch64__
inline constexpr bool resultReplacesArgument = true;
#else
inline constexpr bool resultReplacesArgument = false;
#endif

/// For a handler: repeats this system call, if the signal has made it fail. Returns whether the
/// call will be repeated.
bool repeatInterruptedCall(void* context, long number, std::uintptr_t firstArgument);

/// For a handler: one of the first four arguments of that system call.
std::uintptr_t argumentOf(const void* context, std::size_t index);
void setArgument(void* context, std::size_t index, std::uintptr_t value);

}  // namespace graft::host
