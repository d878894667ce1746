#pragma once

#include "types/type.hpp"

#include <graft/host/result.hpp>

#include <vector>

namespace graft::host {

/// Each way in which some value of the struct `from` could fail to migrate to `to`. A migration
/// function is tried on the old default, and the fields that it reads count as safe.
std::vector<Error> risksOf(const Type& from, const TypePtr& to);

}  // namespace graft::host
