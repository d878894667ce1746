#pragma once

#include "types/type.hpp"

#include <graft/host/schema.hpp>

namespace graft::host {

/// For a type that is not parked.
Schema publicSchema(const Type& type);

}  // namespace graft::host
