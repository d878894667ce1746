#include "checkpoint/world_copier.hpp"

#include "storage/state_copier.hpp"
#include "world/world_state.hpp"

namespace graft::host {
namespace {

/// A smaller table is not worth spreading over frames.
constexpr std::size_t fewestTilesToSpread = 8;

WorldCopy::Tables copiesOf(const std::vector<TableCopier>& copiers) {
    WorldCopy::Tables tables;
    tables.reserve(copiers.size());
    for (const TableCopier& copier : copiers) {
        tables.push_back(copier.copy());
    }
    return tables;
}

}  // namespace

CopyContext WorldCopier::contextOf(WorldState& world) {
    return {world.storage().versions(), counted_, *world.environment().executor};
}

void WorldCopier::forget() noexcept {
    latest_ = {};
    archetypes_.clear();
    attached_.clear();
    stored_.clear();
    namesCopiedAt_.clear();
}

void WorldCopier::followCatalog(WorldState& world) {
    const Catalog& catalog = world.storage().catalog();
    const bool isLinkedAnew = !latest_.catalog || latest_.links != world.environment().links;
    // A save or a scene may add entries.
    if (isLinkedAnew || latest_.catalog->types().size() != catalog.types().size() ||
        latest_.catalog->archetypes().size() != catalog.archetypes().size()) {
        latest_.catalog = std::make_shared<const Catalog>(catalog.outline());
        latest_.links = world.environment().links;
    }
    if (!isLinkedAnew) {
        return;
    }
    for (std::vector<TableCopier>* copiers : {&archetypes_, &attached_, &stored_}) {
        std::ranges::for_each(*copiers, &TableCopier::forgetTypes);
    }
    for (SwarmCopy& swarm : latest_.swarms) {
        swarm.type = nullptr;
    }
}

Result<std::shared_ptr<const WorldCopy>> WorldCopier::copy(WorldState& world,
                                                           const WorldCopy* likely) try {
    const Invoker::Series series(world.invoker());  // For the accessors of containers.
    followCatalog(world);
    Status status = updateTables(
        world, {}, false, likely != nullptr && likely->links == latest_.links ? likely : nullptr);
    status = status ? updateSwarms(world) : status;
    if (!status) {
        return status.error();
    }
    updateActors(world, {});
    auto kinds = std::make_shared<KindsCopy>(latest_.kinds ? *latest_.kinds : KindsCopy());
    StateCopier copier(*kinds, counted_);
    for (StateKind* kind : world.kinds()) {
        kind->copyState(copier);
    }
    latest_.kinds = std::move(kinds);
    auto made = std::make_shared<WorldCopy>(latest_);
    made->maker = &counted_;
    made->archetypes = copiesOf(archetypes_);
    made->attached = copiesOf(attached_);
    made->stored = copiesOf(stored_);
    return std::shared_ptr<const WorldCopy>(std::move(made));
} catch (const std::bad_alloc&) {
    return Error{GRAFT_ERROR_OUT_OF_MEMORY, "memory ran out"};
}

// What changes seldom is copied in turns, long before it is needed. What changes in each frame can
// be copied only between the last frame and the next, so each of those two frames takes half.
void WorldCopier::prepare(WorldState& world, std::uint64_t framesLeft) noexcept {
    constexpr std::size_t framesOfTurn = 48;
    const Storage& storage = world.storage();
    const std::uint64_t frameBegan = std::exchange(preparedAt_, storage.versions().now());
    if (storage.actors().indexLimit() < fewestTilesToSpread * tileRows) {
        return;
    }
    try {
        const Invoker::Series series(world.invoker());
        followCatalog(world);
        const TileChoice inTurn{
            .first = framesLeft % framesOfTurn, .step = framesOfTurn, .busySince = frameBegan};
        // The copy itself reports a failure.
        (void)updateTables(world, framesLeft != 0 ? inTurn : TileChoice{.step = 2}, true);
        updateActors(world, inTurn);
    } catch (const std::bad_alloc&) {
        // The copy itself does what is left.
    }
}

Status WorldCopier::updateTables(WorldState& world, const TileChoice& choice, bool onlySlowTables,
                                 const WorldCopy* likely) {
    const Storage& storage = world.storage();
    CopyContext context = contextOf(world);
    Status status;
    const auto update = [&](TableCopier& copier, const Table& table, std::uint16_t index,
                            const SparsePool* pool) {
        const auto hasParkedFields = [](const std::unique_ptr<Column>& column) {
            return !column->parkedFields().empty();
        };
        if (status &&
            (!onlySlowTables ||
             (table.tileCount() >= fewestTilesToSpread &&
              (!table.isPlain() || std::ranges::any_of(table.columns().all(), hasParkedFields))))) {
            status = copier.update(table, index, pool, context, choice);
        }
    };
    archetypes_.resize(storage.archetypesInUse().size());
    for (std::size_t i = 0; i < archetypes_.size(); ++i) {
        const ArchetypeIndex archetype = storage.archetypesInUse()[i];
        const bool hasLikely =
            likely != nullptr && i < likely->archetypes.size() &&
            likely->archetypes[i]->index == archetype &&
            likely->archetypes[i]->types->size() == storage.table(archetype).columns().all().size();
        context.likely = hasLikely ? likely->archetypes[i].get() : nullptr;
        update(archetypes_[i], storage.table(archetype), archetype, nullptr);
    }
    context.likely = nullptr;
    attached_.resize(storage.attachedTypes().size());
    for (std::size_t i = 0; i < attached_.size(); ++i) {
        const SparsePool* const pool = storage.sparsePool(storage.attachedTypes()[i]);
        update(attached_[i], pool->table(), storage.attachedTypes()[i], pool);
    }
    stored_.resize(storage.valueStore().tables().size());
    for (std::size_t type = 0; !onlySlowTables && type < stored_.size(); ++type) {
        if (const std::unique_ptr<Table>& table = storage.valueStore().tables()[type]) {
            update(stored_[type], *table, static_cast<TypeIndex>(type), nullptr);
        }
    }
    return status;
}

void WorldCopier::updateActors(WorldState& world, const TileChoice& choice) {
    const Storage& storage = world.storage();
    const std::span<const ActorRecord> records = storage.actors().all();
    const std::size_t blocks = (records.size() + Names::blockSize - 1) / Names::blockSize;
    latest_.recordCount = records.size();
    latest_.actors.resize(blocks);
    namesCopiedAt_.resize(blocks);
    for (std::size_t block = choice.first; block < blocks; block += choice.step) {
        const std::size_t first = block * Names::blockSize;
        const std::span<const ActorRecord> own =
            records.subspan(first, std::min<std::size_t>(Names::blockSize, records.size() - first));
        ActorsCopy& copy = latest_.actors[block];
        PieceWriter recordsOut(copy.records, counted_, own.size_bytes());
        recordsOut.append(own.data(), own.size_bytes());
        copy.records = recordsOut.finish();
        if (storage.names().changedAt(block) < namesCopiedAt_[block]) {
            continue;
        }
        PieceWriter namesOut(copy.names, counted_);
        for (std::size_t i = 0; i < own.size(); ++i) {
            if (own[i].named) {
                const Names::Whole whole = storage.names().wholeOf(
                    storage.actors().handleAt(static_cast<std::uint32_t>(first + i)));
                namesOut.put(whole.actor);
                namesOut.put(whole.age);
                namesOut.put(static_cast<PackedCount>(whole.name.size()));
                namesOut.append(whole.name.data(), whole.name.size());
            }
        }
        copy.names = namesOut.finish();
        namesCopiedAt_[block] = storage.versions().now();
    }
}

Status WorldCopier::updateSwarms(WorldState& world) {
    const std::vector<std::unique_ptr<Swarm>>& swarms = world.storage().swarms();
    latest_.swarms.resize(swarms.size());
    Status status;
    for (std::size_t i = 0; status && i < swarms.size(); ++i) {
        const Swarm& swarm = *swarms[i];
        SwarmCopy& copy = latest_.swarms[i];
        if (const Prototype& prototype = swarm.rows().prototype(); !copy.type) {
            copy.type = std::make_shared<const CopiedType>(
                CopiedType{swarm.type(), Packing(prototype.sharedType()), prototype.defaults()});
        }
        copy.removals = swarm.removals();
        status = updateRows(swarm.rows(), copy.type->packing, copy.rows);
        status = status ? updateRows(swarm.incoming(), copy.type->packing, copy.incoming) : status;
    }
    return status;
}

Status WorldCopier::updateRows(const DenseRows& rows, const Packing& packing, DenseCopy& copy) {
    copy.size = rows.size();
    copy.blocks.resize((rows.size() + tileRows - 1) / tileRows);
    for (Row first = 0; first < rows.size(); first += tileRows) {
        const Row count = std::min(tileRows, rows.size() - first);
        ValuesCopy& block = copy.blocks[first / tileRows];
        PieceWriter flat(block.flat, counted_, count * packing.flatSize());
        PieceWriter deep(block.deep, counted_);
        if (Status status = packing.pack(rows.value(first), count, flat, deep); !status) {
            return status;
        }
        block = {flat.finish(), deep.finish()};
    }
    ParkedCopy::Rows parked;
    for (const Row row : rows.parkedFields().rows()) {
        parked.emplace_back(row, rows.parkedFields().copyOf(row));
    }
    copy.parked = {std::move(parked), copy.parked, counted_};
    return {};
}

void WorldCopier::adopt(WorldState& world, const WorldCopy& copy) noexcept {
    const std::uint64_t now = world.storage().versions().now();
    const auto adoptAll = [&](std::vector<TableCopier>& copiers, const WorldCopy::Tables& tables) {
        for (std::size_t i = 0; i < copiers.size(); ++i) {
            copiers[i].adopt(i < tables.size() ? tables[i] : nullptr, now);
        }
    };
    adoptAll(archetypes_, copy.archetypes);
    adoptAll(attached_, copy.attached);
    adoptAll(stored_, copy.stored);
    const std::size_t blocks = std::min(copy.actors.size(), latest_.actors.size());
    latest_.actors.resize(blocks);
    namesCopiedAt_.assign(blocks, now);
    std::copy_n(copy.actors.begin(), blocks, latest_.actors.begin());
    latest_.kinds = copy.kinds;
    latest_.swarms.resize(std::min(copy.swarms.size(), latest_.swarms.size()));
}

}  // namespace graft::host
