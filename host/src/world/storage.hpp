#pragma once

#include "registry/catalog.hpp"
#include "world/actor_records.hpp"
#include "world/layers.hpp"
#include "world/names.hpp"
#include "world/sparse_pool.hpp"
#include "world/stash.hpp"
#include "world/table.hpp"

#include <memory>
#include <string>
#include <vector>

namespace graft::host {

/// A World's actors and values. It calls no hook, and checks no rule of the lifecycle.
///
/// An actor stays in its archetype's table for life. Removing a declared component empties its
/// cell; a component that the archetype does not declare lives in its type's sparse pool. An actor
/// has at most one value of a type. Functions that take an actor need one that `actors().find`
/// finds.
class Storage {
public:
    explicit Storage(const Catalog& catalog) : catalog_(&catalog) {}

    const Catalog& catalog() const { return *catalog_; }
    ActorRecords& actors() { return actors_; }
    const ActorRecords& actors() const { return actors_; }
    Names& names() { return names_; }
    const Names& names() const { return names_; }
    Layers& layers() { return layers_; }
    const Layers& layers() const { return layers_; }
    Stash& stash() { return stash_; }
    const Stash& stash() const { return stash_; }

    /// Both in the order of their first use, which is the order of a tick. They grow in callbacks.
    const std::vector<ArchetypeIndex>& archetypesInUse() const { return archetypesInUse_; }
    const std::vector<TypeIndex>& poolsInUse() const { return poolsInUse_; }
    Table& table(ArchetypeIndex archetype) const { return *tables_[archetype]; }
    /// Null if the type was never attached.
    SparsePool* pool(TypeIndex type) const {
        return type < pools_.size() ? pools_[type].get() : nullptr;
    }

    /// An actor with its archetype's default values.
    Result<GraftActor> addActor(ArchetypeIndex archetype);
    void removeActor(GraftActor actor);

    /// A parked component counts as absent.
    Cell find(GraftActor actor, TypeIndex type) const {
        const ActorRecord& record = actors_[actor];
        Column* column = table(record.archetype).columns().find(type);
        if (column != nullptr && column->has(record.row)) {
            return {column, record.row};
        }
        const SparsePool* attached = record.firstAttached != noType ? pool(type) : nullptr;
        const Row row =
            attached != nullptr && !attached->isParked() ? attached->find(actor) : noRow;
        return row != noRow ? Cell(&attached->column(), row) : Cell();
    }

    /// Adds an absent component: a copy of `source`, or the default. Tests false if making it
    /// fails.
    Cell insert(GraftActor actor, TypeIndex type, const void* source);
    void erase(GraftActor actor, TypeIndex type);

    /// Calls `visit(Cell)` for declared components in their order, then attached ones in theirs.
    /// It may add actors, but must not add or erase this actor's components.
    template <class Visitor>
    void forEachComponent(GraftActor actor, Visitor visit) const {
        visitCells(actor, table(actors_[actor].archetype).columns().declared(), visit,
                   [](const SparsePool& pool) { return !pool.isParked(); });
    }

    /// The same for those that have `hook`.
    template <class Visitor>
    void forEachWithHook(GraftActor actor, Hook hook, Visitor visit) const {
        visitCells(actor, table(actors_[actor].archetype).columns().withHook(hook), visit,
                   [hook](const SparsePool& pool) {
                       return !pool.table().columns().withHook(hook).empty();
                   });
    }

    /// The same for all that is stored, parked or not, in no particular order.
    template <class Visitor>
    void forEachStored(GraftActor actor, Visitor visit) const {
        visitCells(actor, table(actors_[actor].archetype).columns().all(), visit,
                   [](const SparsePool& /*pool*/) { return true; });
    }

    /// How messages refer to an actor, living or not: by name, or else by handle.
    std::string label(GraftActor actor) const;

private:
    friend class StorageMigration;

    template <class Declared, class Visitor, class Filter>
    void visitCells(GraftActor actor, const Declared& columns, Visitor& visit,
                    Filter wanted) const {
        const ActorRecord record = actors_[actor];
        for (const auto& column : columns) {
            if (column->has(record.row)) {
                visit(Cell(&*column, record.row));
            }
        }
        for (TypeIndex type = record.firstAttached; type != noType;) {
            const SparsePool& attached = *pools_[type];
            const Row row = attached.find(actor);
            type = attached.next(row);
            if (wanted(attached)) {
                visit(Cell(&attached.column(), row));
            }
        }
    }

    Table& ensureTable(ArchetypeIndex archetype);
    Cell attach(GraftActor actor, TypeIndex type);
    void detach(GraftActor actor, TypeIndex type);
    TypeIndex& linkTo(GraftActor actor, TypeIndex type);

    const Catalog* catalog_;
    ActorRecords actors_;
    Names names_;
    Layers layers_;
    Stash stash_;
    std::vector<std::unique_ptr<Table>> tables_;
    std::vector<std::unique_ptr<SparsePool>> pools_;
    std::vector<ArchetypeIndex> archetypesInUse_;
    std::vector<TypeIndex> poolsInUse_;
};

}  // namespace graft::host
