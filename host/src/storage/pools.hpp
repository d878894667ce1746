#pragma once

#include "storage/prefabs.hpp"
#include "storage/storage.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace graft::host {

/// A value for a component of something new. Null means the default.
struct InitialValue {
    TypeIndex type = noType;
    const void* value = nullptr;
};

/// A World's pools. An idle instance is a row of its archetype's table that has values and no
/// actor.
class Pools : public StateKind {
public:
    struct Pool {
        ArchetypeIndex archetype = emptyArchetype;
        bool grows = false;
        /// Idle instances and those in use.
        std::uint32_t size = 0;
        /// What each instance starts with, in place of the archetype's defaults.
        std::vector<ValueKey> values{};
        /// The last is used first.
        std::vector<Row> idle{};
        /// The prefab that it was made from, if any. The pool's own values override the prefab's.
        Prefabs::Number prefab = 0;
        /// Stands for the pool in what a checkpoint copies. Zero is none.
        std::uint32_t number = 0;
    };
    using ByName = std::map<std::string, Pool, std::less<>>;

    Pools(Storage& storage, const Prefabs& prefabs) : storage_(&storage), prefabs_(&prefabs) {}

    void save(StateWriter& writer) const override;
    void restore(StateReader& reader, Node root) override;
    void copyState(StateCopier& copier) override;
    void noteCopiedBack() override;
    void forEachValue(const ValueVisitor& visit) override;

    const ByName& all() const { return pools_; }

    /// Null if there is none.
    Pool* find(std::string_view name);

    /// The pool that the actor came from, or null.
    Pool* of(GraftActor actor) const {
        return indexOf(actor) < byActor_.size() ? numbered_[byActor_[indexOf(actor)]] : nullptr;
    }

    /// For a name that is not taken.
    Status create(std::string_view name, const Pool& shape, std::span<const InitialValue> values);
    void remove(std::string_view name);
    /// Permutes the order in which idle instances are acquired.
    void shuffle(Shuffling& shuffling);
    /// Gives its idle instances their values, once the tables have their layouts.
    Status warmUp();

    /// Calls `visit(Pool&, ValueKey)` for each pool that gives its instances a value of the type.
    template <class Visitor>
    void forEachValueOf(TypeIndex type, Visitor visit) {
        for (auto& [name, pool] : pools_) {
            if (const auto found = std::ranges::find(pool.values, type, &ValueKey::type);
                found != pool.values.end()) {
                visit(pool, *found);
            }
        }
    }

    /// The pool's value of a component. If it has none but its archetype has the component, it gets
    /// what its instances have had so far. Otherwise the result tests false.
    Cell ensureValue(Pool& pool, TypeIndex type);

    /// Makes an actor of an idle instance, or of a new one, with its archetype's default values.
    Result<GraftActor> acquire(Pool& pool);

    /// Notes a write by name of `bytes` bytes. After a large write, a pooled actor frees its
    /// containers on release, because no script limit could count that memory.
    void noteWrittenByName(GraftActor actor, std::size_t bytes);

    /// Takes all values from an actor, ahead of Storage::removeActor. If it came from a pool its
    /// row goes back, and otherwise is erased.
    void releaseValues(GraftActor actor) {
        const ActorRecord record = storage_->actors()[actor];
        Table& table = storage_->table(record.archetype);
        of(actor) != nullptr ? returnRow(actor, table, record.row) : table.removeRow(record.row);
        if (record.firstAttached != noType || record.hasSlots) {
            storage_->eraseAttached(actor);
        }
    }

private:
    /// Gives the pool a number, under a name that may be taken.
    Pool& add(std::string_view name, Pool pool);
    void restorePool(StateReader& reader, Node saved);
    void returnRow(GraftActor actor, Table& table, Row row);
    Status addInstance(Pool& pool);

    Storage* storage_;
    const Prefabs* prefabs_;
    ByName pools_;
    /// Null where a number is free.
    std::vector<Pool*> numbered_{nullptr};
    /// By the actor's index: the number of its pool.
    std::vector<std::uint32_t> byActor_;
    std::set<GraftActor> enlarged_;
};

}  // namespace graft::host
