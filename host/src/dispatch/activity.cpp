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

inline bool Activity::tell(Hook hook, GraftActor actor, Cell cell, bool live) {
    if (!cell.column().hasHook(hook)) {
        return true;
    }
    invoker_->call(hook, actor, cell);
    const ActorRecord& record = storage_->actors()[actor];
    return !record.dying && !record.hasSlots && storage_->isSwitchedOn(record) == live &&
           invoker_->allRun();
}

void Activity::goLiveUnheard(GraftActor actor) {
    const std::uint8_t level = storage_->actors()[actor].levelOfDetail;
    storage_->whileStarted(actor, [level](Cell cell, ComponentState& state) {
        state.active = true;
        if (!state.switchedOff) {
            state.enabled = true;
            cell.column().run(cell.row(), level);
        }
        return true;
    });
}

void Activity::ceaseUnheard(GraftActor actor) {
    storage_->whileStarted(actor, [this](Cell cell, ComponentState& state) {
        state.enabled = false;
        state.active = false;
        ticker_->stop(cell);
        return true;
    });
}

[[gnu::flatten, gnu::noinline]] bool Activity::goLive(GraftActor actor, Hooks hooks) {
    // One that is enabled already was caught halfway by a hook that flipped the switch back.
    const auto isDisabled = [](Cell /*cell*/, const ComponentState& state) {
        return !state.enabled;
    };
    const auto activate = [this, actor](Cell cell, ComponentState& state) {
        const bool told = state.active;
        state.active = true;
        return told || tell(Hook::onActivate, actor, cell, true);
    };
    const auto enable = [this, actor](Cell cell, ComponentState& state) {
        if (state.enabled || state.switchedOff) {
            return true;
        }
        state.enabled = true;
        cell.column().run(cell.row(), storage_->actors()[actor].levelOfDetail);
        return tell(Hook::onEnable, actor, cell, true);
    };
    if (!storage_->whileStarted(actor, isDisabled) || !storage_->whileStarted(actor, activate)) {
        return false;
    }
    if (hasAnyOf<Hook::onEnable>(hooks)) {
        return storage_->whileStarted(actor, enable);
    }
    goLiveUnheard(actor);
    return true;
}

[[gnu::flatten, gnu::noinline]] bool Activity::cease(GraftActor actor, Hooks hooks) {
    const bool heard = hasAnyOf<Hook::onDisable>(hooks);
    const auto stop = [this, heard](Cell cell, ComponentState& state) {
        // It stays in a tick that is in progress until `onDisable`, in case a hook flips back.
        state.enabled = state.enabled && heard;
        heard ? cell.column().stop(cell.row()) : ticker_->stop(cell);
        return true;
    };
    const auto disable = [this, actor](Cell cell, ComponentState& state) {
        const bool told = !state.enabled;
        state.enabled = false;
        ticker_->stop(cell);
        return told || tell(Hook::onDisable, actor, cell, false);
    };
    const auto deactivate = [this, actor](Cell cell, ComponentState& state) {
        const bool told = !state.active;
        state.active = false;
        return told || tell(Hook::onDeactivate, actor, cell, false);
    };
    storage_->whileStarted(actor, stop);
    noteCeased(actor);
    return (!heard || storage_->whileStarted(actor, disable)) &&
           storage_->whileStarted(actor, deactivate);
}

[[gnu::flatten, gnu::noinline]] void Activity::settle(GraftActor actor) {
    const Hooks hooks = invoker_->hooksOf(actor);
    const ActorRecord& record = storage_->actors()[actor];
    bool settled = !hooks.all() && record.stage == Stage::started;
    if (settled && storage_->isSwitchedOn(record)) {
        timers_->recheck();
        backlog_->recheck(actor);
        if (hasAnyOf<Hook::onActivate, Hook::onEnable>(hooks)) {
            settled = goLive(actor, hooks);
        } else {
            goLiveUnheard(actor);
        }
    } else if (settled && hasAnyOf<Hook::onDisable, Hook::onDeactivate>(hooks)) {
        settled = cease(actor, hooks);
    } else if (settled) {
        ceaseUnheard(actor);
        noteCeased(actor);
    }
    if (!settled) {
        settle({&actor, 1});
    }
}

[[gnu::flatten, gnu::noinline]] void Activity::settle(std::span<const GraftActor> actors) {
    for (const GraftActor actor : actors) {
        if (storage_->actors().isAlive(actor)) {
            applySwitches(actor);
            timers_->recheck();
            backlog_->recheck(actor);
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
        backlog_->recheck(actor);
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
