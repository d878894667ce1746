#include "guard/linux/stack_extension.hpp"

#include "guard/plugin_guard.hpp"
#include "os/linux/signals.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <utility>

namespace graft::host {
namespace {

struct StackExtension {
    const GuardedCall* call = nullptr;
    /// The added memory.
    std::uintptr_t begin = 0;
    std::uintptr_t end = 0;
    unsigned stepsLeft = 0;
    /// Nothing is mapped below the main thread's stack. Any other has a guard there.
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
bool mapExtension(std::uintptr_t stackPointer) {
    constexpr int writable = PROT_READ | PROT_WRITE;
    stackExtension.replacesGuard = ::gettid() != ::getpid();
    if (stackExtension.replacesGuard) {
        stackExtension.begin = guardedThread.stackEnd - guardedThread.guardSize;
        stackExtension.end = guardedThread.stackEnd;
        return hasRoom(stackPointer) &&
               mapStack(stackExtension.begin, guardedThread.guardSize, writable, MAP_FIXED);
    }
    constexpr std::uintptr_t amount = std::uintptr_t{32} << 10U;
    constexpr std::uintptr_t largestGap = std::uintptr_t{1} << 20U;
    const auto page = static_cast<std::uintptr_t>(::getpagesize());
    stackExtension.begin = stackExtension.end = (stackPointer - amount) / page * page;
    // Up to where the stack has grown.
    while (stackExtension.end - stackExtension.begin < largestGap &&
           mapStack(stackExtension.end, page, writable, MAP_FIXED_NOREPLACE)) {
        stackExtension.end += page;
    }
    return stackExtension.end != stackExtension.begin;
}

}  // namespace

bool beginStackExtension(const GuardedCall& call, const siginfo_t& overflow, void* context) {
    constexpr unsigned mostSteps = 1'000'000;
    if (stackExtension.needsRelease || !setStepping(context, true) ||
        !mapExtension(stackPointerOf(context))) {
        setStepping(context, false);
        return false;
    }
    stackExtension.call = &call;
    stackExtension.overflow = overflow;
    stackExtension.stepsLeft = mostSteps;
    return true;
}

bool hasStackExtension() {
    return stackExtension.call != nullptr;
}

bool isStepOfStackExtension(int signal, const siginfo_t* info) {
    return stackExtension.call != nullptr && signal == SIGTRAP && info->si_code == TRAP_TRACE;
}

siginfo_t& overflowOfStackExtension() {
    return stackExtension.overflow;
}

bool continueStackExtension(void* context) {
    const GuardedCall* const call = stackExtension.call;
    const bool continues = call == guardedThread.innermost && --stackExtension.stepsLeft != 0 &&
                           hasRoom(stackPointerOf(context)) &&
                           call->pluginGuard->guard().pluginAt(instructionOf(context)) == nullptr;
    return continues || !endStackExtension(context);
}

bool endStackExtension(void* context) {
    if (std::exchange(stackExtension.call, nullptr) == nullptr) {
        return false;
    }
    setStepping(context, false);
    // The stack is yet to be read, and it may reach into the extension.
    stackExtension.needsRelease = true;
    return true;
}

void releaseStackExtension() {
    if (std::exchange(stackExtension.needsRelease, false)) {
        const std::size_t size = stackExtension.end - stackExtension.begin;
        stackExtension.replacesGuard
            ? void(mapStack(stackExtension.begin, size, PROT_NONE, MAP_FIXED))
            : void(::munmap(pointerTo(stackExtension.begin), size));
    }
}

}  // namespace graft::host
