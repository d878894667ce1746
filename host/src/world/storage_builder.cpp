#include "world/storage_builder.hpp"

#include "platform/text.hpp"

#include <algorithm>

namespace graft::host {
namespace {

/// Far beyond what a running World allows, which does not count parked ones. It keeps the time that
/// each takes to attach within bounds.
constexpr std::size_t mostAttached = 1024;

template <class Item>
Item& grownTo(std::vector<Item>& items, std::size_t index) {
    items.resize(std::max(items.size(), index + 1));
    return items[index];
}

/// One more than the last row of a table with that many tiles.
std::size_t endOf(std::size_t tiles) {
    return tiles != 0 ? (tiles - 1) * tileRows + tileCapacity(tiles - 1) : 0;
}

}  // namespace

Status StorageBuilder::afford(std::size_t rows) {
    if (rows > room_) {
        return failure(GRAFT_ERROR_OVER_LIMIT, "a row or handle lies far beyond all the others");
    }
    room_ -= rows;
    return {};
}

Table& StorageBuilder::addTable(ArchetypeIndex archetype, Members columns) {
    std::unique_ptr<Table>& table = grownTo(storage_->tables_, archetype);
    table =
        std::make_unique<Table>(storage_->catalog(), Role::component, columns, storage_->memory());
    storage_->archetypesInUse_.push_back(archetype);
    return *table;
}

Table& StorageBuilder::addSparsePool(const ArchetypeEntry::Component& member) {
    std::unique_ptr<SparsePool>& pool = grownTo(storage_->sparsePools_, member.type);
    pool = std::make_unique<SparsePool>(storage_->catalog(), member, storage_->memory());
    storage_->attachedTypes_.push_back(member.type);
    return pool->table();
}

DenseRows& StorageBuilder::addSwarm(const ArchetypeEntry::Component& member) {
    return storage_->swarms_
        .emplace_back(std::make_unique<Swarm>(member.type, member.prototype, storage_->memory()))
        ->rows_;
}

Status StorageBuilder::claim(Table& table, Row row, GraftActor actor) {
    if (placeOf(row) >= tileCapacity(tileOf(row))) {
        return failure(GRAFT_ERROR_BAD_VALUE, "no table has a row ", row);
    }
    if (tileOf(row) >= table.tileCount()) {
        if (Status status = afford(endOf(tileOf(row) + 1) - endOf(table.tileCount())); !status) {
            return status;
        }
    }
    return table.claimRow(row, actor)
               ? Status()
               : failure(GRAFT_ERROR_BAD_VALUE, "the row ", row, " is taken twice");
}

Result<ActorRecord*> StorageBuilder::claimRecord(GraftActor actor) {
    std::pmr::vector<ActorRecord>& records = storage_->actors_.records_;
    if (indexOf(actor) >= records.size()) {
        if (const Status status = afford(indexOf(actor) - records.size() + 1); !status) {
            return status.error();
        }
        ActorRecord unlisted;
        unlisted.generation = 0;
        records.resize(std::size_t{indexOf(actor)} + 1, unlisted);
    }
    ActorRecord& record = records[indexOf(actor)];
    if (record.generation != 0 || generationOf(actor) == 0) {
        return failure(GRAFT_ERROR_BAD_VALUE, "the handle ", formatHandle(actor),
                       " is taken twice, or has no generation");
    }
    record.generation = generationOf(actor);
    return &record;
}

Status StorageBuilder::addActor(GraftActor actor, ActorRecord record) {
    const Result<ActorRecord*> place = claimRecord(actor);
    if (!place) {
        return place.error();
    }
    record.generation = generationOf(actor);
    **place = record;
    ++storage_->actors_.size_;
    return claim(storage_->table(record.archetype), record.row, actor);
}

Status StorageBuilder::name(GraftActor actor, std::string_view name, std::uint64_t rank) {
    if (storage_->actors().find(actor) == nullptr || storage_->actors()[actor].named) {
        return failure(GRAFT_ERROR_BAD_VALUE, formatHandle(actor), " cannot be given a name");
    }
    if (!name.empty()) {
        storage_->actors()[actor].named = true;
        storage_->names().add(actor, name);
        named_.emplace_back(rank, actor);
    }
    return {};
}

void StorageBuilder::revealNames() {
    std::sort(named_.begin(), named_.end());
    for (const auto& [rank, actor] : named_) {
        if (storage_->actors().isAlive(actor)) {
            storage_->names().reveal(actor);
        }
    }
}

Status StorageBuilder::attach(GraftActor actor, TypeIndex type, Row row) {
    SparsePool* const pool = storage_->sparsePool(type);
    if (pool == nullptr || storage_->actors().find(actor) == nullptr ||
        pool->find(actor) != noRow) {
        return failure(GRAFT_ERROR_BAD_VALUE, storage_->catalog().type(type).name,
                       " cannot be attached to ", formatHandle(actor));
    }
    std::size_t attached = 0;
    storage_->forEachAttached(actor, [&](Cell /*cell*/) { ++attached; });
    if (attached >= mostAttached) {
        return failure(GRAFT_ERROR_OVER_LIMIT, "a saved actor has at most ", mostAttached,
                       " attached components, parked ones included");
    }
    if (Status status = claim(pool->table(), row, actor); !status) {
        return status;
    }
    pool->place(actor, row);
    storage_->linkTo(actor, noType) = type;
    return {};
}

Status StorageBuilder::checkComponents() const {
    bool sound = true;
    const std::span<const ActorRecord> records = storage_->actors().all();
    for (std::uint32_t index = 0; !storage_->attachedTypes().empty() && index < records.size();
         ++index) {
        const ActorRecord& record = records[index];
        if (record.firstAttached == noType) {
            continue;
        }
        storage_->forEachAttached(handleOf(index, record.generation), [&](Cell cell) {
            const auto isRival = [&](const std::unique_ptr<Column>& column) {
                return column->type() == cell.type() && column->has(record.row);
            };
            sound =
                sound && cell.column().has(cell.row()) &&
                std::ranges::none_of(storage_->table(record.archetype).columns().all(), isRival);
        });
    }
    return sound ? Status()
                 : failure(GRAFT_ERROR_DAMAGED, "an attached component has no value, or two");
}

Status StorageBuilder::reserveRow(ArchetypeIndex archetype, Row row) {
    if (archetype >= storage_->tables_.size() || !storage_->tables_[archetype]) {
        return failure(GRAFT_ERROR_BAD_VALUE, "the archetype has no table");
    }
    return claim(storage_->table(archetype), row, 0);
}

bool StorageBuilder::isOwned(const Table& table, Row row) const {
    return tileOf(row) < table.tileCount() && placeOf(row) < tileCapacity(tileOf(row)) &&
           storage_->actors().find(table.actorAt(row)) != nullptr;
}

Stashed StorageBuilder::stash(const ArchetypeEntry::Component& member, GraftActor actor) {
    storage_->stash().ensureTable(storage_->catalog(), member);
    return storage_->stash().put(storage_->catalog(), member.type, nullptr, actor).value();
}

Status StorageBuilder::setResource(Stashed value) {
    std::vector<Row>& rows = storage_->resources_;
    rows.resize(std::max<std::size_t>(rows.size(), value.type + 1U), noRow);
    return std::exchange(rows[value.type], value.row) == noRow
               ? Status()
               : failure(GRAFT_ERROR_BAD_VALUE, "the resource is there twice");
}

Status StorageBuilder::setFreeHandles(std::span<const GraftActor> handles) {
    for (auto handle = handles.rbegin(); handle != handles.rend(); ++handle) {
        const Result<ActorRecord*> record = claimRecord(*handle);
        if (!record) {
            return record.error();
        }
        (*record)->row = std::exchange(storage_->actors_.firstFree_, indexOf(*handle));
    }
    return {};
}

}  // namespace graft::host
