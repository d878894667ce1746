#pragma once

#include "catalog/refusal.hpp"
#include "storage/findings.hpp"
#include "storage/storage.hpp"

#include <optional>
#include <vector>

namespace graft::host {

/// The values whose Transients a migration has built afresh.
struct EmptiedTransients {
    std::vector<const Column*> columns;
    std::vector<TypeIndex> swarms;
};

/// Takes one World's storage to a new catalog, in two halves so that a reload can be all or
/// nothing. After `commit` this object holds the replaced values, and destroying it runs the old
/// code.
///
/// For a reload, it looks only at the tables that the catalog's changes concern. For a restored
/// World, whose storage has the catalog already, it looks at all.
class StorageMigration {
public:
    /// `loss` is for the values that are in use. Values of removed types stay parked.
    StorageMigration(Storage& storage, const Catalog& next, Loss loss, Findings& findings)
        : storage_(&storage), next_(&next), loss_(loss), findings_(&findings) {}

    /// For a save in which the type was parked because a build had left it out.
    void treatAsRemoved(TypeIndex type) { removed_.add(type); }

    /// Builds new columns beside the old ones that have to change. It alters nothing in the World,
    /// and does not visit the rows of any other column.
    OptionalRefusal prepare();

    void commit() noexcept;

    /// Whether actors may now lack components that their archetypes declare, or have missed hooks.
    bool needsCatchUp() const { return needsCatchUp_; }

    bool emptiesTransients() const { return !emptied_.columns.empty() || !emptied_.swarms.empty(); }
    EmptiedTransients takeEmptied() noexcept { return std::move(emptied_); }

private:
    struct TableChange {
        Table* table;
        Columns columns;
    };

    struct Rebinding {
        Column* column;
        PrototypePtr prototype;
    };

    struct SwarmChange {
        DenseRows* rows;
        /// Either new rows, or a prototype for the old ones.
        std::unique_ptr<DenseRows> made;
        PrototypePtr prototype;
    };

    IndexSet findChangedTypes();
    OptionalRefusal prepareTable(Table& table, std::optional<ArchetypeIndex> archetype);
    OptionalRefusal prepareSwarm(TypeIndex type, DenseRows& rows);
    OptionalRefusal prepareColumns(Table& table, Members before, Members members);
    /// Sets `made` if the values cannot stay where they are.
    OptionalRefusal prepareColumn(const Table& table, Column& column, Members before,
                                  Members members, std::unique_ptr<Column>& made);
    Migration plan(TypeIndex type, const Prototype& from, const Prototype& to, bool isMember) const;
    bool staysParked(TypeIndex type) const;
    PrototypePtr prototypeFor(const Column& column, Members members) const;
    template <class Values>
    bool staysInPlace(TypeIndex type, const Values& values, const Migration& migration) const;
    Refusal refusal(const Error& error, TypeIndex type, GraftActor actor) const;

    Storage* storage_;
    const Catalog* next_;
    Loss loss_;
    Findings* findings_;
    IndexSet removed_;
    /// The types whose values may point into a build that leaves.
    IndexSet rebuilt_;
    std::vector<TableChange> tables_;
    std::vector<Rebinding> rebindings_;
    std::vector<SwarmChange> swarms_;
    EmptiedTransients emptied_;
    bool needsCatchUp_ = false;
};

}  // namespace graft::host
