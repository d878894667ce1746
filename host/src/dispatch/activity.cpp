#include "dispatch/activity.hpp"

#include <graft/abi/clock.h>

namespace graft::host {

template <class Predicate, class Step>
void Activity::forEachStarted(std::span<const GraftActor> actors, Predicate concerns, Step step) {
    for (const GraftActor actor : actors) {
        const auto visit = [&](TypeIndex owner, Cell cell) {
            if (concerns(owner) && cell.state().started &&
                storage_->actors()[actor].stage == Stage::started) {
                step(actor, cell, cell.state());
            }
        };
        invoker_->forEachRunnable(actor, [&](Cell cell) { visit(cell.type(), cell); });
        invoker_->forEachRunnableSlot(
            actor, storage_->slots().newest(),
            [&](const Slots::Slot& slot, Cell cell) { visit(slot.owner, cell); });
    }
}

template <class Predicate>
void Activity::disableStopped(std::span<const GraftActor> actors, Predicate concerns) {
    forEachStarted(actors, concerns, [&](GraftActor actor, Cell cell, const ComponentState& state) {
        if (state.switchedOff || !storage_->isLive(actor)) {
            disable(actor, cell);
        }
    });
}

template <class Predicate>
void Activity::enableRunning(std::span<const GraftActor> actors, Predicate concerns) {
    forEachStarted(actors, concerns, [&](GraftActor actor, Cell cell, ComponentState& state) {
        if (state.active && !state.enabled && !state.switchedOff && storage_->isLive(actor)) {
            state.enabled = true;
            cell.column().run(cell.row(), storage_->actors()[actor].levelOfDetail);
            invoker_->call(Hook::onEnable, actor, cell);
        }
    });
}

GraftStatus Activity::setActive(GraftActor actor, bool active) {
    if (const GraftStatus status = invoker_->checkCall(actor); status != GRAFT_OK) {
        return status;
    }
    if (const bool was = storage_->actors()[actor].active; was != active) {
        storage_->actors()[actor].active = active;
        settle({&actor, 1});
    }
    return GRAFT_OK;
}

GraftStatus Activity::setEnabled(GraftActor actor, TypeIndex type, bool enabled) {
    if (const GraftStatus status = invoker_->checkCall(actor); status != GRAFT_OK) {
        return status;
    }
    const Cell cell = storage_->find(actor, type);
    if (!cell) {
        return absent(type);
    }
    if (const bool was = !cell.state().switchedOff; was != enabled) {
        cell.state().switchedOff = !enabled;
        const Slots& slots = storage_->slots();
        for (const Slots::Slot* slot = slots.after(actor, 0); slot != nullptr;
             slot = slots.after(actor, slot->id)) {
            if (slot->owner == type && !slot->removed) {
                storage_->stash()[slot->data].state().switchedOff = !enabled;
            }
        }
        applySwitches(actor);
        const auto itAlone = [type](TypeIndex other) { return other == type; };
        enabled ? enableRunning({&actor, 1}, itAlone) : disableStopped({&actor, 1}, itAlone);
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
        applySwitches(actor);
    }
    return status;
}

void Activity::applySwitches(GraftActor actor) {
    const bool live = storage_->isLive(actor);
    const std::uint8_t level = storage_->actors()[actor].levelOfDetail;
    const auto apply = [&](Cell cell) {
        if (live && cell.state().enabled && !cell.state().switchedOff) {
            cell.column().run(cell.row(), level);
        } else if (storage_->actors()[actor].dying) {
            ticker_->stop(cell);
        } else {
            // It stays in a tick that is in progress until `onDisable`, in case a hook flips back.
            cell.column().stop(cell.row());
        }
    };
    storage_->forEachStored(actor, apply);
    storage_->forEachSlot(actor, storage_->slots().newest(),
                          [&](const Slots::Slot& /*slot*/, Cell cell) { apply(cell); });
    queries_->recheck(actor);
    if (!live) {
        contacts_->noteLapse(actor);
    }
}

void Activity::settle(std::span<const GraftActor> actors) {
    for (const GraftActor actor : actors) {
        if (storage_->actors().isAlive(actor)) {
            applySwitches(actor);
            timers_->recheck();
        }
    }
    const auto all = [](TypeIndex /*type*/) { return true; };
    disableStopped(actors, all);
    forEachStarted(actors, all, [&](GraftActor actor, Cell cell, ComponentState& state) {
        if (!storage_->isLive(actor)) {
            deactivate(actor, cell);
        } else if (!state.active) {
            state.active = true;
            invoker_->call(Hook::onActivate, actor, cell);
        }
    });
    enableRunning(actors, all);
}

void Activity::disable(GraftActor actor, Cell cell) {
    if (cell.state().enabled) {
        cell.state().enabled = false;
        ticker_->stop(cell);
        invoker_->call(Hook::onDisable, actor, cell);
    }
}

void Activity::deactivate(GraftActor actor, Cell cell) {
    if (cell.state().active) {
        cell.state().active = false;
        invoker_->call(Hook::onDeactivate, actor, cell);
    }
}

}  // namespace graft::host
