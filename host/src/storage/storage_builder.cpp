#include "storage/storage_builder.hpp"

#include "base/text.hpp"

#include <algorithm>

namespace graft::host {
namespace {

/// Far beyond what a running World allows, whose limit does not count parked components. It bounds
/// the time that attaching takes.
constexpr std::size_t mostAttached = 1024;

/// One more than the last row of a table with that many tiles.
std::size_t endOf(std::size_t tiles) {
    return tiles != 0 ? (tiles - 1) * tileRows + tileCapacity(tiles - 1) : 0;
}

}  // namespace

Status StorageBuilder::takeBudget(std::size_t rows) {
    if (rows > rowBudget_) {
        return failure(GRAFT_ERROR_OVER_LIMIT, "a row or handle lies far beyond all the others");
    }
    rowBudget_ -= rows;
    return {};
}

Status StorageBuilder::claim(Table& table, Row row, GraftActor actor) {
    if (placeOf(row) >= tileCapacity(tileOf(row))) {
        return failure(GRAFT_ERROR_BAD_VALUE, "no table has a row ", row);
    }
    if (tileOf(row) >= table.tileCount()) {
        if (Status status = takeBudget(endOf(tileOf(row) + 1) - endOf(table.tileCount()));
            !status) {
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
        if (const Status status = takeBudget(indexOf(actor) - records.size() + 1); !status) {
            return status.error();
        }
        ActorRecord unlisted;
        unlisted.generation = 0;
        records.resize(std::size_t{indexOf(actor)} + 1, unlisted);
        storage_->actors_.updateLookup();
    }
    ActorRecord& record = records[indexOf(actor)];
    if (record.generation != 0 || generationOf(actor) == 0) {
        return failure(GRAFT_ERROR_BAD_VALUE, "the handle ", formatHandle(actor),
                       " is taken twice, or has no generation");
    }
    record.generation = generationOf(actor);
    return &record;
}

Table& StorageBuilder::addTable(ArchetypeIndex archetype, Members columns) {
    Table& table = storage_->addTable(archetype, columns);
    for (const std::unique_ptr<Column>& column : table.columns().all()) {
        // It is parked before it gets its states, or it would drop the bits that no hook needs.
        if (!storage_->catalog().archetype(archetype).declares(column->type())) {
            column->join(column->tiles(), {}, {});
        }
    }
    return table;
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
    if (storage_->countAttached(actor) >= mostAttached) {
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
    storage_->forAllAttached([&](GraftActor actor, Cell cell) {
        const ActorRecord& record = storage_->actors()[actor];
        const Column* own = storage_->table(record.archetype).columns().findStored(cell.type());
        sound = sound && cell.column().has(cell.row()) && (own == nullptr || !own->has(record.row));
    });
    return sound ? Status()
                 : failure(GRAFT_ERROR_DAMAGED, "an attached component has no value, or two");
}

Status StorageBuilder::reserveRow(ArchetypeIndex archetype, Row row) {
    if (storage_->findTable(archetype) == nullptr) {
        return failure(GRAFT_ERROR_BAD_VALUE, "the archetype has no table");
    }
    return claim(storage_->table(archetype), row, 0);
}

bool StorageBuilder::isOwned(const Table& table, Row row) const {
    return tileOf(row) < table.tileCount() && placeOf(row) < tileCapacity(tileOf(row)) &&
           storage_->actors().find(table.actorAt(row)) != nullptr;
}

ValueKey StorageBuilder::addValue(const ArchetypeEntry::Component& member, GraftActor actor) {
    storage_->valueStore().ensureTable(storage_->catalog(), member);
    return storage_->valueStore().put(storage_->catalog(), member.type, nullptr, actor).value();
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
