#include "guard/guarded_call.hpp"

#include "guard/plugin_guard.hpp"
#include "guard/retired_code.hpp"
#include "guard/thread_watch.hpp"
#include "os/this_process.hpp"

#include <algorithm>

namespace graft::host {
namespace {

void announceEnd(const GuardedCall& call, std::string_view why) {
    writeToStandardError("graft: a call into ");
    writeToStandardError(call.pluginGuard->name());
    writeToStandardError(why);
}

}  // namespace

std::uintptr_t headroomOf(std::size_t stackSize) {
    // Reading debug information, for a fault in a nested call, takes the most.
    constexpr std::size_t enoughForTheHost = std::size_t{512} << 10U;
    return std::clamp<std::size_t>(stackSize / 8, 1, enoughForTheHost);
}

[[gnu::no_sanitize_address]] void GuardedCall::divert(std::uintptr_t& returnSlot) {
    divertedFrom = returnSlot;
    diverted = &returnSlot;
    returnSlot = divertedReturn;
}

// The word has been put to another use if a library has left its frame by a jump.
[[gnu::no_sanitize_address]] void GuardedCall::undoDiversion() {
    std::uintptr_t* const slot = diverted.exchange(nullptr);
    if (slot != nullptr && *slot == divertedReturn) {
        *slot = divertedFrom;
    }
}

void GuardedCall::restartTimers(GuardedCall* innermost) {
    for (GuardedCall* each = innermost; each != nullptr && each->began >= 0; each = each->outer) {
        each->began = guardedThread.watch->clock();
        each->undoDiversion();
        each->visits = 0;
        each->warned = false;
        each->overdue = false;
    }
}

bool GuardedCall::hasCrashedInEngine(bool byWildCall) const {
    if (pluginGuard->isLinked()) {
        return pluginGuard->isInEngine(incident->stack());
    }
    // With no frame of the plugin, a wild call was its last act, and seems to come from the host.
    const std::span<const std::uintptr_t> frames = incident->stack();
    const bool hasLeft =
        byWildCall && pluginGuard->guard().findPluginFrame(frames) == frames.size();
    return !readingAhead && !hasLeft && pluginGuard->isInEngine(frames);
}

bool GuardedCall::passesTrapForEngine(std::uintptr_t instruction) const {
    const bool passes = isCallbackTrap(instruction) && passesCallbackTrap(instruction, 0, false);
    if (passes) {
        incident->begin(Fault::Kind::exception);
    }
    return passes;
}

void GuardedCall::announceCrashInHost() const {
    announceEnd(*this, " crashed after calling back, outside the plugin\n");
}

void GuardedCall::announceCrashInEngine() const {
    announceEnd(*this, " crashed in the engine's own code\n");
}

void GuardedCall::announceUnusableHeap() const {
    announceEnd(*this,
                incident->kind() == Fault::Kind::stackOverflow
                    ? " overflowed its stack inside the allocator, which cannot be recovered\n"
                    : " found the heap damaged, which cannot be recovered\n");
}

void HostSide::cutShortOnEntry(GuardedCall& call) {
    call.visited = true;
    call.overdue ? call.incident->beginTimeout(call.incident->isInterruption())
                 : call.incident->begin(Fault::Kind::stackOverflow);
    call.noteStack(false);
    call.cutShort();
}

}  // namespace graft::host
