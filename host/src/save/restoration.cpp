#include "save/restoration.hpp"

#include "save/framing.hpp"
#include "save/json_save.hpp"
#include "save/snapshot.hpp"
#include "storage/storage_migration.hpp"
#include "world/world_state.hpp"

namespace graft::host {
namespace {

EarlierTypes typesOf(const Manifest& manifest) {
    EarlierTypes earlier;
    for (const auto& [name, stored] : manifest.types) {
        grownTo(earlier.types, stored.index) = {
            stored.prototype ? stored.prototype->sharedType() : nullptr, stored.parked,
            stored.removed};
    }
    for (const Manifest::StoredArchetype& stored : manifest.archetypes) {
        std::ranges::transform(stored.entry.components,
                               std::back_inserter(grownTo(earlier.archetypes, stored.index)),
                               &ArchetypeEntry::Component::type);
    }
    return earlier;
}

}  // namespace

Restoration::Restoration(Environment& environment, Catalog& catalog, const WorldTables& tables)
    : savedTypes_(catalog), world_(std::make_unique<WorldState>(environment, catalog, tables)) {}

Restoration::~Restoration() = default;

std::unique_ptr<WorldState> Restoration::finish() {
    savedTypes_.keep();
    return std::move(world_);
}

Status Restoration::run(const SaveData& save, Loss loss) {
    try {
        if (Status status = read(save); !status) {
            return status;
        }
        if (const Status status = migrate(loss); !status) {
            return within(status.error(), save.source, ": ");
        }
        finishActors();
        return {};
    } catch (const std::bad_alloc&) {
        world_.reset();
        return failure(GRAFT_ERROR_OUT_OF_MEMORY, save.source, ": memory ran out");
    }
}

Status Restoration::read(const SaveData& save) {
    SaveReader reader(world_->storage(), world_->kinds(), savedTypes_, save.bytes.size());
    Status status;
    if (save.bare) {
        status = readSnapshot(reader, save.bytes, save.source);
    } else if (!isFramed(save.bytes)) {
        status = readJsonSave(reader, save.bytes, save.source);
    } else if (const Result<Chunks> chunks = readChunks(save.bytes, FileKind::snapshot); !chunks) {
        status = within(chunks.error(), save.source, ": ");
    } else if (chunks->cutShort || chunks->contents.size() != 1) {
        status = failure(GRAFT_ERROR_DAMAGED, save.source, ": it has bytes after its end");
    } else {
        status = readSnapshot(reader, chunks->contents.front(), save.source);
    }
    manifest_ = reader.manifest();
    return status;
}

Status Restoration::migrate(Loss loss) {
    Storage& storage = world_->storage();
    StorageMigration migration(storage, storage.catalog(), loss, findings_);
    for (const auto& [name, stored] : manifest_.types) {
        if (stored.removed) {
            migration.treatAsRemoved(stored.index);
        }
    }
    if (const OptionalRefusal objection = migration.prepare()) {
        return objection->error;
    }
    migration.commit();
    const bool gained =
        world_->get<Parking>().reclaim(savedTypes_.lateRenames(), typesOf(manifest_), findings_);
    if (gained || migration.needsCatchUp() || hasReturned()) {
        world_->get<Membership>().scheduleCatchUp();
    }
    return world_->get<Pools>().warmUp();
}

/// Whether something that was parked in the save is in use now.
bool Restoration::hasReturned() const {
    const Catalog& catalog = world_->storage().catalog();
    const auto isBack = [&](const auto& entry) {
        return entry.second.parked && catalog.type(entry.second.index).owner != noPlugin;
    };
    const auto hasGained = [&](const Manifest::StoredArchetype& stored) {
        return std::ranges::any_of(
            catalog.archetype(stored.index).components,
            [&](const auto& each) { return !stored.entry.declares(each.type); });
    };
    return std::ranges::any_of(manifest_.types, isBack) ||
           std::ranges::any_of(manifest_.archetypes, hasGained);
}

void Restoration::finishActors() {
    world_->get<Prefabs>().noteNewTypes();
    const ActorRecords& actors = world_->storage().actors();
    for (const GraftActor actor : actors.handles()) {
        if (actors[actor].stage == Stage::drafted) {
            world_->get<Drafts>().countRestored();
        } else if (!actors[actor].dying) {
            world_->get<Activity>().follow(actor);
        }
    }
}

}  // namespace graft::host
