#pragma once

#include "registry/catalog.hpp"
#include "registry/load_order.hpp"
#include "registry/refusal.hpp"

namespace graft::host {

/// Checks that a struct's name, nested or not, stands for one layout in all the plugins, and a
/// service's name for one table. If a build has changed one that `running` has, the refusal says
/// whom it waits for.
Objection checkAgreement(const Descriptions& plugins, const Catalog& running);

}  // namespace graft::host
