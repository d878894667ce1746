#pragma once

#include "scene/edits.hpp"

namespace graft::tools {

/// The World's scenes have just changed from `before` to `after`. Removes from the edits what the
/// new texts have overwritten, and updates actors made by commands as if they were entries.
void rebaseEdits(host::World& world, const std::vector<host::Survey::SceneInfo>& before,
                 const std::vector<host::Survey::SceneInfo>& after, std::vector<Edit>& edits);

}  // namespace graft::tools
