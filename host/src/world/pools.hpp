#pragma once

#include "world/prefabs.hpp"
#include "world/storage.hpp"

#include <algorithm>
#include <map>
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
class Pools {
public:
    struct Pool {
        ArchetypeIndex archetype = emptyArchetype;
        bool grows = false;
        /// Idle instances and those in use.
        std::uint32_t size = 0;
        /// What each instance starts with, in place of the archetype's defaults.
        std::vector<Stashed> values{};
        /// The last is used first.
        std::vector<Row> idle{};
        /// If it was made from one: the values that come before its own.
        const Prefabs::Prefab* prefab = nullptr;
    };
    using ByName = std::map<std::string, Pool, std::less<>>;

    explicit Pools(Storage& storage) : storage_(&storage) {}

    const ByName& all() const { return pools_; }

    /// Null if there is none.
    Pool* find(std::string_view name);

    /// The pool that the actor came from, or null.
    Pool* of(GraftActor actor) const {
        return indexOf(actor) < byActor_.size() ? byActor_[indexOf(actor)] : nullptr;
    }

    /// For a name that is not taken.
    Status create(std::string_view name, const Pool& shape, std::span<const InitialValue> values);
    void remove(std::string_view name);
    /// For a restore: a pool whose name is not taken, and the actors that came from it.
    void restore(std::string_view name, Pool pool, std::span<const GraftActor> members);
    /// Gives its idle instances their values, once the tables have their layouts.
    Status warmUp();

    /// Takes that component out of what each pool's instances start with.
    void forgetValuesOf(TypeIndex type);

    /// Calls `visit(Stashed&)` for all that pools give their instances.
    template <class Visitor>
    void forEachValue(Visitor visit) {
        for (auto& [name, pool] : pools_) {
            std::for_each(pool.values.begin(), pool.values.end(), visit);
        }
    }

    /// Calls `visit(Pool&, Stashed)` for each pool that gives its instances a value of the type.
    template <class Visitor>
    void forEachValueOf(TypeIndex type, Visitor visit) {
        for (auto& [name, pool] : pools_) {
            if (const auto found = std::ranges::find(pool.values, type, &Stashed::type);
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

    /// Takes all values from an actor, ahead of Storage::removeActor. If it came from a pool its
    /// row goes back, and otherwise is erased.
    void vacate(GraftActor actor) {
        const ActorRecord record = storage_->actors()[actor];
        Table& table = storage_->table(record.archetype);
        of(actor) != nullptr ? takeBack(actor, table, record.row) : table.removeRow(record.row);
        if (record.firstAttached != noType || record.hasSlots) {
            storage_->eraseAttached(actor);
        }
    }

private:
    void takeBack(GraftActor actor, Table& table, Row row);
    Status addInstance(Pool& pool);

    Storage* storage_;
    ByName pools_;
    std::vector<Pool*> byActor_;
};

}  // namespace graft::host
