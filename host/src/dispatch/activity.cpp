#include "dispatch/activity.hpp"

#include <graft/abi/clock.h>

namespace graft::host {

namespace {

constexpr auto everyType = [](TypeIndex /*type*/) { return true; };

}  // namespace

template <class Predicate, class Step>
void Activity::forEachStarted(std::span<const GraftActor> actors, Predicate concerns, Step step) {
    for (const GraftActor actor : actors) {
        if (!storage_->actors().isAlive(actor) ||
            storage_->actors()[actor].stage != Stage::started) {
            continue;
        }
        const auto visit = [=](TypeIndex owner, Cell cell) {
            if (concerns(owner) && cell.state().started) {
                step(actor, cell, cell.state());
            }
        };
        invoker_->forEachRunnable(actor, [=](Cell cell) { visit(cell.type(), cell); });
        invoker_->forEachRunnableSlot(
            actor, storage_->slots().newest(),
            [=](const Slots::Slot& slot, Cell cell) { visit(slot.owner, cell); });
    }
}

template <class Predicate>
void Activity::disableStopped(std::span<const GraftActor> actors, Predicate concerns) {
    forEachStarted(actors, concerns,
                   [this](GraftActor actor, Cell cell, const ComponentState& state) {
                       if (state.switchedOff || !isSwitchedOn(actor)) {
                           disable(actor, cell);
                       }
                   });
}

inline void Activity::reportLiveness(std::span<const GraftActor> actors) {
    forEachStarted(actors, everyType, [this](GraftActor actor, Cell cell, ComponentState& state) {
        if (!isSwitchedOn(actor)) {
            deactivate(actor, cell);
        } else if (!state.active) {
            state.active = true;
            invoker_->call(Hook::onActivate, actor, cell);
        }
    });
}

template <class Predicate>
void Activity::enableRunning(std::span<const GraftActor> actors, Predicate concerns) {
    forEachStarted(actors, concerns, [this](GraftActor actor, Cell cell, ComponentState& state) {
        if (state.active && !state.enabled && !state.switchedOff && isSwitchedOn(actor)) {
            state.enabled = true;
            cell.column().run(cell.row(), storage_->actors()[actor].levelOfDetail);
            invoker_->call(Hook::onEnable, actor, cell);
        }
    });
}

template <bool live, Activity::Unheard unheard>
void Activity::flip(GraftActor actor) {
    const std::uint8_t level = storage_->actors()[actor].levelOfDetail;
    storage_->forEachComponent(actor, [this, level](Cell cell) {
        ComponentState state = cell.state();
        if (unheard != Unheard::none && state.started) {
            state.active = live || unheard == Unheard::both ? live : state.active;
            state.enabled =
                live && (state.enabled || (unheard == Unheard::both && !state.switchedOff));
            cell.state() = state;
        }
        if (!live) {
            unheard != Unheard::none ? ticker_->stop(cell) : cell.column().stop(cell.row());
        } else if (state.enabled && !state.switchedOff) {
            cell.column().run(cell.row(), level);
        }
    });
    if constexpr (live) {
        timers_->recheck();
    } else {
        queries_->recheck(actor);
        contacts_->noteLapse(actor);
    }
}

// A hook that flips the switch back settles the actor before it returns. So each of these needs
// only the steps of its own direction.
[[gnu::flatten, gnu::noinline]] void Activity::goLive(GraftActor actor, Hooks hooks) {
    if (hasAnyOf<Hook::onActivate>(hooks)) {
        flip<true, Unheard::none>(actor);
        reportLiveness({&actor, 1});
    } else {
        flip<true, Unheard::first>(actor);
    }
    enableRunning({&actor, 1}, everyType);
}

[[gnu::flatten, gnu::noinline]] void Activity::cease(GraftActor actor, Hooks hooks) {
    if (hasAnyOf<Hook::onDisable>(hooks)) {
        flip<false, Unheard::none>(actor);
        disableStopped({&actor, 1}, everyType);
    } else {
        flip<false, Unheard::first>(actor);
    }
    reportLiveness({&actor, 1});
}

[[gnu::flatten, gnu::noinline]] void Activity::settle(GraftActor actor) {
    const Hooks hooks = invoker_->hooksOf(actor);
    if (hooks.all() || storage_->actors()[actor].stage != Stage::started) {
        settle({&actor, 1});
    } else if (isSwitchedOn(actor)) {
        hasAnyOf<Hook::onActivate, Hook::onEnable>(hooks) ? goLive(actor, hooks)
                                                          : flip<true, Unheard::both>(actor);
    } else {
        hasAnyOf<Hook::onDisable, Hook::onDeactivate>(hooks) ? cease(actor, hooks)
                                                             : flip<false, Unheard::both>(actor);
    }
}

[[gnu::flatten, gnu::noinline]] void Activity::settle(std::span<const GraftActor> actors) {
    for (const GraftActor actor : actors) {
        if (storage_->actors().isAlive(actor)) {
            applySwitches(actor);
            timers_->recheck();
        }
    }
    disableStopped(actors, everyType);
    reportLiveness(actors);
    enableRunning(actors, everyType);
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

[[gnu::flatten, gnu::noinline]] void Activity::applySwitches(GraftActor actor) {
    const bool live = storage_->isLive(actor);
    const bool dying = storage_->actors()[actor].dying;
    const std::uint8_t level = storage_->actors()[actor].levelOfDetail;
    const auto apply = [this, live, dying, level](Cell cell) {
        if (live && cell.state().enabled && !cell.state().switchedOff) {
            cell.column().run(cell.row(), level);
        } else if (dying) {
            ticker_->stop(cell);
        } else {
            // It stays in a tick that is in progress until `onDisable`, in case a hook flips back.
            cell.column().stop(cell.row());
        }
    };
    storage_->forEachStored(actor, apply);
    storage_->forEachSlot(actor, storage_->slots().newest(),
                          [=](const Slots::Slot& /*slot*/, Cell cell) { apply(cell); });
    queries_->recheck(actor);
    if (!live) {
        contacts_->noteLapse(actor);
    }
}

}  // namespace graft::host
