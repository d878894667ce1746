#include "guard/thread_watch.hpp"

#include "base/text.hpp"
#include "guard/plugin_guard.hpp"

#include <algorithm>
#include <limits>

namespace graft::host {
namespace {

// A call that is overdue is visited about every 10 ms. It is best stopped in its own plugin's code,
// where it has no library's lock, and where no service that it calls takes the blame. Failing that,
// any plugin's code will do, and at last almost any place.
//
// The plugin's code includes the templates of its containers, which must not be left half changed.
// So the first visit waits for a return into its outermost frame, and each further one for a return
// into the next frame. The first that is returned to is the one with the loop.
constexpr unsigned visitsForOuterFrames = 32;
constexpr unsigned visitsForOwnCode = 38;
constexpr unsigned visitsForPluginCode = 46;
/// After these it is stuck where it cannot be left, and is seldom visited.
constexpr unsigned frequentVisits = 100;

using Instructions = std::span<const std::uintptr_t>;

/// The frame at `depth` in the outermost run of the plugin's frames, or the innermost frame of that
/// run if it is shorter. The number of frames if there is none. A run further in is a callback, and
/// the library that calls it may have a lock.
std::size_t findOwnFrame(const PluginGuard& pluginGuard, Instructions frames, std::size_t depth) {
    const auto isOwn = [&](std::uintptr_t instruction) { return pluginGuard.holds(instruction); };
    const auto outermost = std::find_if(frames.rbegin(), frames.rend(), isOwn);
    if (outermost == frames.rend()) {
        return frames.size();
    }
    const auto length =
        static_cast<std::size_t>(std::find_if_not(outermost, frames.rend(), isOwn) - outermost);
    return static_cast<std::size_t>(frames.rend() - outermost) - std::min(depth + 1, length);
}

void noteTimeout(Incident& incident, Instructions frames, bool interrupted) {
    incident.beginTimeout(interrupted);
    for (const std::uintptr_t instruction : frames) {
        incident.addFrame(instruction);
    }
}

template <std::size_t size>
void copyText(std::array<char, size>& place, std::string_view text) {
    place[text.copy(place.data(), size - 1)] = '\0';
}

}  // namespace

void ThreadWatch::setPolicy(const Policy& policy) {
    warns_ = policy.warns;
    interrupted_ = policy.interrupted;
    if (limit_.exchange(policy.limit) != policy.limit) {
        forgetLastVisit();
    }
}

std::optional<ThreadWatch::Warning> ThreadWatch::takeWarning() {
    if (!hasWarning_) {
        return std::nullopt;
    }
    const std::string_view type = type_.data();
    Warning warning{plugin_.data(), concat(callback_.data(), type.empty() ? "" : " of ", type),
                    place_.place()};
    hasWarning_ = false;
    return warning;
}

bool ThreadWatch::visit(GuardedCall& innermost, void* registers) {
    const double now = clock();
    const double limit = limit_;
    const double warningTime = limit * shareBeforeWarning;
    double next = std::numeric_limits<double>::infinity();
    // The time that a call has waited for a long one inside it does not count.
    double waitingSince = now;
    for (GuardedCall* call = &innermost; call != nullptr && call->began >= 0; call = call->outer) {
        if (waitingSince - call->began < warningTime) {
            next = waitingSince == now ? std::min(next, call->began + warningTime) : next;
            continue;
        }
        waitingSince = call->began;
        if (warns_ && !call->warned) {
            noteWarning(innermost, *call, registers);
            // A warning that comes late still leaves time to read it.
            call->began = std::max(waitingSince, now + warningTime - limit);
            next = std::min(next, call->warned ? call->began + limit : now);
        } else if (now - call->began < limit) {
            next = std::min(next, call->began + limit);
        } else if (tryToStop(innermost, *call, registers)) {
            nextVisit_ = now;
            return true;
        } else {
            // The calls around this one have to wait their turn: a diversion hides their frames.
            next = std::min(next, call->visits < frequentVisits ? now : now + warningTime);
            break;
        }
    }
    nextVisit_ = next;
    return false;
}

void ThreadWatch::noteWarning(GuardedCall& innermost, GuardedCall& call, void* registers) {
    if (hasWarning_) {
        return;
    }
    VisitedStack stack;
    call.undoDiversion(registers);
    if (!WatchedThread::readStack(innermost, call, registers, stack)) {
        return;
    }
    // Other libraries' debug information would take long to read, and has no line of the user's.
    place_.begin(Fault::Kind::timeout);
    for (const std::uintptr_t instruction : stack.frames.stack()) {
        if (call.pluginGuard->isLinked() ||
            call.pluginGuard->guard().pluginAt(instruction) != nullptr) {
            place_.addFrame(instruction);
        }
    }
    copyText(plugin_, call.pluginGuard->name());
    copyText(callback_, call.name->callback);
    copyText(type_, call.name->type);
    call.warned = true;
    hasWarning_ = true;
}

bool ThreadWatch::tryToStop(GuardedCall& innermost, GuardedCall& call, void* registers) const {
    VisitedStack stack;
    call.undoDiversion(registers);
    if (!WatchedThread::readStack(innermost, call, registers, stack)) {
        return false;
    }
    const Instructions frames = stack.frames.stack();
    const PluginGuard& pluginGuard = *call.pluginGuard;
    const unsigned visits = call.visits++;
    std::size_t target =
        findOwnFrame(pluginGuard, frames, visits < visitsForOuterFrames ? visits : frames.size());
    if (target == frames.size() || visits >= visitsForOwnCode) {
        target = pluginGuard.guard().findPluginFrame(frames);
    }
    const bool isRunning = &call == &innermost && !call.isInHost() && !frames.empty();
    if (isRunning &&
        (target == 0 || (visits >= visitsForPluginCode && !pluginGuard.isInEngine(frames) &&
                         !holdsSystemLock(frames)))) {
        noteTimeout(call.incident, frames, interrupted_);
        return true;
    }
    if (target != frames.size() && stack.returnSlots[target] != ReturnSlot{}) {
        noteTimeout(call.incident, frames.subspan(target), interrupted_);
        call.divert(stack.returnSlots[target]);
    } else if (visits >= visitsForPluginCode) {
        noteTimeout(call.incident, {}, interrupted_);
        call.overdue = true;
    }
    return false;
}

}  // namespace graft::host
