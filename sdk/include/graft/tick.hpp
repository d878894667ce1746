#pragma once
#include <graft/hide_macros.h>

#include <graft/abi/batch.h>
#include <graft/abi/schedule.h>

#include <cstdint>

namespace graft {

/// The time that a tick hook or a system gets.
struct Tick {
    /// Seconds that this tick covers, after the time scale: the frame's, one fixed step, or all
    /// that passed since the last `update` where some were left out.
    float dt = 0;
    /// The number of the running frame. The first is 1.
    std::uint64_t frame = 0;
    /// Seconds of World time at the end of the frame, or of the fixed step.
    double time = 0;
    /// How far the end of the frame lies beyond its last fixed step, in steps: 0 to below 1.
    float alpha = 0;
    /// The frame's seconds as the engine gave them, before the time scale.
    float unscaledDt = 0;
};

/// A tick hook's parameter for a resource that it reads.
template <class T>
class Resource {
public:
    explicit Resource(const T& value) : value_(&value) {}

    const T& operator*() const { return *value_; }
    const T* operator->() const { return value_; }

private:
    const T* value_;
};

/// The parts of a frame in which `update` can run.
enum class Group : GraftPhase {
    prePhysics = GRAFT_PHASE_PRE_PHYSICS,
    postPhysics = GRAFT_PHASE_POST_PHYSICS,
    postUpdate = GRAFT_PHASE_POST_UPDATE
};

/// The parts of a frame in which a system can run, in their order.
enum class Phase : GraftPhase {
    frameStart = GRAFT_PHASE_FRAME_START,
    prePhysics = GRAFT_PHASE_PRE_PHYSICS,
    fixedUpdate = GRAFT_PHASE_FIXED_UPDATE,
    physics = GRAFT_PHASE_PHYSICS,
    postPhysics = GRAFT_PHASE_POST_PHYSICS,
    animation = GRAFT_PHASE_ANIMATION,
    postUpdate = GRAFT_PHASE_POST_UPDATE,
    lateUpdate = GRAFT_PHASE_LATE_UPDATE,
    frameEnd = GRAFT_PHASE_FRAME_END
};

/// When a system runs.
struct Schedule {
    Phase phase = Phase::prePhysics;
    /// After the phase's tick hooks, and not before them.
    bool afterTicks = false;
    bool whilePaused = false;
};

namespace detail {

inline Tick wrap(const GraftTick& tick) {
    return {tick.dt, tick.frame, tick.time, tick.alpha, tick.unscaledDt};
}

}  // namespace detail
}  // namespace graft

#include <graft/restore_macros.h>
