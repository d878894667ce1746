#include "lifecycle/activity.hpp"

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

inline bool Activity::callHook(Hook hook, GraftActor actor, Cell cell, bool live) {
    if (!cell.column().hasHook(hook)) {
        return true;
    }
    invoker_->call(hook, actor, cell);
    const ActorRecord& record = storage_->actors()[actor];
    return !record.dying && !record.hasSlots && storage_->isSwitchedOn(record) == live &&
           invoker_->allRun();
}

void Activity::goLiveWithoutHooks(GraftActor actor) {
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

void Activity::goInactiveWithoutHooks(GraftActor actor) {
    storage_->whileStarted(actor, [this](Cell cell, ComponentState& state) {
        state.enabled = false;
        state.active = false;
        get<RunningTile>().stop(cell);
        return true;
    });
}

[[gnu::flatten, gnu::noinline]] bool Activity::goLive(GraftActor actor, Hooks hooks) {
    // If a component is enabled already, a hook has flipped the switch back halfway through.
    const auto isDisabled = [](Cell /*cell*/, const ComponentState& state) {
        return !state.enabled;
    };
    const auto activate = [this, actor](Cell cell, ComponentState& state) {
        const bool reported = state.active;
        state.active = true;
        return reported || callHook(Hook::onActivate, actor, cell, true);
    };
    const auto enable = [this, actor](Cell cell, ComponentState& state) {
        if (state.enabled || state.switchedOff) {
            return true;
        }
        state.enabled = true;
        cell.column().run(cell.row(), storage_->actors()[actor].levelOfDetail);
        return callHook(Hook::onEnable, actor, cell, true);
    };
    if (!storage_->whileStarted(actor, isDisabled) || !storage_->whileStarted(actor, activate)) {
        return false;
    }
    if (hasAnyOf<Hook::onEnable>(hooks)) {
        return storage_->whileStarted(actor, enable);
    }
    goLiveWithoutHooks(actor);
    return true;
}

[[gnu::flatten, gnu::noinline]] bool Activity::goInactive(GraftActor actor, Hooks hooks) {
    const bool hasOnDisable = hasAnyOf<Hook::onDisable>(hooks);
    const auto stop = [this, hasOnDisable](Cell cell, ComponentState& state) {
        // It stays in a tick that is in progress until `onDisable`, in case a hook flips back.
        state.enabled = state.enabled && hasOnDisable;
        hasOnDisable ? cell.column().stop(cell.row()) : get<RunningTile>().stop(cell);
        return true;
    };
    const auto disable = [this, actor](Cell cell, ComponentState& state) {
        const bool reported = !state.enabled;
        state.enabled = false;
        get<RunningTile>().stop(cell);
        return reported || callHook(Hook::onDisable, actor, cell, false);
    };
    const auto deactivate = [this, actor](Cell cell, ComponentState& state) {
        const bool reported = !state.active;
        state.active = false;
        return reported || callHook(Hook::onDeactivate, actor, cell, false);
    };
    storage_->whileStarted(actor, stop);
    noteInactive(actor);
    return (!hasOnDisable || storage_->whileStarted(actor, disable)) &&
           storage_->whileStarted(actor, deactivate);
}

[[gnu::flatten, gnu::noinline]] void Activity::settle(GraftActor actor) {
    const Hooks hooks = invoker_->hooksOf(actor);
    const ActorRecord& record = storage_->actors()[actor];
    bool settled = !hooks.all() && record.stage == Stage::started;
    if (settled && storage_->isSwitchedOn(record)) {
        get<Timers>().recheck();
        get<Backlog>().recheck(actor);
        if (hasAnyOf<Hook::onActivate, Hook::onEnable>(hooks)) {
            settled = goLive(actor, hooks);
        } else {
            goLiveWithoutHooks(actor);
        }
    } else if (settled && hasAnyOf<Hook::onDisable, Hook::onDeactivate>(hooks)) {
        settled = goInactive(actor, hooks);
    } else if (settled) {
        goInactiveWithoutHooks(actor);
        noteInactive(actor);
    }
    if (!settled) {
        settle({&actor, 1});
    }
}

[[gnu::flatten, gnu::noinline]] void Activity::settle(std::span<const GraftActor> actors) {
    for (const GraftActor actor : actors) {
        if (storage_->actors().isAlive(actor)) {
            applySwitches(actor);
            get<Timers>().recheck();
            get<Backlog>().recheck(actor);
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
                storage_->valueStore()[slot->data].state().switchedOff = !enabled;
            }
        }
        applySwitches(actor);
        get<Backlog>().recheck(actor);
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
            get<RunningTile>().stop(cell);
        } else {
            // It stays in a tick that is in progress until `onDisable`, in case a hook flips back.
            cell.column().stop(cell.row());
        }
    };
    storage_->forEachStored(actor, apply);
    storage_->forEachSlot(actor, storage_->slots().newest(),
                          [=](const Slots::Slot& /*slot*/, Cell cell) { apply(cell); });
    get<Queries>().recheck(actor);
    if (!live) {
        get<Contacts>().noteNotLive(actor);
    }
}

}  // namespace graft::host
