#include "lifecycle/creation.hpp"

#include "storage/state_stream.hpp"

namespace graft::host {

[[gnu::flatten, gnu::noinline]] GraftStatus Creation::create(std::span<const GraftActor> actors,
                                                             const Origin& origin) {
    invoker_->environment().faults.guard().countSpawned(actors.size());
    if (actors.size() == 1 &&
        !hasAnyOf<Hook::onAcquire, Hook::onClone, Hook::validate, Hook::awake>(
            storage_->hooksOf(actors.front())) &&
        finishUnobserved(actors.front())) {
        return GRAFT_OK;
    }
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
            get<Teardown>().undo(actors[i]);
        }
    }
    if (actors.size() != 1 || !finishUnobserved(actors.front())) {
        finish(actors);
    }
    return errors_->check(outcome);
}

[[gnu::flatten, gnu::noinline]] GraftStatus Creation::continueCreation(GraftActor actor) {
    if (storage_->actors()[actor].stage != Stage::building) {
        startOrSettle(actor);
    } else if (Status outcome; awakenAll(actor, nullptr, outcome)) {
        get<Teardown>().undo(actor);
        return errors_->check(outcome);
    } else if (!finishUnobserved(actor)) {
        finish({&actor, 1});
    }
    return GRAFT_OK;
}

void Creation::startOrSettle(GraftActor actor) {
    storage_->actors()[actor].stage == Stage::created ? start({&actor, 1})
                                                      : get<Activity>().settle(actor);
}

bool Creation::finishUnobserved(GraftActor actor) {
    if (!storage_->actors().isAlive(actor)) {
        return false;
    }
    ActorRecord& record = storage_->actors()[actor];
    const Hooks hooks = invoker_->hooksOf(actor);
    if (hooks.all() || record.stage != Stage::building || record.startsNextFrame ||
        !storage_->layers()[record.layer].presented ||
        get<Observers>().anyFor(GRAFT_OBSERVE_ADDED, actor) ||
        get<Observers>().any(GRAFT_OBSERVE_CREATED, noType)) {
        return false;
    }
    const Progress progress = progressAfterCreated(hooks, record.active);
    record.stage = progress.stage;
    storage_->forEachComponent(actor,
                               [&state = *progress.state, level = record.levelOfDetail](Cell cell) {
                                   const bool switchedOff = cell.state().switchedOff;
                                   cell.state() = state;
                                   if (switchedOff) {
                                       cell.state().switchedOff = true;
                                       cell.state().enabled = false;
                                   } else if (state.enabled) {
                                       cell.column().run(cell.row(), level);
                                   }
                               });
    progress.isComplete ? get<Activity>().noteStarted() : startOrSettle(actor);
    return true;
}

[[gnu::flatten, gnu::noinline]] void Creation::finish(std::span<const GraftActor> actors) {
    announce(actors);
    for (const GraftActor actor : actors) {
        if (storage_->actors().isAlive(actor) && !hasReached(actor, Stage::created)) {
            storage_->actors()[actor].stage = Stage::created;
            get<Observers>().notify(GRAFT_OBSERVE_CREATED, actor);
        }
    }
    start(actors);
}

void Creation::runFirstHooks(GraftActor actor, GraftActor original) {
    storage_->forEachComponent(actor, [this, actor, original](Cell cell) {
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
    const auto startOne = [this](GraftActor actor, Cell cell) {
        if (cell.state().awake && !cell.state().started) {
            invoker_->call(Hook::start, actor, cell);
            cell.state().started = true;
        }
    };
    for (const GraftActor actor : actors) {
        if (isDue(actor)) {
            invoker_->forEachRunnable(actor, [=](Cell cell) { startOne(actor, cell); });
        }
    }
    const GraftSlot newest = storage_->slots().newest();
    for (const GraftActor actor : actors) {
        if (newest != 0 && isDue(actor)) {
            invoker_->forEachRunnableSlot(
                actor, newest,
                [=](const Slots::Slot& /*slot*/, Cell cell) { startOne(actor, cell); });
        }
    }
}

[[gnu::flatten, gnu::noinline]] GraftStatus Creation::catchUp(
    std::span<const GraftActor> actors, std::span<const Value* const> entries) {
    Status outcome;
    for (std::size_t i = 0; i < actors.size(); ++i) {
        const GraftActor actor = actors[i];
        while (const Cell failed =
                   awakenAll(actor, entries.empty() ? nullptr : entries[i], outcome)) {
            get<Teardown>().remove(actor, failed);
        }
        invoker_->forEachRunnableSlot(actor, storage_->slots().newest(),
                                      [&](const Slots::Slot& slot, Cell /*cell*/) {
                                          const Status status = awakenSlot(slot);
                                          outcome = outcome ? status : outcome;
                                      });
    }
    announce(actors);
    runStartHooks(actors, [&](GraftActor actor) { return hasReached(actor, Stage::started); });
    get<Activity>().settle(actors);
    return errors_->check(outcome);
}

[[gnu::flatten, gnu::noinline]] void Creation::start(std::span<const GraftActor> actors) {
    if (invoker_->inCallback()) {
        waiting_.insert(waiting_.end(), actors.begin(), actors.end());
        return;
    }
    runStartHooks(actors, [&](GraftActor actor) { return mayStart(actor); });
    // From here on, `setActive` and `setEnabled` run their hooks. In the start hooks they did not.
    for (const GraftActor actor : actors) {
        if (mayStart(actor)) {
            storage_->actors()[actor].stage = Stage::started;
        }
    }
    const bool alone = actors.size() == 1 && storage_->actors().isAlive(actors.front());
    alone ? get<Activity>().settle(actors.front()) : get<Activity>().settle(actors);
}

void Creation::startTaken() {
    if (!errors_->attempt([&] { start(taken_); })) {
        // Starting skips what has been done, so the next flush can finish it.
        if (waiting_.empty()) {
            waiting_.swap(taken_);
        } else {
            waiting_.insert(waiting_.begin(), taken_.begin(), taken_.end());
        }
    }
}

[[gnu::cold, gnu::noinline]] void Creation::undo(std::span<const GraftActor> actors) {
    for (const GraftActor actor : actors) {
        if (storage_->actors().isAlive(actor)) {
            get<Teardown>().undo(actor);
        }
    }
}

void Creation::beginFrame() {
    waiting_.reserve(waiting_.size() + nextFrame_.size());
    for (const GraftActor actor : nextFrame_) {
        if (storage_->actors().isAlive(actor)) {
            storage_->actors()[actor].startsNextFrame = false;
            waiting_.push_back(actor);
        }
    }
    nextFrame_.clear();
}

bool Creation::awaken(GraftActor actor, Cell cell, const Value* entry, Status& firstFailure) {
    if (cell.state().awake) {
        return true;
    }
    if (cell.column().hasHook(Hook::validate) && !validate(actor, cell, firstFailure)) {
        return false;
    }
    const GraftAwakeEvent event{0, reinterpret_cast<const GraftSceneEntry*>(entry)};
    if (invoker_->call(Hook::awake, actor, cell, event) < GRAFT_OK) {
        noteFailedAwake(actor, cell, firstFailure);
        return false;
    }
    cell.state().awake = true;
    return true;
}

[[gnu::noinline]] bool Creation::validate(GraftActor actor, Cell cell, Status& firstFailure) {
    const Status valid = invoker_->validate(actor, cell.type(), cell.value());
    if (!valid && firstFailure) {
        firstFailure = failure(GRAFT_ERROR_AWAKE_FAILED, "actor ", storage_->label(actor), ": ",
                               valid.error().message);
    }
    return static_cast<bool>(valid);
}

[[gnu::noinline]] void Creation::noteFailedAwake(GraftActor actor, Cell cell,
                                                 Status& firstFailure) {
    const std::string reason = invoker_->takeReason();
    if (firstFailure) {
        firstFailure =
            failure(GRAFT_ERROR_AWAKE_FAILED, "awake of ", cell.schema().name, " failed on actor ",
                    storage_->label(actor), reason.empty() ? "" : ": ", reason);
    }
}

Cell Creation::awakenAll(GraftActor actor, const Value* entry, Status& firstFailure) {
    Cell failed;
    invoker_->forEachRunnable(actor, [&](Cell cell) {
        if (!failed && !awaken(actor, cell, entry, firstFailure)) {
            failed = cell;
        }
    });
    return failed;
}

[[gnu::noinline]] Status Creation::awakenSlot(const Slots::Slot& slot) {
    Status status;
    if (!awaken(slot.actor, storage_->valueStore()[slot.data], nullptr, status)) {
        get<Teardown>().removeSlot(slot);
    }
    return status;
}

void Creation::announce(std::span<const GraftActor> actors) {
    for (const GraftActor actor : actors) {
        invoker_->forEachRunnable(actor, [this, actor](Cell cell) {
            if (cell.state().awake && !cell.state().announced) {
                cell.state().announced = true;
                get<Observers>().notify(GRAFT_OBSERVE_ADDED, actor, cell);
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

void Creation::save(StateWriter& writer) const {
    writer.put("starting", writer.numbers(waiting_));
    writer.put("startingNextFrame", writer.numbers(nextFrame_));
}

void Creation::restore(StateReader& /*reader*/, Node root) {
    waiting_ = StateReader::readHandles(root["starting"]);
    nextFrame_ = StateReader::readHandles(root["startingNextFrame"]);
}

}  // namespace graft::host
