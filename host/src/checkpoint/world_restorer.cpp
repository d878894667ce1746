#include "checkpoint/world_restorer.hpp"

#include "storage/state_copier.hpp"
#include "world/world_state.hpp"

namespace graft::host {
namespace {

bool isSameType(const CopiedType& one, const CopiedType& other) {
    return one.index == other.index && &one.packing.type() == &other.packing.type();
}

bool hasAllOf(const WorldCopy::Tables& present, const WorldCopy::Tables& wanted) {
    const auto isThere = [](const auto& table, const auto& now) {
        return !table || table == now ||
               (now && now->index == table->index &&
                std::ranges::equal(*now->types, *table->types, isSameType));
    };
    return wanted.size() <= present.size() &&
           std::equal(wanted.begin(), wanted.end(), present.begin(), isThere);
}

const TableCopy& tableAt(const WorldCopy::Tables& tables, std::size_t index) {
    static const TableCopy none;
    return index < tables.size() && tables[index] ? *tables[index] : none;
}

/// By the actors' indices.
std::vector<Names::Whole> namesIn(std::string_view bytes) {
    std::vector<Names::Whole> names;
    for (ByteReader in(bytes); !in.isDone();) {
        const auto actor = in.take<GraftActor>();
        const auto age = in.take<std::uint64_t>();
        names.push_back({actor, in.bytes(in.take<PackedCount>()), age});
    }
    return names;
}

}  // namespace

bool WorldRestorer::fits(const WorldCopy& present, const WorldCopy& wanted) {
    const auto hasSameType = [](const SwarmCopy& one, const SwarmCopy& other) {
        return isSameType(*one.type, *other.type);
    };
    return present.links == wanted.links && hasAllOf(present.archetypes, wanted.archetypes) &&
           hasAllOf(present.attached, wanted.attached) && hasAllOf(present.stored, wanted.stored) &&
           wanted.swarms.size() <= present.swarms.size() &&
           std::equal(wanted.swarms.begin(), wanted.swarms.end(), present.swarms.begin(),
                      hasSameType);
}

WorldRestorer::WorldRestorer(WorldState& world, const WorldCopy& present, const WorldCopy& wanted)
    : world_(&world), present_(&present), wanted_(&wanted), names_(world.storage().names()) {}

WorldRestorer::~WorldRestorer() = default;

bool WorldRestorer::endsTables() const {
    return wanted_->archetypes.size() < present_->archetypes.size() ||
           wanted_->attached.size() < present_->attached.size();
}

Status WorldRestorer::prepare() {
    static const KindsCopy noKinds;
    kinds_ = std::make_unique<StateCopier>(*wanted_->kinds,
                                           present_->kinds ? *present_->kinds : noKinds);
    for (StateKind* kind : world_->kinds()) {
        kind->copyState(*kinds_);
    }
    prepareActors();
    const Status status = prepareTables();
    return status ? prepareSwarms() : status;
}

Status WorldRestorer::prepareTables() {
    Storage& storage = world_->storage();
    const auto add = [&](Table& table, SparsePool* pool, WorldCopy::Tables WorldCopy::*list,
                         std::size_t index) {
        const TableCopy& present = tableAt(present_->*list, index);
        if (const TableCopy& wanted = tableAt(wanted_->*list, index); &present != &wanted) {
            tables_.emplace_back(table, pool, present, wanted);
        }
    };
    for (std::size_t i = 0; i < wanted_->archetypes.size(); ++i) {
        add(storage.table(storage.archetypesInUse()[i]), nullptr, &WorldCopy::archetypes, i);
    }
    for (std::size_t i = 0; i < wanted_->attached.size(); ++i) {
        SparsePool* const pool = storage.sparsePool(storage.attachedTypes()[i]);
        add(pool->table(), pool, &WorldCopy::attached, i);
    }
    for (std::size_t type = 0; type < storage.valueStore().tables().size(); ++type) {
        if (const std::unique_ptr<Table>& table = storage.valueStore().tables()[type]) {
            add(*table, nullptr, &WorldCopy::stored, type);
        }
    }
    Status status;
    for (auto table = tables_.begin(); status && table != tables_.end(); ++table) {
        status = table->prepare(touched_);
    }
    return status;
}

Status WorldRestorer::prepareSwarms() {
    static const SwarmCopy none;
    Status status;
    for (std::size_t i = 0; i < wanted_->swarms.size(); ++i) {
        Swarm& swarm = *world_->storage().swarms()[i];
        const SwarmCopy& wanted = wanted_->swarms[i];
        const SwarmCopy& present = i < present_->swarms.size() ? present_->swarms[i] : none;
        swarm.removals().reserve(wanted.removals.size());
        for (const auto& [rows, member] : {std::pair(&swarm.rows(), &SwarmCopy::rows),
                                           {&swarm.incoming(), &SwarmCopy::incoming}}) {
            if (status && present.*member != wanted.*member) {
                status =
                    swarms_
                        .emplace_back(*rows, wanted.type->packing, present.*member, wanted.*member)
                        .prepare(world_->storage().memory(), values_);
            }
        }
    }
    return status;
}

void WorldRestorer::prepareActors() {
    static const ActorsCopy none;
    world_->storage().actors().reserve(wanted_->recordCount);
    for (std::size_t block = 0; block < std::max(present_->actors.size(), wanted_->actors.size());
         ++block) {
        const ActorsCopy& present =
            block < present_->actors.size() ? present_->actors[block] : none;
        const ActorsCopy& wanted = block < wanted_->actors.size() ? wanted_->actors[block] : none;
        if (wanted.records && present.records != wanted.records) {
            actorBlocks_.push_back(block);
        }
        if (present.names != wanted.names) {
            prepareNames(present.names.bytes(), wanted.names.bytes());
        }
    }
}

void WorldRestorer::prepareNames(std::string_view present, std::string_view wanted) {
    const std::vector<Names::Whole> before = namesIn(present);
    const std::vector<Names::Whole> after = namesIn(wanted);
    const auto lacks = [](const std::vector<Names::Whole>& names, const Names::Whole& name) {
        const auto found =
            std::ranges::lower_bound(names, indexOf(name.actor), {},
                                     [](const Names::Whole& each) { return indexOf(each.actor); });
        return found == names.end() || *found != name;
    };
    for (const Names::Whole& name : before) {
        if (lacks(after, name)) {
            names_.remove(name.actor);
        }
    }
    for (const Names::Whole& name : after) {
        if (lacks(before, name)) {
            names_.add(name);
        }
    }
}

void WorldRestorer::commit() noexcept {
    Storage& storage = world_->storage();
    for (TableRestorer& table : tables_) {
        table.commit(values_);
    }
    for (SwarmRestorer& swarm : swarms_) {
        swarm.commit(values_);
    }
    for (std::size_t i = 0; i < wanted_->swarms.size(); ++i) {
        storage.swarms()[i]->removals() = wanted_->swarms[i].removals;
    }
    storage.keepFirst(wanted_->archetypes.size(), wanted_->attached.size(), wanted_->swarms.size());
    commitActors();
    kinds_->commit();
    for (StateKind* kind : world_->kinds()) {
        try {
            kind->noteCopiedBack();
        } catch (const std::bad_alloc&) {
            values_.noteFailure();
        }
    }
}

void WorldRestorer::commitActors() noexcept {
    Storage& storage = world_->storage();
    const std::span<ActorRecord> records = storage.actors().setCount(wanted_->recordCount);
    for (const std::size_t block : actorBlocks_) {
        const std::string_view bytes = wanted_->actors[block].records.bytes();
        bytes.copy(reinterpret_cast<char*>(&records[block * Names::blockSize]), bytes.size());
    }
    names_.commit();
    for (const GraftActor actor : touched_) {
        if (storage.actors().find(actor) != nullptr) {
            storage.noteChanged(actor);
        }
    }
}

}  // namespace graft::host
