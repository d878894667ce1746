// The actors that a command names, by word or inside its JSON.
#pragma once

#include "commands.hpp"

namespace graft::sandbox {

/// A living actor, by a handle as the console spells it, or else by its name.
host::Result<GraftActor> findActor(const Game& game, std::string_view word);

/// As `Survey::search`, but with handles as the console spells them.
std::vector<GraftActor> searchActors(const Game& game, std::string_view text,
                                     std::optional<std::string_view> layer = {});

/// Turns the handles in the JSON into those of the World. A string stays text unless its field
/// refers to an actor.
host::Status readHandles(const Game& game, Arguments& arguments);

/// The JSON after that, with a handle for each reference and a real for each such field. Null if
/// there is none.
host::Value authoredJson(const host::World& world, const Arguments& arguments);

/// For a fault or a difference, whose "actor" is a name or one of the World's own handles.
host::Value withActorSpelled(const Game& game, host::Value value);

}  // namespace graft::sandbox
