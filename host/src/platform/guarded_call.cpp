#include "platform/guarded_call.hpp"

#include "platform/sentry.hpp"

#include <algorithm>

namespace graft::host {
namespace {

void announceEnd(const GuardedCall& call, std::string_view why) {
    writeToStandardError("graft: a call into ");
    writeToStandardError(call.sentry->name());
    writeToStandardError(why);
}

}  // namespace

std::uintptr_t headroomOf(std::size_t stackSize) {
    // Reading debug information, for a fault in a nested call, takes the most.
    constexpr std::size_t enoughForTheHost = std::size_t{512} << 10U;
    return std::clamp<std::size_t>(stackSize / 8, 1, enoughForTheHost);
}

double timeBetweenLooks(double limit) {
    constexpr double looksPerLimit = 8;
    constexpr double shortest = 0.001;
    constexpr double longest = 3600;
    return std::clamp(limit / looksPerLimit, shortest, longest);
}

double GuardedCall::charge(double seconds) {
    double next = 0;
    for (GuardedCall* call = this; call != nullptr; call = call->outer) {
        const double limit = call->sentry->guard().watchdogLimit();
        call->spent = call->spent < 0 ? 0 : call->spent + seconds;
        if (limit > 0 && call->spent >= limit && !call->overdue) {
            call->overdue = !isDebugged();
            call->spent = 0;
        }
        // One that is overdue is looked at often, to find it in its plugin's own code.
        next = next > 0 || limit == 0 ? next : timeBetweenLooks(call->overdue ? 0 : limit);
    }
    return next;
}

// Anywhere but in a plugin's own code, it may hold a lock that others need, such as the heap's.
bool GuardedCall::isToBeStoppedAt(std::uintptr_t instruction) const {
    return overdue && !inHost && !unwinding && sentry->guard().sentryAt(instruction) != nullptr;
}

void GuardedCall::forgive(GuardedCall* innermost) {
    for (GuardedCall* each = innermost; each != nullptr; each = each->outer) {
        each->spent = -1;
        each->overdue = false;
    }
}

void GuardedCall::announceCrashInHost() const {
    announceEnd(*this, " crashed after calling back, outside the plugin\n");
}

void GuardedCall::announceLostHeap() const {
    announceEnd(*this,
                incident->kind() == Fault::Kind::stackOverflow
                    ? " overflowed its stack inside the allocator, which cannot be recovered\n"
                    : " found the heap damaged, which cannot be recovered\n");
}

void HostSide::turnBack(GuardedCall& call) {
    call.incident->begin(call.overdue ? Fault::Kind::timeout : Fault::Kind::stackOverflow);
    call.noteStack(false);
    call.cutShort();
}

}  // namespace graft::host
