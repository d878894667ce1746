#pragma once

#include "schema/type.hpp"

#include <graft/host/result.hpp>

#include <vector>

namespace graft::host {

/// Each way in which some value of the struct `from` would refuse its migration to `to`. A
/// migration function is tried on the old default, and answers for the fields that it then reads.
std::vector<Error> risksOf(const Type& from, const TypePtr& to);

}  // namespace graft::host
