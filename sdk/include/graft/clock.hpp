#pragma once
#include <graft/hide_macros.h>

#include <graft/detail/call.hpp>
#include <graft/spawn.hpp>

#include <cstdint>

namespace graft {

/// A World's time and pace. A setting that is changed during a frame applies from the next.
class Clock {
public:
    explicit Clock(GraftWorld* world) : world_(world) {}

    /// The running frame, or else the last; and the seconds of World time at its end.
    std::uint64_t frame() const { return state().frame; }
    double time() const { return state().time; }

    /// Whether this frame or input has run before, and is being run again. Ask before an effect
    /// outside the World, such as a sound. What happens inside the World must not depend on it.
    bool replaying() const { return state().replaying != 0; }

    /// While paused, World time stands still, and only what is marked `whilePaused` ticks.
    Result setPaused(bool paused) const {
        return detail::call<&GraftClockApi::setPaused>(world_, paused ? 1U : 0U);
    }
    bool paused() const { return state().paused != 0; }

    /// From 0 to 1000.
    Result setTimeScale(double scale) const {
        return detail::call<&GraftClockApi::setTimeScale>(world_, scale);
    }
    double timeScale() const { return state().timeScale; }

    /// Zero means no fixed steps. Time beyond `maxSteps` in one frame is dropped.
    Result setFixedStep(double seconds, std::uint32_t maxSteps = 8) const {
        return detail::call<&GraftClockApi::setFixedStep>(world_, seconds, maxSteps);
    }
    double fixedStep() const { return state().fixedStep; }

    /// For the spawns that name none.
    Result setStartPolicy(Start policy) const {
        return detail::call<&GraftClockApi::setStartPolicy>(world_,
                                                            static_cast<GraftStartPolicy>(policy));
    }

    /// Seconds for which no fixed step ran, because frames had reached their limit of steps.
    double droppedTime() const { return state().droppedTime; }
    /// How many messages have had to wait, because a delivery had reached its limit of passes.
    std::uint64_t postponedMessages() const { return state().postponedMessages; }

private:
    GraftClockState state() const {
        GraftClockState found{};
        found.structSize = sizeof(found);
        detail::call<&GraftClockApi::read>(world_, &found);
        return found;
    }

    GraftWorld* world_;
};

}  // namespace graft

#include <graft/restore_macros.h>
