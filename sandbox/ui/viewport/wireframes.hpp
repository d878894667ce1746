#pragma once

#include "ui/viewport/scenery.hpp"

namespace graft::sandbox {

/// Outlines the colliders and the joints of the bodies in view.
void paintWireframes(const host::World& world, Scenery& scenery, const Canvas& canvas);

}  // namespace graft::sandbox
