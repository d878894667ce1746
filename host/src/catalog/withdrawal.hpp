#pragma once

#include "catalog/catalog.hpp"
#include "catalog/link_scope.hpp"

namespace graft::host {

/// Takes out of a copy of the previous catalog what its withdrawn plugins have put in, and gives
/// the other plugins their new ranks.
class Withdrawal {
public:
    Withdrawal(Catalog& catalog, const Catalog& previous, const LinkScope& scope)
        : catalog_(&catalog), previous_(&previous), scope_(&scope) {}

    /// Gives the types that the withdrawn plugins have declared. Their entries have lost those
    /// users, and are otherwise as they were.
    IndexSet run(const Descriptions& plugins);

private:
    void withdraw(PluginRank former, IndexSet& declared);
    void renumber();

    Catalog* catalog_;
    const Catalog* previous_;
    const LinkScope* scope_;
};

}  // namespace graft::host
