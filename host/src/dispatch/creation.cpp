#include "dispatch/creation.hpp"

namespace graft::host {

GraftStatus Creation::create(std::span<const GraftActor> actors, const Origin& origin) {
    for (const GraftActor actor : actors) {
        if (storage_->actors()[actor].startsNextFrame) {
            nextFrame_.push_back(actor);
        }
    }
    for (const GraftActor actor : actors) {
        runFirstHooks(actor, origin.original);
    }
    Status outcome;
    for (std::size_t i = 0; i < actors.size(); ++i) {
        if (awakenAll(actors[i], origin.entries.empty() ? nullptr : origin.entries[i], outcome)) {
            teardown_->undo(actors[i]);
        }
    }
    announce(actors);
    for (const GraftActor actor : actors) {
        if (storage_->actors().isAlive(actor) && !hasReached(actor, Stage::created)) {
            storage_->actors()[actor].stage = Stage::created;
            observers_->notify(GRAFT_OBSERVE_CREATED, actor);
        }
    }
    start(actors);
    return errors_->check(outcome);
}

void Creation::runFirstHooks(GraftActor actor, GraftActor original) {
    storage_->forEachComponent(actor, [&](Cell cell) {
        if (storage_->actors()[actor].dying) {
            return;
        }
        if (cell.state().idle) {
            cell.state().idle = false;
            invoker_->call(Hook::onAcquire, actor, cell);
        }
        if (const Cell source = original != 0 ? storage_->find(original, cell.type()) : Cell()) {
            invoker_->call(Hook::onClone, actor, cell, GraftCloneEvent{0, source.value()});
        }
    });
}

template <class Predicate>
void Creation::runStartHooks(std::span<const GraftActor> actors, Predicate isDue) {
    const auto startOne = [&](GraftActor actor, Cell cell) {
        if (cell.state().awake && !cell.state().started) {
            invoker_->call(Hook::start, actor, cell);
            cell.state().started = true;
        }
    };
    for (const GraftActor actor : actors) {
        if (isDue(actor)) {
            invoker_->forEachRunnable(actor, [&](Cell cell) { startOne(actor, cell); });
        }
    }
    const GraftSlot newest = storage_->slots().newest();
    for (const GraftActor actor : actors) {
        if (isDue(actor)) {
            invoker_->forEachRunnableSlot(
                actor, newest,
                [&](const Slots::Slot& /*slot*/, Cell cell) { startOne(actor, cell); });
        }
    }
}

GraftStatus Creation::catchUp(std::span<const GraftActor> actors) {
    Status outcome;
    for (const GraftActor actor : actors) {
        while (const Cell failed = awakenAll(actor, nullptr, outcome)) {
            teardown_->remove(actor, failed);
        }
        invoker_->forEachRunnableSlot(actor, storage_->slots().newest(),
                                      [&](const Slots::Slot& slot, Cell /*cell*/) {
                                          const Status status = awakenSlot(slot);
                                          outcome = outcome ? status : outcome;
                                      });
    }
    announce(actors);
    runStartHooks(actors, [&](GraftActor actor) { return hasReached(actor, Stage::started); });
    activity_->settle(actors);
    return errors_->check(outcome);
}

void Creation::start(std::span<const GraftActor> actors) {
    if (invoker_->inCallback()) {
        waiting_.insert(waiting_.end(), actors.begin(), actors.end());
        return;
    }
    runStartHooks(actors, [&](GraftActor actor) { return mayStart(actor); });
    // Only now do switches speak, so whatever the start hooks did to them has been silent.
    for (const GraftActor actor : actors) {
        if (mayStart(actor)) {
            storage_->actors()[actor].stage = Stage::started;
        }
    }
    activity_->settle(actors);
}

void Creation::beginFrame() {
    for (const GraftActor actor : nextFrame_) {
        if (storage_->actors().isAlive(actor)) {
            storage_->actors()[actor].startsNextFrame = false;
            waiting_.push_back(actor);
        }
    }
    nextFrame_.clear();
}

Status Creation::awaken(GraftActor actor, Cell cell, const Value* entry) {
    if (const Status valid =
            cell.state().awake ? Status() : invoker_->validate(actor, cell.type(), cell.value());
        !valid) {
        return failure(GRAFT_ERROR_AWAKE_FAILED, "actor ", storage_->label(actor), ": ",
                       valid.error().message);
    }
    const GraftAwakeEvent event{0, reinterpret_cast<const GraftSceneEntry*>(entry)};
    if (cell.state().awake || invoker_->call(Hook::awake, actor, cell, event) >= GRAFT_OK) {
        cell.state().awake = true;
        return {};
    }
    const std::string reason = invoker_->takeReason();
    return failure(GRAFT_ERROR_AWAKE_FAILED, "awake of ", cell.schema().name, " failed on actor ",
                   storage_->label(actor), reason.empty() ? "" : ": ", reason);
}

Cell Creation::awakenAll(GraftActor actor, const Value* entry, Status& firstFailure) {
    Cell failed;
    invoker_->forEachRunnable(actor, [&](Cell cell) {
        if (const Status status = failed ? Status() : awaken(actor, cell, entry); !status) {
            failed = cell;
            firstFailure = firstFailure ? status : firstFailure;
        }
    });
    return failed;
}

Status Creation::awakenSlot(const Slots::Slot& slot) {
    Status status = awaken(slot.actor, storage_->stash()[slot.data], nullptr);
    if (!status) {
        teardown_->removeSlot(slot);
    }
    return status;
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

bool Creation::mayStart(GraftActor actor) const {
    return hasReached(actor, Stage::created) && !storage_->actors()[actor].startsNextFrame &&
           storage_->layers()[storage_->actors()[actor].layer].presented;
}

bool Creation::hasReached(GraftActor actor, Stage stage) const {
    return storage_->actors().isAlive(actor) && storage_->actors()[actor].stage >= stage;
}

}  // namespace graft::host
