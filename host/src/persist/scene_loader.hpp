#pragma once

#include "dispatch/dispatcher.hpp"
#include "persist/node.hpp"

namespace graft::host {

/// Where the warnings of a scene go, or nowhere if it is strict.
Reading::Warn warningsOf(const Dispatcher& world, const Scenes::Scene& scene);

/// Adds a scene to a World, its actors as one batch. `loaded` has its source and text. All values
/// are in place before any hook runs, so a mistake anywhere leaves the World as it was. A failed
/// `awake` costs only its actor.
Status instantiateScene(Dispatcher& world, Scenes::Scene loaded);

}  // namespace graft::host
