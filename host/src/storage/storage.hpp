#pragma once

#include "catalog/catalog.hpp"
#include "storage/actor_records.hpp"
#include "storage/layers.hpp"
#include "storage/names.hpp"
#include "storage/slots.hpp"
#include "storage/sparse_pool.hpp"
#include "storage/swarm.hpp"
#include "storage/table.hpp"
#include "storage/value_store.hpp"

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace graft::host {

class Shuffling;

/// A World's actors and values. It calls no hook, and checks no rule of the lifecycle.
///
/// An actor stays in its archetype's table for life. Removing a declared component empties its
/// cell; a component that the archetype does not declare lives in its type's sparse pool. An actor
/// has at most one value of a type. Functions that take an actor need one that `actors().find`
/// finds.
class Storage : public StateKind {
public:
    Storage(const Catalog& catalog, Memory& memory) : catalog_(&catalog), memory_(&memory) {}

    const Catalog& catalog() const { return *catalog_; }
    ActorRecords& actors() { return actors_; }
    const ActorRecords& actors() const { return actors_; }
    Names& names() { return names_; }
    const Names& names() const { return names_; }
    Layers& layers() { return layers_; }
    const Layers& layers() const { return layers_; }
    ValueStore& valueStore() { return valueStore_; }
    const ValueStore& valueStore() const { return valueStore_; }
    Slots& slots() { return slots_; }
    const Slots& slots() const { return slots_; }
    Memory& memory() const { return *memory_; }
    WriteVersions& versions() { return versions_; }
    const WriteVersions& versions() const { return versions_; }

    /// Null unless the orders that are not promised are being permuted.
    Shuffling* shuffling() const { return shuffling_.get(); }

    /// As a kind of state, it stands for the resources. `reclaim` also moves components and swarms.
    void save(StateWriter& writer) const override;
    void restore(StateReader& reader, Node root) override;
    void copyState(StateCopier& copier) override;
    void forEachValue(const ValueVisitor& visit) override;
    void reclaim(Reclaimer& reclaimer) override;

    /// Whether both its own switch and its layer's are on.
    [[gnu::always_inline]] bool isSwitchedOn(const ActorRecord& record) const {
        return record.active && isPresented(record);
    }
    [[gnu::always_inline]] bool isPresented(const ActorRecord& record) const {
        return GRAFT_USUALLY(!layers_.hasWithheld()) || layers_[record.layer].presented;
    }

    /// Those that take a handle take any.
    [[gnu::always_inline]] bool isLive(GraftActor actor) const {
        const ActorRecord* const record = actors_.recordOf(actor);
        return record != nullptr && record->active && !record->dying &&
               record->stage > Stage::drafted && isPresented(*record);
    }
    /// Whether events can reach it: it is live, and has started.
    [[gnu::always_inline]] bool isReachable(GraftActor actor) const {
        const ActorRecord* const record = actors_.recordOf(actor);
        return record != nullptr && isReachable(*record);
    }
    [[gnu::always_inline]] bool isReachable(const ActorRecord& record) const {
        return record.isRunning() && isPresented(record);
    }
    bool isStarting(GraftActor actor) const {
        return isLive(actor) && actors_[actor].stage != Stage::started;
    }

    /// Both in the order of their first use, which is the order of a tick. They grow in callbacks.
    const std::vector<ArchetypeIndex>& archetypesInUse() const { return archetypesInUse_; }
    const std::vector<TypeIndex>& attachedTypes() const { return attachedTypes_; }
    Table& table(ArchetypeIndex archetype) const { return *tables_[archetype]; }
    /// Null if the archetype was never used.
    Table* findTable(ArchetypeIndex archetype) const {
        return archetype < tables_.size() ? tables_[archetype].get() : nullptr;
    }
    /// Null if the type was never attached.
    SparsePool* sparsePool(TypeIndex type) const {
        return type < sparsePools_.size() ? sparsePools_[type].get() : nullptr;
    }

    /// Call each at most once for an archetype or type.
    Table& addTable(ArchetypeIndex archetype, Members columns);
    SparsePool& addSparsePool(const ArchetypeEntry::Component& member);
    Swarm& addSwarm(const ArchetypeEntry::Component& member);

    /// Ends the tables, sparse pools and swarms beyond the first so many. No actor may be in them.
    void keepFirst(std::size_t archetypes, std::size_t attachedTypes, std::size_t swarms) noexcept;

    /// Calls `visit(Table&)` for the tables whose rows can belong to actors.
    template <class Visitor>
    void forEachTable(Visitor visit) const {
        for (const ArchetypeIndex archetype : archetypesInUse_) {
            visit(table(archetype));
        }
        for (const TypeIndex type : attachedTypes_) {
            visit(sparsePools_[type]->table());
        }
        for (const std::unique_ptr<Table>& stored : valueStore_.tables()) {
            if (stored) {
                visit(*stored);
            }
        }
    }

    /// Calls `visit(Table&, Column&)` for each column of those tables, parked or not.
    void forEachColumn(const std::function<void(Table&, Column&)>& visit) const;

    /// A row with the archetype's default values, and no actor yet. If a value cannot be made, it
    /// is `noRow`, and `failed` is that type.
    Row addRow(ArchetypeIndex archetype, TypeIndex& failed) {
        Table& target = findTable(archetype) != nullptr
                            ? table(archetype)
                            : addTable(archetype, catalog_->archetype(archetype).components);
        const Row row = target.addRow(0);
        for (Column* column : target.columns().declared()) {
            if (!column->fill(row)) [[unlikely]] {
                failed = column->type();
                abandonRow(target, row);
                return noRow;
            }
        }
        return row;
    }
    /// Makes a draft in a row from `addRow`.
    GraftActor addActorAt(ArchetypeIndex archetype, Row row) {
        const GraftActor actor = actors_.add(archetype, row, Stage::drafted, false);
        table(archetype).setActor(row, actor);
        return actor;
    }
    /// Erases the actor's slots and attached components.
    void eraseAttached(GraftActor actor);
    /// Removes the actor's record and name, once `releaseValues` of the Pools has left nothing
    /// else.
    void removeActor(GraftActor actor, Handle handle = Handle::seen) {
        if (actors_[actor].named) {
            names_.remove(actor);
        }
        layers_.place(actor, 0);
        actors_.remove(actor, handle);
    }
    /// For a living actor. An empty name takes its name away.
    void rename(GraftActor actor, std::string_view name);

    /// The World's value of a type that is or was a resource. It tests false if there is none.
    Cell resource(TypeIndex type) const {
        const bool made = type < resources_.size() && resources_[type] != noRow;
        return made ? valueStore_[{type, resources_[type]}] : Cell();
    }
    [[nodiscard]] bool addResource(TypeIndex type);
    void eraseResource(TypeIndex type) {
        valueStore_.drop({type, std::exchange(resources_[type], noRow)});
    }

    /// In the order of their first use.
    const std::vector<std::unique_ptr<Swarm>>& swarms() const { return swarms_; }
    /// Null if nothing was ever added to it.
    Swarm* findSwarm(TypeIndex type) const;
    Swarm& ensureSwarm(TypeIndex type);

    /// A parked component counts as absent.
    [[gnu::always_inline]] Cell find(GraftActor actor, TypeIndex type) const {
        const Cell cell = findDeclared(actor, type);
        return cell || actors_[actor].firstAttached == noType ? cell : findAttached(actor, type);
    }
    [[gnu::always_inline]] Cell findDeclared(GraftActor actor, TypeIndex type) const {
        const ActorRecord& record = actors_[actor];
        Column* const column = table(record.archetype).columns().find(type);
        return column != nullptr && column->has(record.row) ? Cell(column, record.row) : Cell();
    }
    Cell findAttached(GraftActor actor, TypeIndex type) const {
        const SparsePool* attached = sparsePool(type);
        const Row row =
            attached != nullptr && !attached->isParked() ? attached->find(actor) : noRow;
        return row != noRow ? Cell(&attached->column(), row) : Cell();
    }

    /// Counts the actor as changed, in its own table and in those of its attached components.
    void noteChanged(GraftActor actor) const {
        const ActorRecord& record = actors_[actor];
        table(record.archetype).tiles().noteChanged(record.row);
        forEachAttached(actor, [](Cell cell) { cell.column().tiles().noteChanged(cell.row()); });
    }

    /// The hooks that the actor may have. With scripts, or anything parked, that is all hooks.
    Hooks hooksOf(GraftActor actor) const {
        const ActorRecord& record = actors_[actor];
        const Hooks declared = table(record.archetype).columns().hooks();
        return record.reachesBeyondTable() ? declared | hooksBeyondTable(actor) : declared;
    }

    std::size_t countAttached(GraftActor actor) const;

    /// Adds an absent component: a copy of `source`, or the default. Tests false if making it
    /// fails.
    Cell insert(GraftActor actor, TypeIndex type, const void* source);
    void erase(GraftActor actor, TypeIndex type);

    /// Gives an actor of the same table, which has no components, a copy of each of `original`'s,
    /// with all that is parked. It gives the type whose copy failed, or `noType`.
    TypeIndex copyComponents(GraftActor original, GraftActor actor);

    /// The actor's value of the type, parked or not. It tests false if there is none.
    Cell findStored(GraftActor actor, TypeIndex type) const;

    /// Null unless the type has a pool that is not parked, and the archetype's table has no say in
    /// it. Adding it is then `attach` and `Column::fill`, and erasing it is `detach`.
    SparsePool* soleSparsePoolFor(ArchetypeIndex archetype, TypeIndex type) const {
        SparsePool* const attached = sparsePool(type);
        const Columns& own = table(archetype).columns();
        return attached != nullptr && !attached->isParked() && !own.hasParked() &&
                       own.find(type) == nullptr
                   ? attached
                   : nullptr;
    }
    [[gnu::always_inline]] Cell attach(GraftActor actor, ActorRecord& record, TypeIndex type,
                                       SparsePool& attached) {
        if (record.firstAttached == noType) [[likely]] {
            return attachFirst(actor, record, type, attached);
        }
        const Row row = attached.add(actor);
        relink(actor, noType, type);
        return {&attached.column(), row};
    }
    /// `attach` for an actor that has no attached component yet.
    [[gnu::always_inline]] Cell attachFirst(GraftActor actor, ActorRecord& record, TypeIndex type,
                                            SparsePool& attached) {
        const Row row = attached.add(actor);
        record.firstAttached = type;
        table(record.archetype).tiles().noteChanged(record.row);
        return {&attached.column(), row};
    }
    [[gnu::always_inline]] void detach(GraftActor actor, ActorRecord& record, TypeIndex type,
                                       SparsePool& attached) {
        const Row row = attached.rowOf(actor);
        const TypeIndex next = attached.next(row);
        if (GRAFT_USUALLY(record.firstAttached == type && next == noType)) {
            record.firstAttached = noType;
            table(record.archetype).tiles().noteChanged(record.row);
        } else {
            relink(actor, type, next);
        }
        attached.remove(actor, row);
    }

    /// Calls `visit(Cell)` for declared components in their order, then attached ones in theirs.
    /// It may add actors, but must not add or erase this actor's components.
    template <class Visitor>
    void forEachComponent(GraftActor actor, Visitor visit) const {
        visitCells(actor, table(actors_[actor].archetype).columns().declared(), visit,
                   [](const SparsePool& pool) { return !pool.isParked(); });
    }

    /// `forEachComponent` that also visits the empty cells of declared components, which is
    /// quicker.
    template <class Visitor>
    void forEachCell(GraftActor actor, Visitor visit) const {
        const ActorRecord& record = actors_[actor];
        const Row ownRow = record.row;
        const bool hasAttached = record.firstAttached != noType;
        for (Column* column : table(record.archetype).columns().declared()) {
            visit(Cell(column, ownRow));
        }
        if (hasAttached) {
            forEachAttachedComponent(actor, visit);
        }
    }

    /// `forEachComponent` for the attached components alone.
    template <class Visitor>
    void forEachAttachedComponent(GraftActor actor, Visitor visit) const {
        visitAttached(actor, visit, [](const SparsePool& pool) { return !pool.isParked(); });
    }

    /// `forEachComponent` for the components that have `hook`.
    template <class Visitor>
    void forEachWithHook(GraftActor actor, Hook hook, Visitor visit) const {
        visitCells(actor, table(actors_[actor].archetype).columns().withHook(hook), visit,
                   [hook](const SparsePool& pool) {
                       return !pool.table().columns().withHook(hook).empty();
                   });
    }

    /// `forEachComponent` for all that is stored, parked or not, in no particular order.
    template <class Visitor>
    void forEachStored(GraftActor actor, Visitor visit) const {
        visitCells(actor, table(actors_[actor].archetype).columns().all(), visit,
                   [](const SparsePool& /*pool*/) { return true; });
    }

    /// `forEachComponent` for the attached components alone, parked or not.
    template <class Visitor>
    void forEachAttached(GraftActor actor, Visitor visit) const {
        visitCells(actor, std::span<Column* const>(), visit,
                   [](const SparsePool& /*pool*/) { return true; });
    }

    /// Calls `visit(actor, Cell)` for the attached components of all actors, by the actors'
    /// indices.
    template <class Visitor>
    void forAllAttached(Visitor visit) const {
        const std::span<const ActorRecord> records = actors_.all();
        for (std::uint32_t index = 0; !attachedTypes_.empty() && index < records.size(); ++index) {
            if (records[index].firstAttached != noType) {
                const GraftActor actor = actors_.handleAt(index);
                forEachAttached(actor, [&](Cell cell) { visit(actor, cell); });
            }
        }
    }

    /// Whether its script is parked, or the component that owns it.
    bool isParked(const Slots::Slot& slot) const {
        return !catalog_->type(slot.data.type).is(Role::script) ||
               (slot.owner != noType && !find(slot.actor, slot.owner));
    }

    /// Calls `visit(Slot, Cell)` for the actor's slots up to `newest` that are not parked, removed
    /// ones included. It may add slots, and erase any.
    template <class Visitor>
    void forEachSlot(GraftActor actor, GraftSlot newest, Visitor visit) const {
        if (actors_[actor].hasSlots) {
            visitSlots(actor, newest, visit);
        }
    }

    /// Destroys its data, and forgets it.
    void eraseSlot(Slots::Slot slot);

    /// How messages refer to an actor, living or not: by name, or else by handle.
    std::string label(GraftActor actor) const;

private:
    friend class Shuffling;
    friend class StorageBuilder;
    friend class StorageMigration;

    template <class Declared, class Visitor, class Filter>
    void visitCells(GraftActor actor, const Declared& columns, Visitor& visit,
                    Filter wanted) const {
        const Row ownRow = actors_[actor].row;
        for (const auto& column : columns) {
            if (column->has(ownRow)) {
                visit(Cell(&*column, ownRow));
            }
        }
        if (actors_[actor].firstAttached != noType) {
            visitAttached(actor, visit, wanted);
        }
    }

    // These are out of line, so that the usual case keeps its registers.
    template <class Visitor>
    [[gnu::noinline]] void visitSlots(GraftActor actor, GraftSlot newest, Visitor visit) const {
        const Slots::Slot* next = slots_.after(actor, 0);
        while (next != nullptr && next->id <= newest) {
            const Slots::Slot slot = *next;
            if (!isParked(slot)) {
                visit(slot, valueStore_[slot.data]);
            }
            next = slots_.after(actor, slot.id);
        }
    }

    template <class Visitor, class Filter>
    [[gnu::noinline]] void visitAttached(GraftActor actor, Visitor visit, Filter wanted) const {
        for (TypeIndex type = actors_[actor].firstAttached; type != noType;) {
            const SparsePool& attached = *sparsePools_[type];
            const Row row = attached.find(actor);
            type = attached.next(row);
            if (wanted(attached)) {
                visit(Cell(&attached.column(), row));
            }
        }
    }

    static void abandonRow(Table& table, Row row);
    Hooks hooksBeyondTable(GraftActor actor) const;

    /// The link that leads to `type` in the actor's chain of attached components.
    TypeIndex& linkTo(GraftActor actor, TypeIndex type) {
        TypeIndex* link = &actors_[actor].firstAttached;
        while (*link != type) {
            SparsePool& attached = *sparsePools_[*link];
            link = &attached.next(attached.find(actor));
        }
        return *link;
    }
    [[gnu::noinline]] void relink(GraftActor actor, TypeIndex from, TypeIndex to) {
        linkTo(actor, from) = to;
        noteChanged(actor);
    }

    const Catalog* catalog_;
    Memory* memory_;
    WriteVersions versions_;
    ActorRecords actors_{*memory_};
    Names names_{*memory_, versions_};
    Layers layers_{actors_};
    ValueStore valueStore_{*memory_, versions_};
    Slots slots_{*memory_};
    /// By type: a row of the ValueStore.
    std::vector<Row> resources_;
    std::vector<std::unique_ptr<Swarm>> swarms_;
    std::vector<std::unique_ptr<Table>> tables_;
    std::vector<std::unique_ptr<SparsePool>> sparsePools_;
    std::vector<ArchetypeIndex> archetypesInUse_;
    std::vector<TypeIndex> attachedTypes_;
    std::shared_ptr<Shuffling> shuffling_;
};

}  // namespace graft::host
