#pragma once

#include "scene/edits.hpp"

namespace graft::tools {

/// Call it after a replay from frame `from`, when the `older` actors lived. A replay makes actors
/// again, perhaps with other handles, and runs the other commands on their old handles. This
/// updates the edits to match, and warns of each edit that has missed its actor.
void followReplay(const host::World& world, std::uint64_t from,
                  const std::vector<GraftActor>& older, std::vector<Edit>& edits);

}  // namespace graft::tools
