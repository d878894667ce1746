#pragma once

#include "catalog/catalog.hpp"
#include "catalog/link_scope.hpp"
#include "catalog/refusal.hpp"

namespace graft::host {

/// Checks that a struct's name, nested or not, stands for one layout in all the plugins, and a
/// service's name for one table. If a build has changed a definition that `running` has, the
/// refusal names the plugins that have to be rebuilt. Only the names that the arriving plugins
/// have are checked, since the others have been.
OptionalRefusal checkAgreement(const Descriptions& plugins, const LinkScope& scope,
                               const Catalog& running);

}  // namespace graft::host
