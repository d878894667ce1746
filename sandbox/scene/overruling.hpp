#pragma once

#include "edits.hpp"

namespace graft::sandbox {

/// The World has just gone from the scenes `before` to `after`. Takes from the edits what the new
/// texts have overwritten, and has the actors that commands made follow as entries would.
void overrule(host::World& world, const std::vector<host::Survey::SceneInfo>& before,
              const std::vector<host::Survey::SceneInfo>& after, std::vector<Edit>& edits);

}  // namespace graft::sandbox
