#pragma once

#include "dispatch/dispatcher.hpp"
#include "persist/absent_names.hpp"
#include "persist/node.hpp"

namespace graft::host {

/// Where the warnings of a scene go, or nowhere if it is strict.
Reading::Warn warningsOf(const Dispatcher& world, const Scenes::Scene& scene);

/// Which names of absent plugins it may have.
AbsentNames::Accept toleranceOf(const Scenes::Scene& scene);
void logAbsent(const Dispatcher& world, std::string_view source, const AbsentNames& absent);

/// Adds a scene to a World, its actors as one batch. `loaded` has its source and text. All values
/// are in place before any hook runs, so a mistake anywhere leaves the World as it was. A failed
/// `awake` costs only its actor.
Status instantiateScene(Dispatcher& world, Scenes::Scene loaded, AbsentNames absent);

}  // namespace graft::host
