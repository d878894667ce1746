// A rename that is declared one build late: the type has been in use beside its parked old values.
#pragma once

#include "storage/findings.hpp"
#include "storage/storage.hpp"

#include <map>

namespace graft::host {

/// Before a reload commits: fails if plugin code throws or crashes on a value to be reclaimed.
Status checkReclaim(const Storage& storage, const Catalog& next, Catalog::LateRename rename);

/// A value in its new type, with the fields that stay parked.
struct Converted {
    Instance value;
    ParkedValues parked;
};

/// Overwrites the renamed type's values with the parked ones. Any that do not fit stay parked.
class Reclaimer {
public:
    Reclaimer(Storage& storage, Catalog::LateRename rename, Findings& findings)
        : storage_(&storage), from_(rename.from), to_(rename.to), findings_(&findings) {}

    TypeIndex from() const { return from_; }
    TypeIndex to() const { return to_; }
    bool newTypeIs(Role role) const { return storage_->catalog().type(to_).is(role); }

    /// Components, the owners of scripts, the resource, and swarm rows.
    void reclaimStored();

    /// Gives where a value of the ValueStore is afterwards. A value of another type stays put.
    ValueKey storeAgain(ValueKey old);

    /// Adds to the findings, and says whether anything has moved.
    bool finish();

private:
    template <class Values>
    std::optional<Converted> convert(const Values& values, Row row, const Prototype& to);
    void moveComponent(GraftActor actor);
    void moveRows(Swarm& swarm);
    bool store(Converted& converted, Cell to);
    bool overwrite(Cell from, Cell to);

    Storage* storage_;
    TypeIndex from_;
    TypeIndex to_;
    Findings* findings_;
    std::map<std::pair<const Prototype*, const Prototype*>, Migration> migrations_;
    Findings::Reclaimed counts_;
};

}  // namespace graft::host
