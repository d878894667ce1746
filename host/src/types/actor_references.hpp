// Rewrites the references to actors in a value.
#pragma once

#include "types/type.hpp"

#include <functional>

namespace graft::host {

using ActorMapping = std::function<GraftActor(GraftActor)>;

/// Replaces each reference that is not null, at any depth, by what `mapping` gives for it. A part
/// in which none changes is not written.
Status mapActors(const Type& type, void* value, const ActorMapping& mapping);

}  // namespace graft::host
