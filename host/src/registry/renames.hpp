#pragma once

#include "registry/catalog.hpp"
#include "registry/shared_options.hpp"

namespace graft::host {

/// Makes a new catalog's entries follow the former names that its plugins declare.
class Renames {
public:
    Renames(Catalog& catalog, const Catalog& previous, const Descriptions& plugins)
        : catalog_(&catalog), previous_(&previous), plugins_(&plugins) {}

    /// Before the plugins are linked: gives a name that no entry has to the entry with one of its
    /// former names, or that has it as a former name, unless that entry is still in use.
    void follow(const SharedOptions& options);

    /// Afterwards: joins what was left behind under a former name to the entry that has been in use
    /// beside it, because the rename was declared late.
    void catchUp();

private:
    void renameType(TypeIndex index, const std::string& name);
    void renameArchetype(ArchetypeIndex index, const std::string& name);
    void catchUpTypes();
    void catchUpArchetypes();

    Catalog* catalog_;
    const Catalog* previous_;
    const Descriptions* plugins_;
};

}  // namespace graft::host
