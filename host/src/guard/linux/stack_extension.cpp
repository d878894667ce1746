#include "guard/linux/stack_extension.hpp"

#include "guard/plugin_guard.hpp"
#include "os/linux/signals.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <utility>

namespace graft::host {
namespace {

struct StackExtension {
    GuardedCall* call = nullptr;
    /// The added memory.
    std::uintptr_t begin = 0;
    std::uintptr_t end = 0;
    /// On ARM64 it counts the watchdog's visits.
    unsigned stepsLeft = 0;
    /// Nothing is mapped below the main thread's stack, except by an emulator. Any other thread has
    /// a guard there.
    bool replacesGuard = false;
    bool needsRelease = false;
    siginfo_t overflow{};
};

constinit thread_local StackExtension stackExtension;

bool mapStack(std::uintptr_t begin, std::size_t size, int protection, int placement) {
    return ::mmap(pointerTo(begin), size, protection,
                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK | placement, -1, 0) == pointerTo(begin);
}

bool hasRoom(std::uintptr_t stackPointer) {
    constexpr std::uintptr_t redZone = 256;
    return stackPointer > stackExtension.begin + redZone;
}

// It maps memory of its own. The stack's limit cannot be raised above the hard one, and a guard
// that was installed by madvise does not yield to mprotect.
bool mapExtension(const siginfo_t& overflow, std::uintptr_t stackPointer) {
    constexpr int writable = PROT_READ | PROT_WRITE;
    const auto page = static_cast<std::uintptr_t>(::getpagesize());
    const bool isMainThread = ::gettid() == ::getpid();
    const std::size_t guardSize = isMainThread ? page : guardedThread.guardSize;
    const AddressRange guard{guardedThread.stackEnd - guardSize, guardedThread.stackEnd};
    stackExtension.replacesGuard =
        !isMainThread || (overflow.si_code == SEGV_ACCERR &&
                          guard.holds(reinterpret_cast<std::uintptr_t>(overflow.si_addr)));
    if (stackExtension.replacesGuard) {
        stackExtension.begin = guard.begin;
        stackExtension.end = guard.end;
        return hasRoom(stackPointer) && mapStack(guard.begin, guardSize, writable, MAP_FIXED);
    }
    constexpr std::uintptr_t amount = std::uintptr_t{32} << 10U;
    constexpr std::uintptr_t largestGap = std::uintptr_t{1} << 20U;
    stackExtension.begin = stackExtension.end = (stackPointer - amount) / page * page;
    // Up to where the stack has grown.
    while (stackExtension.end - stackExtension.begin < largestGap &&
           mapStack(stackExtension.end, page, writable, MAP_FIXED_NOREPLACE)) {
        stackExtension.end += page;
    }
    return stackExtension.end != stackExtension.begin;
}

}  // namespace

#ifdef __aarch64__

bool beginStackExtension(GuardedCall& call, const siginfo_t& overflow, void* context) {
    constexpr unsigned mostVisits = 20;
    VisitedStack stack;
    call.undoDiversion(context);
    if (stackExtension.needsRelease || !WatchedThread::readStack(call, call, context, stack)) {
        return false;
    }
    const std::size_t frame = call.pluginGuard->guard().findPluginFrame(stack.frames.stack());
    if (frame == stack.frames.stack().size() || stack.returnSlots[frame] == ReturnSlot{} ||
        !mapExtension(overflow, stackPointerOf(context))) {
        return false;
    }
    call.divert(stack.returnSlots[frame]);
    stackExtension.call = &call;
    stackExtension.overflow = overflow;
    stackExtension.stepsLeft = mostVisits;
    return true;
}

bool isStepOfStackExtension(int signal, const siginfo_t* info) {
    return stackExtension.call != nullptr && stackExtension.call == guardedThread.innermost &&
           signal == SIGSEGV && info->si_code > 0 &&
           divertedReturns.holds(reinterpret_cast<std::uintptr_t>(info->si_addr));
}

bool continueStackExtension(void* context) {
    return !endStackExtension(context);
}

// The library may never return.
bool isBusyWithStackExtension(void* context) {
    return stackExtension.call != nullptr &&
           (--stackExtension.stepsLeft != 0 || !endStackExtension(context));
}

#else

bool beginStackExtension(GuardedCall& call, const siginfo_t& overflow, void* context) {
    constexpr unsigned mostSteps = 1'000'000;
    if (stackExtension.needsRelease || !mapExtension(overflow, stackPointerOf(context))) {
        return false;
    }
    setStepping(context, true);
    stackExtension.call = &call;
    stackExtension.overflow = overflow;
    stackExtension.stepsLeft = mostSteps;
    return true;
}

bool isStepOfStackExtension(int signal, const siginfo_t* info) {
    return stackExtension.call != nullptr && signal == SIGTRAP && info->si_code == TRAP_TRACE;
}

bool continueStackExtension(void* context) {
    const GuardedCall* const call = stackExtension.call;
    const bool continues = call == guardedThread.innermost && --stackExtension.stepsLeft != 0 &&
                           hasRoom(stackPointerOf(context)) &&
                           call->pluginGuard->guard().pluginAt(instructionOf(context)) == nullptr;
    return continues || !endStackExtension(context);
}

bool isBusyWithStackExtension(void* /*context*/) {
    return stackExtension.call != nullptr;
}

#endif

siginfo_t& overflowOfStackExtension() {
    return stackExtension.overflow;
}

bool endStackExtension([[maybe_unused]] void* context) {
    if (std::exchange(stackExtension.call, nullptr) == nullptr) {
        return false;
    }
#ifdef __x86_64__
    setStepping(context, false);
#endif
    // The stack is yet to be read, and it may reach into the extension.
    stackExtension.needsRelease = true;
    return true;
}

void releaseStackExtension() {
#ifdef __aarch64__
    // The host has cut the call short before the diverted return, unless it is still under way.
    const GuardedCall* call = guardedThread.innermost;
    while (call != nullptr && call != stackExtension.call) {
        call = call->outer;
    }
    if (call == nullptr) {
        endStackExtension(nullptr);
    }
#endif
    if (std::exchange(stackExtension.needsRelease, false)) {
        const std::size_t size = stackExtension.end - stackExtension.begin;
        stackExtension.replacesGuard
            ? void(mapStack(stackExtension.begin, size, PROT_NONE, MAP_FIXED))
            : void(::munmap(pointerTo(stackExtension.begin), size));
    }
}

}  // namespace graft::host
