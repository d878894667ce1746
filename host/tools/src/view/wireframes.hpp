#pragma once

#include "view/scenery.hpp"

namespace graft::tools {

/// The colliders and the joints of the bodies in view. A joint's ends get rings of that radius.
std::vector<Wire> wiresOf(Scenery& scenery, const ViewArea& area, float ringRadius);

}  // namespace graft::tools
