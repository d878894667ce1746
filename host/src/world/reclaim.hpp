// A rename that is declared one build late: the type has been in use beside its parked former self.
#pragma once

#include "world/findings.hpp"
#include "world/pools.hpp"

#include <map>

namespace graft::host {

/// Before a reload commits: fails if plugin code does on a value that is to be reclaimed.
Status rehearseReclaim(const Storage& storage, const Catalog& next, Catalog::LateRename rename);

/// A value in its new type, with the fields that stay parked.
struct Converted {
    Instance value;
    ParkedValues parked;
};

/// Moves parked values to the renamed type, over what it holds. One that does not fit stays parked.
class Reclaimer {
public:
    Reclaimer(Storage& storage, Catalog::LateRename rename, Findings& findings)
        : storage_(&storage), from_(rename.from), to_(rename.to), findings_(&findings) {}

    /// Components, scripts, the resource, swarm rows, and what pools and prefabs give.
    void reclaimStored(Pools& pools, Prefabs& prefabs);

    /// Gives where a value of the stash is afterwards. One of another type stays where it is.
    Stashed restash(Stashed old, GraftActor actor = 0);

    /// Adds to the findings, and says whether anything has moved.
    bool finish();

private:
    std::optional<Converted> convert(const Prototype& from, const void* value,
                                     const ParkedValues* parked, const Prototype& to);
    std::optional<Converted> convert(Cell from, const Prototype& to);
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
