#pragma once

#include "mirror.hpp"

namespace graft::physics {

/// The first running collider between two points that are in range. Of equal hits, it gives the one
/// with the lowest handle and index.
RayHit firstHit(World world, Mirror& mirror, Vec3 from, Vec3 to, const RayFilter& filter);
/// The same for an outline that is in range.
ShapeHit firstHit(World world, Mirror& mirror, const Outline& outline, Vec3 from, Vec3 to,
                  const RayFilter& filter);

}  // namespace graft::physics
