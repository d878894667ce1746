#include "storage/pools.hpp"

#include "storage/shuffling.hpp"
#include "storage/state_copier.hpp"
#include "storage/state_stream.hpp"
#include "types/footprint.hpp"

namespace graft::host {

Pools::Pool* Pools::find(std::string_view name) {
    const auto found = pools_.find(name);
    return found != pools_.end() ? &found->second : nullptr;
}

Pools::Pool& Pools::add(std::string_view name, Pool pool) {
    pool.number = static_cast<std::uint32_t>(
        std::find(numbered_.begin() + 1, numbered_.end(), nullptr) - numbered_.begin());
    Pool*& place = grownTo(numbered_, pool.number);
    return *(place = &(pools_[std::string(name)] = std::move(pool)));
}

Status Pools::create(std::string_view name, const Pool& shape,
                     std::span<const InitialValue> values) {
    Pool& pool =
        add(name, {.archetype = shape.archetype, .grows = shape.grows, .prefab = shape.prefab});
    Status status;
    for (const auto& [type, value] : values) {
        if (const std::optional<ValueKey> kept =
                storage_->valueStore().put(storage_->catalog(), type, value)) {
            pool.values.push_back(*kept);
        } else {
            status = valueOperationFailed(storage_->catalog().type(type).prototype->type());
        }
    }
    try {
        while (status && pool.size < shape.size) {
            status = addInstance(pool);
        }
    } catch (const std::bad_alloc&) {
        remove(name);
        throw;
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
    std::replace(byActor_.begin(), byActor_.end(), node.mapped().number, 0U);
    numbered_[node.mapped().number] = nullptr;
    for (const Row row : node.mapped().idle) {
        storage_->table(node.mapped().archetype).removeRow(row);
    }
    for (const ValueKey value : node.mapped().values) {
        storage_->valueStore().drop(value);
    }
}

void Pools::copyState(StateCopier& copier) {
    copier.copy(pools_, enlarged_);
    copier.copy(byActor_);
}

void Pools::noteCopiedBack() {
    std::ranges::fill(numbered_, nullptr);
    for (auto& [name, pool] : pools_) {
        grownTo(numbered_, pool.number) = &pool;
    }
    for (auto& [name, pool] : pools_) {
        pool.idle.reserve(pool.size);
    }
}

void Pools::save(StateWriter& writer) const {
    std::map<const Pool*, std::vector<GraftActor>> members;
    for (std::uint32_t index = 0; index < byActor_.size(); ++index) {
        if (byActor_[index] != 0) {
            members[numbered_[byActor_[index]]].push_back(storage_->actors().handleAt(index));
        }
    }
    writer.put("pools", writer.list(pools_, [&](const auto& entry) {
        const Pool& pool = entry.second;
        writer.leaveOut(pool.archetype, pool.idle);
        Value saved = Prefabs::write(writer, {pool.archetype, prefabs_->numbered(pool.prefab)});
        saved.set("name", entry.first);
        saved.set("grows", pool.grows);
        saved.set("components",
                  writer.list(pool.values, [&](ValueKey value) { return writer.entryOf(value); }));
        saved.set("idleRows", writer.isHashing() ? pool.idle.size() : writer.numbers(pool.idle));
        saved.set("actors", writer.numbers(members[&pool]));
        return saved;
    }));
}

void Pools::restore(StateReader& reader, Node root) {
    root["pools"].forEach([&](Node saved) { restorePool(reader, saved); });
}

void Pools::restorePool(StateReader& reader, Node saved) {
    saved.allow({"name", "archetype", "prefab", "grows", "components", "idleRows", "actors"});
    const std::string name = readText(saved["name"]);
    const bool isNew = find(name) == nullptr;
    const Prefabs::Resolved kind = prefabs_->read(reader, saved);
    Pool& pool = add(name, {.archetype = kind.archetype,
                            .grows = saved["grows"].flag(),
                            .idle = StateReader::readRows(saved["idleRows"]),
                            .prefab = Prefabs::numberOf(kind.prefab)});
    for (auto row = pool.idle.begin(); saved && row != pool.idle.end(); ++row) {
        saved["idleRows"].check(reader.builder().reserveRow(pool.archetype, *row));
    }
    saved["components"].forEach([&](Node entry) {
        if (const std::optional<ValueKey> value = reader.readEntry(entry)) {
            pool.values.push_back(*value);
        }
    });
    pool.size = static_cast<std::uint32_t>(pool.idle.size());
    byActor_.resize(storage_->actors().indexLimit());
    for (const GraftActor actor : reader.readActors(saved["actors"])) {
        if (storage_->actors()[actor].archetype == pool.archetype) {
            byActor_[indexOf(actor)] = pool.number;
            ++pool.size;
        }
    }
    pool.idle.reserve(pool.size);
    if (!isNew) {
        saved.fail(GRAFT_ERROR_BAD_VALUE, "the pool is there twice");
    }
}

void Pools::forEachValue(const ValueVisitor& visit) {
    for (auto& [name, pool] : pools_) {
        visitValues(pool.values, std::identity(), Role::component, visit);
    }
}

void Pools::shuffle(Shuffling& shuffling) {
    for (auto& [name, pool] : pools_) {
        shuffling.permute(pool.idle);
    }
}

Status Pools::warmUp() {
    for (const auto& [name, pool] : pools_) {
        for (const Row row : pool.idle) {
            if (Status status = storage_->table(pool.archetype).recycleRow(row); !status) {
                return status;
            }
        }
    }
    return {};
}

Cell Pools::ensureValue(Pool& pool, TypeIndex type) {
    ValueStore& valueStore = storage_->valueStore();
    if (const auto found = std::ranges::find(pool.values, type, &ValueKey::type);
        found != pool.values.end()) {
        return valueStore[*found];
    }
    const Catalog& catalog = storage_->catalog();
    const Result<Instance> fallback = catalog.prototypeIn(pool.archetype, type).instance();
    const void* model = fallback ? fallback->data() : nullptr;
    const Prefabs::Prefab* const prefab = prefabs_->numbered(pool.prefab);
    for (const Prefabs::Part& part :
         prefab != nullptr ? std::span(prefab->parts) : std::span<const Prefabs::Part>()) {
        model = part.value.type == type ? valueStore[part.value].value() : model;
    }
    const std::optional<ValueKey> made = catalog.archetype(pool.archetype).declares(type)
                                             ? valueStore.put(catalog, type, model)
                                             : std::nullopt;
    return made ? valueStore[pool.values.emplace_back(*made)] : Cell();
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
    if (const Status status = storage_->table(pool.archetype).recycleRow(row); !status) {
        return status.error();
    }
    byActor_.resize(std::max(byActor_.size(), storage_->actors().indexLimit() + 1));
    const GraftActor actor = storage_->addActorAt(pool.archetype, row);
    pool.idle.pop_back();
    byActor_[indexOf(actor)] = pool.number;
    return actor;
}

void Pools::noteWrittenByName(GraftActor actor, std::size_t bytes) {
    constexpr std::size_t mostKept = 256;
    if (bytes > mostKept && of(actor) != nullptr) {
        enlarged_.insert(actor);
    }
}

void Pools::returnRow(GraftActor actor, Table& table, Row row) {
    if (!enlarged_.empty() && enlarged_.erase(actor) != 0) [[unlikely]] {
        for (const Column* column : table.columns().declared()) {
            if (column->has(row)) {
                freeContainers(column->prototype().type(), column->value(row));
            }
        }
    }
    numbered_[std::exchange(byActor_[indexOf(actor)], 0)]->idle.push_back(row);
    table.retireRow(row);
}

}  // namespace graft::host
