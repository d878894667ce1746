// What going from one catalog to the next means for the stored values.
#pragma once

#include "catalog/catalog.hpp"

namespace graft::host {

/// Whether values of the type may point into a build that `before` has and `after` has not, so that
/// they have to be rebuilt even if their layout stays.
bool mayPointIntoLeavingBuild(const Catalog& before, const Catalog& after, TypeIndex type);

/// False if no field can have moved from one component to another, as when only code has changed.
bool mayMoveFields(const Catalog& before, const Catalog& after);

}  // namespace graft::host
