// The actors that a command names, by word or inside its JSON.
#pragma once

#include "console/commands.hpp"

namespace graft::tools {

/// A living actor, by a handle in the console's format, or else by its name.
host::Result<GraftActor> findActor(const Game& game, std::string_view word);

/// The same for a member of a request. Zero if it is missing, or if the actor is.
GraftActor actorOrNone(const Game& game, const host::Value& word);

/// As `Survey::search`, but with handles in the console's format.
std::vector<GraftActor> searchActors(const Game& game, std::string_view text,
                                     std::optional<std::string_view> layer = {});

/// Converts the handles in the JSON to the World's own handles. A string stays text unless its
/// field refers to an actor.
host::Status readHandles(const Game& game, Invocation& arguments);

/// The JSON after `readHandles`, with a handle for each reference and a real for each real field.
/// Null if the command has no JSON.
host::Value authoredJson(const host::World& world, const Invocation& arguments);

/// For a fault or a difference, whose "actor" is a name or one of the World's own handles.
host::Value formatActorIn(const Game& game, host::Value value);

}  // namespace graft::tools
