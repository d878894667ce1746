#pragma once

#include "dispatch/dispatcher.hpp"
#include "persist/scene_format.hpp"

#include <string_view>

namespace graft::host {

/// Adds a scene's actors to a World, as one batch. All values are in place before any hook runs, so
/// a mistake anywhere in the scene leaves the World as it was. A failed `awake` costs only its
/// actor.
Status instantiateScene(Dispatcher& world, std::string_view name, std::string_view json,
                        const UnknownKeyPolicy& onUnknownKey);

}  // namespace graft::host
