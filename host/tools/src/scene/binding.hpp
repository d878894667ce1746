#pragma once

#include <graft/host/survey.hpp>

#include <map>

namespace graft::tools {

/// Ids and names of a scene's text, with the actors that they mean there.
using ActorNames = std::map<std::string, GraftActor>;

/// What `authoredValue` takes for the components of an entry or a prefab, or for the resources.
host::Value asEntry(const host::Value& owner, std::string_view section);

/// Turns the references named in `actorNames` into handles, in a section of `scene`'s text. Where
/// no loaded type says whether a string is a reference, it stays, and a problem is returned.
std::vector<std::string> bindReferences(const host::Survey& survey,
                                        const host::Survey::SceneInfo& scene,
                                        const ActorNames& actorNames, host::Value& owner,
                                        std::string_view section);

}  // namespace graft::tools
