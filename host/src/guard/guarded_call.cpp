#include "guard/guarded_call.hpp"

#include "guard/plugin_guard.hpp"
#include "guard/retired_code.hpp"
#include "guard/thread_watch.hpp"
#include "guard/watchdog.hpp"
#include "os/this_process.hpp"

#include <algorithm>
#include <utility>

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

#ifndef __aarch64__

[[gnu::no_sanitize_address]] void GuardedCall::divert(ReturnSlot slot) {
    divertedFrom = *slot;
    diverted = slot;
    isDiverted = true;
    *slot = divertedReturn;
}

// The word has been put to another use if a library has left its frame by a jump.
[[gnu::no_sanitize_address]] void GuardedCall::undoDiversion(void* /*registers*/) {
    if (isDiverted.exchange(false) && *diverted == divertedReturn) {
        *diverted = divertedFrom;
    }
}

#endif

void GuardedCall::restartTimers(GuardedCall* first) {
    for (GuardedCall* each = first; each != nullptr && each->began >= 0; each = each->outer) {
        each->began = guardedThread.watch->clock();
        each->undoDiversion();
        each->visits = 0;
        each->warned = false;
        each->overdue = false;
    }
}

bool GuardedCall::hasCrashedInEngine(bool byWildCall) const {
    if (pluginGuard->isLinked()) {
        return pluginGuard->isInEngine(incident.stack());
    }
    // With no frame of the plugin, a wild call was its last act, and seems to come from the host.
    const std::span<const std::uintptr_t> frames = incident.stack();
    const bool hasLeft =
        byWildCall && pluginGuard->guard().findPluginFrame(frames) == frames.size();
    return side != Side::readingAhead && !hasLeft && pluginGuard->isInEngine(frames);
}

bool GuardedCall::passesTrapForEngine(std::uintptr_t instruction) {
    const bool passes = isCallbackTrap(instruction) && passesCallbackTrap(instruction, 0, false);
    if (passes) {
        incident.begin(Fault::Kind::exception);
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
                incident.kind() == Fault::Kind::stackOverflow
                    ? " overflowed its stack inside the allocator, which cannot be recovered\n"
                    : " found the heap damaged, which cannot be recovered\n");
}

GuardScope::GuardScope(const FaultGuard& guard)
    : isOpen_(guard.isOn() && guardedThread.readyFor != &guard) {
    if (!isOpen_) {
        return;
    }
    GuardedThread& thread = guardedThread;
    outerMode_ = std::exchange(thread.floatingPointMode, thread.prepare());
    outerGuard_ = std::exchange(thread.readyFor, &guard);
    if (guard.watchdog() != nullptr && thread.watch == nullptr) {
        thread.watch = guard.watchdog()->watchOf(thread);
        beganWatch_ = thread.watch != nullptr;
    }
    if (beganWatch_) {
        thread.outsideWatch = thread.innermost;
        thread.clock = thread.watch->addressOfClock();
    }
}

GuardScope::~GuardScope() {
    if (isOpen_) {
        GuardedThread& thread = guardedThread;
        thread.readyFor = outerGuard_;
        thread.floatingPointMode = outerMode_;
        if (beganWatch_) {
            thread.watch = nullptr;
            thread.outsideWatch = thread.clock = &GuardedThread::noClock;
        }
    }
}

void HostSide::cutShortOnEntry(GuardedCall& call) {
    call.visited = true;
    call.overdue ? call.incident.beginTimeout(call.incident.isInterruption())
                 : call.incident.begin(Fault::Kind::stackOverflow);
    call.noteStack(false);
    call.cutShort();
}

}  // namespace graft::host
