#pragma once

#include "events/backlog.hpp"
#include "events/contacts.hpp"
#include "events/timers.hpp"
#include "invoke/queries.hpp"
#include "invoke/running_tile.hpp"
#include "invoke/subsystem_with.hpp"

#include <span>

namespace graft::host {

/// The switches, and the four hooks that report them.
///
/// A hook is called only where the state last reported to a component differs from the true one,
/// and the component is marked before the call. That one rule makes the hooks alternate, even when
/// a hook flips a switch back, and lets a component that was parked or suspended catch up. A script
/// counts as a component whose switch is its owner's.
class Activity : SubsystemWith<RunningTile, Queries, Timers, Contacts, Backlog> {
public:
    using SubsystemWith::SubsystemWith;

    GraftStatus setActive(GraftActor actor, bool active) {
        const GraftStatus status = invoker_->checkCall(actor);
        if (status != GRAFT_OK) {
            return status;
        }
        if (const bool was = storage_->actors()[actor].active; was != active) {
            storage_->actors()[actor].active = active;
            settle(actor);
        }
        return status;
    }
    GraftStatus setEnabled(GraftActor actor, TypeIndex type, bool enabled);
    GraftStatus setLevelOfDetail(GraftActor actor, std::uint32_t level);

    /// Runs the hooks that started components have missed, one hook at a time for all actors.
    void settle(std::span<const GraftActor> actors);
    /// Settles one living actor that has just started, or had its own switch moved.
    void settle(GraftActor actor);

    /// Replaces `settle` for an actor whose components got their final states as it started.
    void noteStarted() { get<Timers>().recheck(); }

    /// Brings ticks, events and queries in line with the actor's switches, and calls no hook.
    void applySwitches(GraftActor actor);

    /// Each runs its hook if the opposite hook ran last.
    void disable(GraftActor actor, Cell cell) {
        if (cell.state().enabled) {
            cell.state().enabled = false;
            get<RunningTile>().stop(cell);
            invoker_->call(Hook::onDisable, actor, cell);
        }
    }

    void deactivate(GraftActor actor, Cell cell) {
        if (cell.state().active) {
            cell.state().active = false;
            invoker_->call(Hook::onDeactivate, actor, cell);
        }
    }

private:
    // These are for an actor with no scripts and nothing parked or suspended. If a hook changes
    // that or a switch, each gives false and leaves the rest to the general `settle`.
    bool goLive(GraftActor actor, Hooks hooks);
    bool goInactive(GraftActor actor, Hooks hooks);
    bool callHook(Hook hook, GraftActor actor, Cell cell, bool live);
    /// The remaining steps, when no component has a hook for them.
    void goLiveWithoutHooks(GraftActor actor);
    void goInactiveWithoutHooks(GraftActor actor);
    void noteInactive(GraftActor actor) {
        get<Queries>().recheck(actor);
        get<Contacts>().noteNotLive(actor);
    }

    /// Runs `onActivate` or `onDeactivate`.
    void reportLiveness(std::span<const GraftActor> actors);
    bool isSwitchedOn(GraftActor actor) const {
        return storage_->isSwitchedOn(storage_->actors()[actor]);
    }

    /// For the components for which `concerns(type)` is true. A script counts as its owner.
    template <class Predicate, class Step>
    void forEachStarted(std::span<const GraftActor> actors, Predicate concerns, Step step);
    template <class Predicate>
    void disableStopped(std::span<const GraftActor> actors, Predicate concerns);
    template <class Predicate>
    void enableRunning(std::span<const GraftActor> actors, Predicate concerns);
};

}  // namespace graft::host
