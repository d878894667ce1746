#pragma once

#include "catalog/catalog.hpp"
#include "catalog/link_scope.hpp"
#include "catalog/shared_options.hpp"

namespace graft::host {

/// Makes a new catalog's entries follow the former names that its plugins declare.
class Renames {
public:
    Renames(Catalog& catalog, const Catalog& previous, const Descriptions& plugins)
        : catalog_(&catalog), previous_(&previous), plugins_(&plugins) {}

    /// Before linking: renames an entry that is no longer declared to a declared name that has no
    /// entry, if either lists the other as a former name. The plugins that stay and use a type
    /// under its former name are added to `scope`.
    void follow(const SharedOptions& options, LinkScope& scope);

    /// After linking, for renames that were declared late: these join the entry that was left under
    /// a former name to the entry that is in use.
    void catchUpTypes();
    void catchUpArchetypes();

private:
    void followTypes(const SharedOptions& options, LinkScope& scope);
    void followArchetypes(const LinkScope& scope);

    Catalog* catalog_;
    const Catalog* previous_;
    const Descriptions* plugins_;
};

}  // namespace graft::host
