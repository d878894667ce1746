#pragma once

#include "edits.hpp"

namespace graft::sandbox {

/// After a replay from frame `from`, where the `older` actors lived. A replay makes actors again,
/// perhaps with other handles, and runs the other commands on the handles that they had. This makes
/// the edits say what has happened, and warns of each that has missed its actor.
void followReplay(const host::World& world, std::uint64_t from,
                  const std::vector<GraftActor>& older, std::vector<Edit>& edits);

}  // namespace graft::sandbox
