#pragma once

#include "schema/type.hpp"

#include <string>

namespace graft::host {

/// The first thing in which two layouts differ, such as "only one has the field hp".
std::string firstDifference(const Type& left, const Type& right);

}  // namespace graft::host
