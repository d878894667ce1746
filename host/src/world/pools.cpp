#include "world/pools.hpp"

#include <algorithm>

namespace graft::host {
namespace {

Status recycleRow(const Table& table, Row row) {
    for (Column* column : table.columns().declared()) {
        if (!column->recycle(row)) {
            return valueOperationFailed(column->prototype().type());
        }
    }
    return {};
}

}  // namespace

Pools::Pool* Pools::find(std::string_view name) {
    const auto found = pools_.find(name);
    return found != pools_.end() ? &found->second : nullptr;
}

Status Pools::create(std::string_view name, const Pool& shape,
                     std::span<const InitialValue> values) {
    Pool& pool = pools_[std::string(name)] = {
        .archetype = shape.archetype, .grows = shape.grows, .prefab = shape.prefab};
    Status status;
    for (const auto& [type, value] : values) {
        if (const std::optional<Stashed> kept =
                storage_->stash().put(storage_->catalog(), type, value)) {
            pool.values.push_back(*kept);
        } else {
            status = valueOperationFailed(storage_->catalog().type(type).prototype->type());
        }
    }
    while (status && pool.size < shape.size) {
        status = addInstance(pool);
    }
    // The first rows are used first, which keeps the tiles of a half-used pool dense.
    std::reverse(pool.idle.begin(), pool.idle.end());
    if (!status) {
        remove(name);
    }
    return status;
}

void Pools::remove(std::string_view name) {
    // Destructors are plugin code, so the pool is out of reach before they run.
    const ByName::node_type node = pools_.extract(pools_.find(name));
    std::replace(byActor_.begin(), byActor_.end(), &node.mapped(), static_cast<Pool*>(nullptr));
    for (const Row row : node.mapped().idle) {
        storage_->table(node.mapped().archetype).removeRow(row);
    }
    for (const Stashed value : node.mapped().values) {
        storage_->stash().drop(value);
    }
}

void Pools::restore(std::string_view name, Pool pool, std::span<const GraftActor> members) {
    pool.size = static_cast<std::uint32_t>(pool.idle.size() + members.size());
    pool.idle.reserve(pool.size);
    Pool& kept = pools_[std::string(name)] = std::move(pool);
    byActor_.resize(storage_->actors().indexLimit());
    for (const GraftActor actor : members) {
        byActor_[indexOf(actor)] = &kept;
    }
}

Status Pools::warmUp() {
    for (const auto& [name, pool] : pools_) {
        for (const Row row : pool.idle) {
            if (Status status = recycleRow(storage_->table(pool.archetype), row); !status) {
                return status;
            }
        }
    }
    return {};
}

Cell Pools::ensureValue(Pool& pool, TypeIndex type) {
    Stash& stash = storage_->stash();
    if (const auto found = std::ranges::find(pool.values, type, &Stashed::type);
        found != pool.values.end()) {
        return stash[*found];
    }
    const Catalog& catalog = storage_->catalog();
    const Result<Instance> fallback = catalog.prototypeIn(pool.archetype, type).instance();
    const void* model = fallback ? fallback->data() : nullptr;
    for (const Prefabs::Part& part : pool.prefab != nullptr ? std::span(pool.prefab->parts)
                                                            : std::span<const Prefabs::Part>()) {
        model = part.value.type == type ? stash[part.value].value() : model;
    }
    const std::optional<Stashed> made = catalog.archetype(pool.archetype).declares(type)
                                            ? stash.put(catalog, type, model)
                                            : std::nullopt;
    return made ? stash[pool.values.emplace_back(*made)] : Cell();
}

void Pools::forgetValuesOf(TypeIndex type) {
    for (auto& [name, pool] : pools_) {
        std::erase_if(pool.values, [&](Stashed value) {
            if (value.type == type) {
                storage_->stash().drop(value);
            }
            return value.type == type;
        });
    }
}

Status Pools::addInstance(Pool& pool) {
    if (pool.idle.capacity() <= pool.size) {
        pool.idle.reserve(2 * std::size_t{pool.size} + 1);  // So that releasing never allocates.
    }
    TypeIndex failed = noType;
    const Row row = storage_->addRow(pool.archetype, failed);
    if (row == noRow) {
        return valueOperationFailed(storage_->catalog().type(failed).prototype->type());
    }
    storage_->table(pool.archetype).retireRow(row);
    pool.idle.push_back(row);
    ++pool.size;
    return {};
}

Result<GraftActor> Pools::acquire(Pool& pool) {
    if (const Status status = pool.idle.empty() ? addInstance(pool) : Status(); !status) {
        return status.error();
    }
    const Row row = pool.idle.back();
    storage_->table(pool.archetype).eraseParked(row);  // What was parked while it was idle.
    if (const Status status = recycleRow(storage_->table(pool.archetype), row); !status) {
        return status.error();
    }
    byActor_.resize(std::max(byActor_.size(), storage_->actors().indexLimit() + 1));
    const GraftActor actor = storage_->addActorAt(pool.archetype, row);
    pool.idle.pop_back();
    byActor_[indexOf(actor)] = &pool;
    return actor;
}

void Pools::takeBack(GraftActor actor, Table& table, Row row) {
    std::exchange(byActor_[indexOf(actor)], nullptr)->idle.push_back(row);
    table.retireRow(row);
}

}  // namespace graft::host
