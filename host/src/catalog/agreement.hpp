#pragma once

#include "catalog/catalog.hpp"
#include "catalog/load_order.hpp"
#include "catalog/refusal.hpp"

namespace graft::host {

/// Checks that a struct's name, nested or not, stands for one layout in all the plugins, and a
/// service's name for one table. If a build has changed a definition that `running` has, the
/// refusal names the plugins that have to be rebuilt.
OptionalRefusal checkAgreement(const Descriptions& plugins, const Catalog& running);

}  // namespace graft::host
