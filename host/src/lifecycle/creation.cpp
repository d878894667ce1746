#include "lifecycle/creation.hpp"

#include "storage/state_copier.hpp"
#include "storage/state_stream.hpp"

namespace graft::host {

template <class Admits>
void Creation::admitEach(std::span<const GraftActor> actors, const Origin& origin, Admits admits) {
    for (std::size_t i = 0; i < actors.size(); ++i) {
        if (storage_->actors().find(actors[i]) == nullptr) {
            continue;
        }
        if (!origin.parents.empty() && origin.parents[i] != 0 &&
            !storage_->actors().isAlive(origin.parents[i])) {
            undo({&actors[i], 1});
        } else if (!admits(i)) {
            get<Teardown>().undo(actors[i]);
            undoTree(actors, origin, i);
        }
    }
}

// The members that come after the failed one then find their parents gone.
[[gnu::cold, gnu::noinline]] void Creation::undoTree(std::span<const GraftActor> actors,
                                                     const Origin& origin, std::size_t failed) {
    for (std::size_t i = failed;
         origin.needsAll && !origin.parents.empty() && origin.parents[i] != 0; --i) {
        undo({&actors[i - 1], 1});
    }
}

[[gnu::noinline]] void Creation::askObservers(std::span<const GraftActor> actors,
                                              const Origin& origin, Status& outcome) {
    admitEach(actors, origin, [&](std::size_t index) {
        invoker_->takeReason();
        if (get<Observers>().allowCreation(actors[index])) {
            return true;
        }
        if (const std::string reason = invoker_->takeReason(); outcome && origin.needsAll) {
            outcome = failure(GRAFT_ERROR_VETOED, "an observer has vetoed the actor ",
                              storage_->label(actors[index]), reason.empty() ? "" : ": ", reason);
        }
        return false;
    });
}

[[gnu::flatten, gnu::noinline]] GraftStatus Creation::create(std::span<const GraftActor> actors,
                                                             const Origin& origin) {
    invoker_->environment().faults.guard().countSpawned(actors.size());
    for (const GraftActor actor : actors) {
        storage_->noteChanged(actor);
        if (storage_->actors()[actor].startsNextFrame) {
            nextFrame_.push_back(actor);
        }
    }
    Status outcome;
    if (mayBeVetoed()) [[unlikely]] {
        askObservers(actors, origin, outcome);
    }
    for (std::size_t i = 0; i < actors.size(); ++i) {
        if (storage_->actors().find(actors[i]) != nullptr) {
            runFirstHooks(actors[i], origin.originals.empty() ? 0 : origin.originals[i]);
        }
    }
    admitEach(actors, origin, [&](std::size_t index) {
        return !awakenAll(actors[index], origin.entries.empty() ? nullptr : origin.entries[index],
                          outcome);
    });
    finish(actors);
    return errors_->check(outcome);
}

[[gnu::flatten, gnu::noinline]] GraftStatus Creation::awakenAndFinish(GraftActor actor,
                                                                      const Table& table, Row row) {
    Status outcome;
    for (Column* column : table.columns().declared()) {
        const Cell cell(column, row);
        if (!storage_->actors()[actor].dying && invoker_->canRun(cell) &&
            !awaken(actor, cell, nullptr, outcome)) [[unlikely]] {
            get<Teardown>().undo(actor);
            return errors_->check(outcome);
        }
    }
    finish({&actor, 1});
    return GRAFT_OK;
}

[[gnu::noinline]] GraftStatus Creation::awakenAsSeries(GraftActor actor, const Table& table,
                                                       Row row) {
    const Invoker::Series series(*invoker_);
    return awakenAndFinish(actor, table, row);
}

inline void Creation::finish(std::span<const GraftActor> actors) {
    for (const GraftActor actor : actors) {
        announce(actor);
    }
    for (const GraftActor actor : actors) {
        if (storage_->actors().isAlive(actor) && !hasReached(actor, Stage::created)) {
            storage_->actors()[actor].stage = Stage::created;
            get<Observers>().notify(GRAFT_OBSERVE_CREATED, actor);
        }
    }
    if (actors.size() == 1 && invoker_->inCallback()) {
        waiting_.push_back(actors.front());
    } else {
        start(actors);
    }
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
            cell.column().start(cell.row());
        }
    };
    for (const GraftActor actor : actors) {
        if (!isDue(actor)) {
            continue;
        }
        if (get<Plans>().of(actor).starts()) {
            invoker_->forEachRunnable(actor, [=](Cell cell) { startOne(actor, cell); });
        } else {
            storage_->forEachCell(actor, [](Cell cell) { cell.column().start(cell.row()); });
        }
    }
    const GraftSlot newest = storage_->slots().newest();
    for (const GraftActor actor : actors.first(newest != 0 ? actors.size() : 0)) {
        if (isDue(actor)) {
            invoker_->forEachRunnableSlot(
                actor, newest,
                [=](const Slots::Slot& /*slot*/, Cell cell) { startOne(actor, cell); });
        }
    }
}

[[gnu::flatten, gnu::noinline]] GraftStatus Creation::catchUp(
    std::span<const GraftActor> actors, std::span<const EntryRef* const> entries) {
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
    for (const GraftActor actor : actors) {
        announce(actor);
    }
    runStartHooks(actors, [&](GraftActor actor) { return hasReached(actor, Stage::started); });
    get<Activity>().settle(actors);
    return errors_->check(outcome);
}

bool Creation::allStartSilently(std::span<const GraftActor> actors) const {
    const Table* silent = nullptr;
    for (const GraftActor actor : actors) {
        const ActorRecord* const record = storage_->actors().recordOf(actor);
        if (record == nullptr) {
            continue;
        }
        if (!record->isOrdinaryAt<Stage::created, true>() || record->hasExtraState ||
            !storage_->isPresented(*record)) {
            return false;
        }
        if (const Table& table = storage_->table(record->archetype); &table != silent) {
            if (!startsSilently(table, get<Plans>().of(table))) {
                return false;
            }
            silent = &table;
        }
    }
    return true;
}

void Creation::startInRuns(std::span<const GraftActor> actors) {
    ArchetypeIndex archetype = emptyArchetype;
    Row first = 0;
    Row end = 0;
    const auto startRun = [&] {
        if (first != end) {
            Table& table = storage_->table(archetype);
            for (Column* column : table.columns().declared()) {
                end - first == 1 ? column->start(first) : column->start(first, end - first);
            }
            table.tiles().addLive(first, end - first);
        }
    };
    for (const GraftActor actor : actors) {
        ActorRecord* const record = storage_->actors().recordOf(actor);
        if (record == nullptr || record->stage != Stage::created) {
            continue;
        }
        if (record->row != end || record->archetype != archetype || placeOf(end) == 0) {
            startRun();
            archetype = record->archetype;
            first = end = record->row;
        }
        ++end;
        record->stage = Stage::started;
    }
    startRun();
}

[[gnu::flatten, gnu::noinline]] void Creation::start(std::span<const GraftActor> actors) {
    if (invoker_->inCallback()) {
        waiting_.insert(waiting_.end(), actors.begin(), actors.end());
        return;
    }
    if (allStartSilently(actors)) {
        return startInRuns(actors);
    }
    runStartHooks(actors, [&](GraftActor actor) { return mayStart(actor); });
    // From here on, `setActive` and `setEnabled` run their hooks. In the start hooks they did not.
    bool mayListen = false;
    for (const GraftActor actor : actors) {
        if (storage_->actors().isAlive(actor)) {
            ActorRecord& record = storage_->actors()[actor];
            record.stage = mayStart(actor) ? Stage::started : record.stage;
            mayListen = get<Activity>().follow(actor) || mayListen;
        }
    }
    if (mayListen) {
        get<Activity>().report(actors);
    }
}

void Creation::startTaken() {
    if (!errors_->attempt([&] { start(taken_); })) {
        // Starting skips what has been done, so the next flush can finish it.
        if (waiting_.empty()) {
            waiting_.swap(taken_);
        } else {
            errors_->attempt(
                [&] { waiting_.insert(waiting_.begin(), taken_.begin(), taken_.end()); });
        }
    }
    releaseTaken(waiting_, taken_);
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

inline bool Creation::awaken(GraftActor actor, Cell cell, const EntryRef* entry,
                             Status& firstFailure) {
    if (cell.state().awake) {
        return true;
    }
    if (cell.column().hasHook(Hook::validate) && !validate(actor, cell, firstFailure)) {
        return false;
    }
    const GraftAwakeEvent event{0, reinterpret_cast<const GraftSceneEntry*>(entry)};
    if (invoker_->callInline(Hook::awake, actor, cell, event) < GRAFT_OK) {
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

Cell Creation::awakenAll(GraftActor actor, const EntryRef* entry, Status& firstFailure) {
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

inline void Creation::announce(GraftActor actor) {
    if (!storage_->actors().isAlive(actor)) {
        return;
    }
    if (get<Plans>().of(actor).announces()) {
        announceToObservers(actor);
    } else {
        storage_->forEachCell(actor,
                              [](Cell cell) { cell.state().announced = cell.state().awake; });
    }
}

[[gnu::noinline]] void Creation::announceToObservers(GraftActor actor) {
    invoker_->forEachRunnable(actor, [this, actor](Cell cell) {
        if (cell.state().awake && !cell.state().announced) {
            cell.state().announced = true;
            get<Observers>().notify(GRAFT_OBSERVE_ADDED, actor, cell);
        }
    });
}

bool Creation::mayStart(GraftActor actor) const {
    return hasReached(actor, Stage::created) && !storage_->actors()[actor].startsNextFrame &&
           storage_->layers()[storage_->actors()[actor].layer].presented;
}

bool Creation::hasReached(GraftActor actor, Stage stage) const {
    return storage_->actors().isAlive(actor) && storage_->actors()[actor].stage >= stage;
}

void Creation::copyState(StateCopier& copier) {
    copier.copy(waiting_, nextFrame_);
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
