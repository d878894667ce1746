#pragma once

#include "registry/refusal.hpp"
#include "world/storage.hpp"

#include <cstdint>
#include <set>
#include <vector>

namespace graft::host {

/// Takes one World's storage to a new catalog, in two halves so that a reload can be all or
/// nothing. After `commit` this object holds the replaced values, and destroying it runs the old
/// code.
class StorageMigration {
public:
    StorageMigration(Storage& storage, const Catalog& next) : storage_(&storage), next_(&next) {}

    /// Builds beside the old columns those that have to change. It alters nothing in the World, and
    /// does not visit the rows of any other column.
    Objection prepare();

    void commit() noexcept;

    /// Whether actors may now have components that are owed to them, or have missed hooks.
    bool needsCatchUp() const { return needsCatchUp_; }
    std::uint64_t migratedValues() const { return migratedValues_; }
    const std::set<TypeIndex>& migratedTypes() const { return migratedTypes_; }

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

    Objection prepareSwarm(TypeIndex type, DenseRows& rows);
    Objection prepareTable(Table& table, Members members);
    PrototypePtr prototypeFor(const Column& column, Members members) const;
    template <class Values>
    bool staysInPlace(TypeIndex type, const Values& values, const Migration& migration) const;
    Refusal refusal(const Error& error, TypeIndex type, GraftActor actor) const;

    Storage* storage_;
    const Catalog* next_;
    std::vector<TableChange> tables_;
    std::vector<Rebinding> rebindings_;
    std::vector<SwarmChange> swarms_;
    bool needsCatchUp_ = false;
    std::uint64_t migratedValues_ = 0;
    std::set<TypeIndex> migratedTypes_;
};

}  // namespace graft::host
