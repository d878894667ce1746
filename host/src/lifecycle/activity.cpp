#include "lifecycle/activity.hpp"

#include <graft/abi/clock.h>

namespace graft::host {

/// All that a switch of one actor concerns: components and scripts. A hook may move any switch, so
/// each step asks afresh what is true.
class Activity::Listeners {
public:
    /// For a living actor. With `only`, it is that component and its scripts alone.
    Listeners(Activity& activity, GraftActor actor, TypeIndex only = noType)
        : Listeners(activity, actor, activity.storage_->actors()[actor], only) {}

    bool isLive() const { return table_->tiles().isLive(row_); }

    void disableStopped() const {
        forEach([this](Cell cell) {
            if (!cell.state().switchedOff && !isInactive()) {
                return;
            }
            // Until now it has stayed in a tick that is in progress, in case a hook flips back.
            activity_->get<RunningTile>().drop(cell);
            if (cell.column().tracked().enabled) {
                tell(Hook::onDisable, cell);
            }
        });
    }

    void activateOrDeactivate() const {
        forEach([this](Cell cell) {
            if (isLive()) {
                tell(Hook::onActivate, cell);
            } else if (cell.column().tracked().active && isInactive()) {
                tell(Hook::onDeactivate, cell);
            }
        });
    }

    void enableRunning() const {
        forEach([this](Cell cell) {
            if (isLive()) {
                tell(Hook::onEnable, cell);
            }
        });
    }

private:
    Listeners(Activity& activity, GraftActor actor, const ActorRecord& record, TypeIndex only)
        : activity_(&activity),
          actor_(actor),
          table_(&activity.storage_->table(record.archetype)),
          row_(record.row),
          only_(only),
          hasMore_(record.reachesBeyondTable()),
          columns_(activity.get<RunningTile>().holds(*table_, row_)
                       ? table_->columns().declared()
                       : table_->columns().trackingActive()) {}

    /// The teardown of a dying actor has its own steps.
    bool isInactive() const { return !isLive() && !activity_->storage_->actors()[actor_].dying; }

    /// Components of a suspended plugin are skipped, and catch up later.
    [[gnu::always_inline]] void tell(Hook hook, Cell cell) const {
        if (const SwitchRule rule(hook);
            rule.isDue(cell.state()) && activity_->invoker_->canRun(cell)) {
            rule.mark(cell.state());
            activity_->invoker_->call(hook, actor_, cell);
        }
    }

    template <class Step>
    void forEach(Step step) const {
        const auto visit = [&](Cell cell) {
            if (only_ == noType || cell.type() == only_) {
                step(cell);
            }
        };
        for (Column* column : columns_) {
            visit({column, row_});
        }
        if (hasMore_) {
            const Storage& storage = *activity_->storage_;
            storage.forEachAttachedComponent(actor_, visit);
            storage.forEachSlot(actor_, storage.slots().newest(),
                                [&](const Slots::Slot& slot, Cell cell) {
                                    if (!slot.removed && (only_ == noType || slot.owner == only_)) {
                                        step(cell);
                                    }
                                });
        }
    }

    Activity* activity_;
    GraftActor actor_;
    const Table* table_;
    Row row_;
    TypeIndex only_;
    bool hasMore_;
    std::span<Column* const> columns_;
};

[[gnu::noinline, gnu::flatten]] void Activity::takeSteps(GraftActor actor, Row row,
                                                         std::span<const SwitchStep> steps) {
    const std::uint64_t followed = followed_;
    for (const SwitchStep& step : steps) {
        if (followed_ != followed) [[unlikely]] {
            return reportSwitch(actor);  // A hook may have flipped it back, or ended it.
        }
        takeStep(actor, row, step);
    }
}

GraftStatus Activity::setActive(GraftActor actor, bool active) {
    const GraftStatus status = invoker_->checkCall(actor);
    if (status == GRAFT_OK && static_cast<bool>(storage_->actors()[actor].active) != active) {
        storage_->actors()[actor].active = active;
        if (follow(actor)) {
            reportSwitch(actor);
        }
        get<Observers>().notify(GRAFT_OBSERVE_SWITCHED, actor);
    }
    return status;
}

// A hook that flips the switch back runs all the steps for that before it returns.
[[gnu::noinline, gnu::flatten]] void Activity::reportSwitch(GraftActor actor) {
    if (storage_->actors()[actor].stage != Stage::started) {
        return;
    }
    if (const Listeners listeners(*this, actor); listeners.isLive()) {
        listeners.activateOrDeactivate();
        listeners.enableRunning();
    } else {
        listeners.disableStopped();
        listeners.activateOrDeactivate();
    }
}

[[gnu::noinline]] void Activity::report(std::span<const GraftActor> actors) {
    const auto forEachStarted = [&](auto step) {
        for (const GraftActor actor : actors) {
            if (storage_->actors().isAlive(actor) &&
                storage_->actors()[actor].stage == Stage::started) {
                step(Listeners(*this, actor));
            }
        }
    };
    forEachStarted([](const Listeners& listeners) { listeners.disableStopped(); });
    forEachStarted([](const Listeners& listeners) { listeners.activateOrDeactivate(); });
    forEachStarted([](const Listeners& listeners) { listeners.enableRunning(); });
}

[[gnu::noinline]] void Activity::settle(std::span<const GraftActor> actors) {
    bool mayListen = false;
    for (const GraftActor actor : actors) {
        if (storage_->actors().isAlive(actor)) {
            mayListen = follow(actor) || mayListen;
        }
    }
    if (mayListen) {
        report(actors);
    }
}

GraftStatus Activity::setEnabled(GraftActor actor, TypeIndex type, bool enabled) {
    if (const GraftStatus status = invoker_->checkCall(actor); status != GRAFT_OK) {
        return status;
    }
    const Cell cell = storage_->find(actor, type);
    if (!cell) {
        return absent(type);
    }
    if (const bool was = !cell.state().switchedOff; was == enabled) {
        return GRAFT_OK;
    }
    const auto flip = [enabled](Cell each) {
        each.state().switchedOff = !enabled;
        each.column().followState(each.row());
    };
    flip(cell);
    const Slots& slots = storage_->slots();
    for (const Slots::Slot* slot = slots.after(actor, 0); slot != nullptr;
         slot = slots.after(actor, slot->id)) {
        if (slot->owner == type && !slot->removed) {
            flip(storage_->valueStore()[slot->data]);
        }
    }
    follow(actor);
    if (storage_->actors()[actor].stage == Stage::started) {
        const Listeners listeners(*this, actor, type);
        enabled ? listeners.enableRunning() : listeners.disableStopped();
    }
    return GRAFT_OK;
}

GraftStatus Activity::setLevelOfDetail(GraftActor actor, std::uint32_t level) {
    if (level > GRAFT_MAX_LEVEL_OF_DETAIL) {
        return errors_->fail(GRAFT_ERROR_INVALID_ARGUMENT, "a level of detail is from 0 to ",
                             GRAFT_MAX_LEVEL_OF_DETAIL, ", not ", level);
    }
    const GraftStatus status = checkAlive(actor);
    if (status == GRAFT_OK) {
        storage_->actors()[actor].levelOfDetail = level & GRAFT_MAX_LEVEL_OF_DETAIL;
        follow(actor);
    }
    return status;
}

void Activity::stop(GraftActor actor) {
    follow(actor);
    if (get<RunningTile>().isRunning()) {
        const auto drop = [this](Cell cell) { get<RunningTile>().drop(cell); };
        storage_->forEachStored(actor, drop);
        storage_->forEachSlot(actor, storage_->slots().newest(),
                              [=](const Slots::Slot& /*slot*/, Cell cell) { drop(cell); });
    }
}

[[gnu::noinline, gnu::flatten]] bool Activity::follow(GraftActor actor) {
    const ActorRecord& record = storage_->actors()[actor];
    const bool live = storage_->isReachable(record);
    Table& table = storage_->table(record.archetype);
    table.tiles().setLive(record.row, live);
    ++followed_;
    if (record.reachesBeyondTable() || record.levelOfDetail != 0 || table.tiles().arePaced()) {
        applyToEach(actor, live);
    }
    get<Queries>().recheck(actor);
    if (record.touching && (record.dying || !storage_->isSwitchedOn(record))) {
        get<Contacts>().noteNotLive(actor);
    }
    if (live) {
        get<Timers>().wake(actor);
        get<Backlog>().recheck(actor);
    }
    return record.reachesBeyondTable() || !table.columns().trackingActive().empty() ||
           get<RunningTile>().holds(table, record.row);
}

[[gnu::noinline]] void Activity::applyToEach(GraftActor actor, bool live) {
    const auto applyTo = [live, level = storage_->actors()[actor].levelOfDetail](Cell cell) {
        cell.column().tiles().setLive(cell.row(), live);
        cell.column().followPace(cell.row(), level);
    };
    storage_->forEachStored(actor, applyTo);
    const Slots& slots = storage_->slots();
    for (const Slots::Slot* slot = storage_->actors()[actor].hasSlots ? slots.after(actor, 0)
                                                                      : nullptr;
         slot != nullptr; slot = slots.after(actor, slot->id)) {
        applyTo(storage_->valueStore()[slot->data]);
    }
}

}  // namespace graft::host
