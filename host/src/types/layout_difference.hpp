#pragma once

#include "types/type.hpp"

#include <string>

namespace graft::host {

/// The first thing in which two layouts differ, such as "only one has the field hp". `path` is
/// that of the field which has these types, or empty for a whole struct.
std::string firstDifference(const Type& left, const Type& right, const std::string& path = {});

}  // namespace graft::host
