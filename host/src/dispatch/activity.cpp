#include "dispatch/activity.hpp"

namespace graft::host {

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
        return errors_->fail(GRAFT_ERROR_ABSENT, "the actor has no ",
                             storage_->catalog().type(type).name);
    }
    if (const bool was = !cell.state().switchedOff; was != enabled) {
        cell.state().switchedOff = !enabled;
        settle({&actor, 1});
    }
    return GRAFT_OK;
}

template <class Step>
void Activity::forEachStarted(std::span<const GraftActor> actors, Step step) {
    for (const GraftActor actor : actors) {
        invoker_->forEachRunnable(actor, [&](Cell cell) {
            if (cell.state().started && storage_->actors()[actor].stage == Stage::started) {
                step(actor, cell, cell.state());
            }
        });
    }
}

void Activity::settle(std::span<const GraftActor> actors) {
    forEachStarted(actors, [&](GraftActor actor, Cell cell, const ComponentState& state) {
        if (state.switchedOff || !isLive(actor)) {
            disable(actor, cell);
        }
    });
    forEachStarted(actors, [&](GraftActor actor, Cell cell, ComponentState& state) {
        if (!isLive(actor)) {
            deactivate(actor, cell);
        } else if (!state.active) {
            state.active = true;
            invoker_->call(Hook::onActivate, actor, cell);
        }
    });
    forEachStarted(actors, [&](GraftActor actor, Cell cell, ComponentState& state) {
        if (!state.enabled && !state.switchedOff && isLive(actor)) {
            state.enabled = true;
            cell.column().setRunning(cell.row(), true);
            invoker_->call(Hook::onEnable, actor, cell);
        }
    });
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
