#pragma once

#include "registry/catalog.hpp"

#include <graft/host/report.hpp>

#include <set>
#include <vector>

namespace graft::host {

/// What going from one catalog to the next does to each type, for the report. `migrated` are the
/// types of which some values were rebuilt.
std::vector<Report::TypeChange> typeChanges(const Catalog& before, const Catalog& after,
                                            const std::set<TypeIndex>& migrated);

}  // namespace graft::host
