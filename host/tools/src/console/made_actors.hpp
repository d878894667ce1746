// Gives the actors that `spawn` and `clone` make in Edit the entries that a scene would have.
#pragma once

#include "console/commands.hpp"

namespace graft::tools {

/// Each runs its command, and adds a copy of `edit` for each actor that it has made.
Reply spawnAndTrack(Game& game, const BuiltInCommand& command, const Invocation& arguments,
                    Edit edit);
Reply cloneAndTrack(Game& game, const Invocation& arguments, const Edit& edit);

/// The living children of an actor, and theirs, each after its parent.
std::vector<GraftActor> descendantsOf(const host::World& world, GraftActor actor);

}  // namespace graft::tools
