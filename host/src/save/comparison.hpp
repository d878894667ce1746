#pragma once

#include "save/restoration.hpp"

#include <graft/host/history.hpp>

namespace graft::host {

/// The first thing in which a restored World differs from a running one: in an actor, then in a
/// resource or a swarm, then in anything else. What the build of `basis` did not have does not
/// count: added fields, resources and components of archetypes. Nor does what is parked. Its frames
/// are left at zero.
std::optional<Difference> compareWorlds(const Restoration& first, const Restoration& basis,
                                        const Storage& second, const StateKinds& secondKinds);

/// Whether a restored actor lacks the component only because its archetype has just gained it.
bool isNewTo(const Storage& restored, GraftActor actor, TypeIndex type);

}  // namespace graft::host
