#include "dispatch/creation.hpp"

namespace graft::host {
namespace {

constexpr std::size_t maxActors = std::size_t{1} << 28U;

}  // namespace

GraftStatus Creation::begin(const Spawn& spawn, GraftActor& actor) {
    if (closed_) {
        return errors_->fail(GRAFT_ERROR_WRONG_PHASE,
                             "nothing can be spawned while the World ends");
    }
    if (const GraftStatus status = invoker_->checkDepth(); status != GRAFT_OK) {
        return status;
    }
    const Result<ArchetypeIndex> archetype = storage_->catalog().spawnable(spawn.archetype);
    if (!archetype) {
        return errors_->fail(archetype.error());
    }
    const std::optional<LayerIndex> layer = storage_->layers().ensure(spawn.layer);
    if (!layer || storage_->actors().size() >= maxActors) {
        return errors_->fail(GRAFT_ERROR_OVER_LIMIT, "a World has at most ", maxActors,
                             " actors and ", Layers::limit, " layers");
    }
    const Result<GraftActor> added = storage_->addActor(*archetype);
    if (!added) {
        return errors_->fail(added.error());
    }
    actor = *added;
    ActorRecord& record = storage_->actors()[actor];
    record.layer = *layer;
    record.active = spawn.active;
    record.named = !spawn.name.empty();
    if (record.named) {
        storage_->names().add(actor, spawn.name);
    }
    return GRAFT_OK;
}

GraftStatus Creation::provide(GraftActor actor, TypeIndex type, Cell& cell) {
    cell = storage_->find(actor, type);
    cell = cell ? cell : storage_->insert(actor, type, nullptr);
    return cell ? GRAFT_OK
                : errors_->fail(
                      valueOperationFailed(storage_->catalog().type(type).prototype->type()));
}

GraftStatus Creation::checkRequirements(GraftActor actor, TypeIndex type) const {
    const Catalog& catalog = storage_->catalog();
    for (const TypeEntry::Sibling sibling : catalog.type(type).siblings) {
        const TypeEntry& needed = catalog.type(sibling.type);
        // What a plugin that is away would supply cannot be asked for.
        if (!sibling.optional && sibling.type != type && needed.component != nullptr &&
            !storage_->find(actor, sibling.type)) {
            return errors_->fail(GRAFT_ERROR_MISSING_REQUIREMENT, catalog.type(type).name,
                                 " requires ", needed.name, ", which the actor lacks");
        }
    }
    return GRAFT_OK;
}

GraftStatus Creation::checkRequirements(GraftActor actor) const {
    GraftStatus status = GRAFT_OK;
    // The linker has checked the declared components.
    if (storage_->actors()[actor].firstAttached != noType) {
        storage_->forEachComponent(actor, [&](Cell cell) {
            status = status == GRAFT_OK ? checkRequirements(actor, cell.type()) : status;
        });
    }
    return status;
}

GraftStatus Creation::commit(std::span<const GraftActor> actors) {
    Status outcome;
    for (const GraftActor actor : actors) {
        if (awaken(actor, outcome)) {
            teardown_->undo(actor);
        }
    }
    announce(actors);
    for (const GraftActor actor : actors) {
        if (storage_->actors().isAlive(actor)) {
            storage_->actors()[actor].stage = Stage::created;
            observers_->notify(GRAFT_OBSERVE_CREATED, actor);
        }
    }
    start(actors);
    return outcome ? GRAFT_OK : errors_->fail(outcome.error());
}

GraftStatus Creation::catchUp(std::span<const GraftActor> actors) {
    Status outcome;
    for (const GraftActor actor : actors) {
        while (const Cell failed = awaken(actor, outcome)) {
            teardown_->remove(actor, failed);
        }
    }
    announce(actors);
    for (const GraftActor actor : actors) {
        if (hasReached(actor, Stage::started)) {
            runStartHooks(actor);
        }
    }
    activity_->settle(actors);
    return outcome ? GRAFT_OK : errors_->fail(outcome.error());
}

void Creation::start(std::span<const GraftActor> actors) {
    if (invoker_->inCallback()) {
        waiting_.insert(waiting_.end(), actors.begin(), actors.end());
        return;
    }
    for (const GraftActor actor : actors) {
        if (mayStart(actor)) {
            runStartHooks(actor);
        }
    }
    // Only now do switches speak, so whatever the start hooks did to them has been silent.
    for (const GraftActor actor : actors) {
        if (mayStart(actor)) {
            storage_->actors()[actor].stage = Stage::started;
        }
    }
    activity_->settle(actors);
}

void Creation::startTaken() {
    start(taken_);
    taken_.clear();
}

Cell Creation::awaken(GraftActor actor, Status& firstFailure) {
    Cell failed;
    invoker_->forEachRunnable(actor, [&](Cell cell) {
        if (failed || cell.state().awake) {
            return;
        }
        if (invoker_->call(Hook::awake, actor, cell) >= GRAFT_OK) {
            cell.state().awake = true;
            return;
        }
        failed = cell;
        const std::string reason = invoker_->takeReason();
        if (firstFailure) {
            firstFailure = failure(GRAFT_ERROR_AWAKE_FAILED, "awake of ", cell.schema().name,
                                   " failed on actor ", storage_->label(actor),
                                   reason.empty() ? "" : ": ", reason);
        }
    });
    return failed;
}

void Creation::announce(std::span<const GraftActor> actors) {
    for (const GraftActor actor : actors) {
        invoker_->forEachRunnable(actor, [&](Cell cell) {
            if (cell.state().awake && !cell.state().announced) {
                cell.state().announced = true;
                observers_->notify(GRAFT_OBSERVE_ADDED, actor, cell);
            }
        });
    }
}

void Creation::runStartHooks(GraftActor actor) {
    invoker_->forEachRunnable(actor, [&](Cell cell) {
        if (cell.state().awake && !cell.state().started) {
            invoker_->call(Hook::start, actor, cell);
            cell.state().started = true;
        }
    });
}

bool Creation::mayStart(GraftActor actor) const {
    return hasReached(actor, Stage::created) &&
           storage_->layers()[storage_->actors()[actor].layer].presented;
}

bool Creation::hasReached(GraftActor actor, Stage stage) const {
    return storage_->actors().isAlive(actor) && storage_->actors()[actor].stage >= stage;
}

}  // namespace graft::host
