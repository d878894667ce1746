#pragma once

#include "clip.hpp"

#include <graft/plugins/animation.hpp>

namespace graft::animation {

/// More than this in one frame are left out, with their markers.
inline constexpr int mostPasses = 4096;

/// Whether it has finished, and nothing has been written since that gives it a way to go.
bool restsAtEnd(const Animator& animator, const Clip& clip);

/// Moves the animator on by `dt`, and raises the markers on the way. All that it goes by is in the
/// component, so neither a reload nor a restore can repeat or lose one. False if it left out
/// passes.
bool advance(Actor actor, Animator& animator, const Clip& clip, double dt);

}  // namespace graft::animation
