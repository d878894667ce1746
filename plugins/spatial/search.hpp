// The queries. They only read, so any number of threads may run them at once.
#pragma once

#include <graft/plugins/spatial.hpp>

namespace graft::spatial {

std::size_t findInRadius(World world, Vec3 centre, float radius, Filter filter, Found* found,
                         std::size_t capacity);
std::size_t findInBox(World world, Vec3 low, Vec3 high, Filter filter, Found* found,
                      std::size_t capacity);
std::size_t findNearest(World world, Vec3 centre, float reach, Filter filter, Found* found,
                        std::size_t capacity);

}  // namespace graft::spatial
