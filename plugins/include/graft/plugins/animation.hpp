// The "animation" plugin, version 1.0: keyframed clips on any numeric field, with markers.
#pragma once
#include <graft/hide_macros.h>

#include <graft/graft.hpp>

#include <string>

namespace graft::animation {

enum class Repeat { once, loop, backAndForth };
GRAFT_ENUM(Repeat, once, loop, backAndForth);

/// Plays a clip on its actor's components. `actor.set(Animator{.clip = "door.json"})` starts one.
struct Animator {
    /// The name of an asset; empty for none.
    std::string clip{};
    Repeat repeat = Repeat::once;
    /// Below zero it plays backward. Going back and forth changes its sign.
    float speed = 1;
    /// False holds it.
    bool playing = true;
    /// Seconds into the clip. Writing it jumps there, past any markers.
    double time = 0;
    /// The clip that has begun to play. If `clip` becomes another, that starts from its beginning.
    std::string begun{};
    /// The plugin sets it while a clip that is played once rests at its end.
    bool finished = false;

    bool validate(Actor self) const;
};
GRAFT_TYPE(Animator, "animation.Animator");

}  // namespace graft::animation

#include <graft/restore_macros.h>
