#pragma once

#include "clip.hpp"

#include <graft/plugins/animation.hpp>

namespace graft::animation {

/// Further passes in one frame are skipped, with their markers.
inline constexpr int mostPasses = 4096;

/// Whether the animator has finished, and no later write has given it more to play.
bool isAtEnd(const Animator& animator, const Clip& clip);

struct Advance {
    bool hasBegun = false;
    bool hasSkippedPasses = false;
};

/// Advances the animator by `dt`, and raises the markers on the way. All state is in the component,
/// so neither a reload nor a restore can repeat or lose a marker. Neither `dt` nor the speed may
/// be zero.
Advance advance(Actor actor, Animator& animator, const Clip& clip, double dt);

}  // namespace graft::animation
