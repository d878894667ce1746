#include "checkpoint/copy_snapshot.hpp"

#include "checkpoint/world_restorer.hpp"
#include "save/snapshot.hpp"
#include "types/closure.hpp"
#include "world/world_state.hpp"

namespace graft::host {
namespace {

ArchetypeEntry::Component parkedMemberOf(const CopiedType& type) {
    return {type.index, Prototype::keepingDefaults(parkedForm(type.packing.type()), type.defaults)};
}

void addParkedTables(Storage& storage, const WorldCopy& copy) {
    for (const std::shared_ptr<const TableCopy>& table : copy.archetypes) {
        std::vector<ArchetypeEntry::Component> members;
        std::ranges::transform(*table->types, std::back_inserter(members), parkedMemberOf);
        storage.addTable(table->index, members);
    }
    for (const std::shared_ptr<const TableCopy>& table : copy.attached) {
        storage.addSparsePool(parkedMemberOf(table->types->front()));
    }
    for (const std::shared_ptr<const TableCopy>& table : copy.stored) {
        if (table) {
            storage.valueStore().ensureTable(storage.catalog(),
                                             parkedMemberOf(table->types->front()));
        }
    }
    for (const SwarmCopy& swarm : copy.swarms) {
        storage.addSwarm(parkedMemberOf(*swarm.type));
    }
}

}  // namespace

Result<Snapshot> snapshotOf(WorldState& world) {
    Result<std::string> bytes = writeSnapshot(world.storage(), world.kinds());
    if (!bytes) {
        return bytes.error();
    }
    Snapshot snapshot{std::move(*bytes)};
    for (const auto& [id, scene] : world.get<Scenes>().all()) {
        snapshot.scenes[id] = {
            .source = {}, .text = scene.text, .unknown = scene.unknown, .file = scene.file};
    }
    return snapshot;
}

// The copy becomes a World in which all types are parked, and that World is saved.
Result<Snapshot> snapshotOf(const WorldCopy& copy, Environment& environment,
                            const WorldTables& tables) {
    const auto world = std::make_unique<WorldState>(environment, *copy.catalog, tables);
    addParkedTables(world->storage(), copy);
    {
        const WorldCopy empty;
        WorldRestorer restorer(*world, empty, copy);
        if (const Status status = restorer.prepare(); !status) {
            return status.error();
        }
        restorer.commit();
        if (restorer.values().hasFailed()) {
            return Error{GRAFT_ERROR_OUT_OF_MEMORY, "memory ran out"};
        }
    }
    return snapshotOf(*world);
}

}  // namespace graft::host
