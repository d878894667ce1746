#pragma once

#include "dispatch/backlog.hpp"
#include "dispatch/contacts.hpp"
#include "dispatch/part.hpp"
#include "dispatch/queries.hpp"
#include "dispatch/ticker.hpp"
#include "dispatch/timers.hpp"

#include <span>

namespace graft::host {

/// The switches, and the four hooks that report them.
///
/// A hook is called only where what a component was last told differs from what is true now, and
/// the component is marked before the call. That one rule makes the hooks alternate, even when a
/// hook flips a switch back, and lets a component that was parked or suspended catch up. A script
/// counts as a component whose switch is its owner's.
class Activity : Part {
public:
    Activity(const Part& part, Ticker& ticker, Queries& queries, Timers& timers, Contacts& contacts,
             Backlog& backlog)
        : Part(part),
          ticker_(&ticker),
          queries_(&queries),
          timers_(&timers),
          contacts_(&contacts),
          backlog_(&backlog) {}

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

    /// Tells started components what they have not heard yet, one hook at a time for all actors.
    void settle(std::span<const GraftActor> actors);
    /// The same for one living actor that has just started, or had its own switch moved.
    void settle(GraftActor actor);

    /// In place of that, for one whose components were given their final states as it started.
    void noteStarted() { timers_->recheck(); }

    /// Brings ticks, events and queries in line with the actor's switches, and calls no hook.
    void applySwitches(GraftActor actor);

    /// Each runs its hook if the opposite one came last.
    void disable(GraftActor actor, Cell cell) {
        if (cell.state().enabled) {
            cell.state().enabled = false;
            ticker_->stop(cell);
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
    // These are for an actor with no scripts and nothing parked or suspended. Each gives false if a
    // hook has changed that or the switches, and leaves the rest to the general way.
    bool goLive(GraftActor actor, Hooks hooks);
    bool cease(GraftActor actor, Hooks hooks);
    bool tell(Hook hook, GraftActor actor, Cell cell, bool live);
    /// The steps that are left, if no hook hears of them.
    void goLiveUnheard(GraftActor actor);
    void ceaseUnheard(GraftActor actor);
    void noteCeased(GraftActor actor) {
        queries_->recheck(actor);
        contacts_->noteLapse(actor);
    }

    /// Runs `onActivate` or `onDeactivate`.
    void reportLiveness(std::span<const GraftActor> actors);
    bool isSwitchedOn(GraftActor actor) const {
        return storage_->isSwitchedOn(storage_->actors()[actor]);
    }

    /// For those that `concerns(type)`; a script counts as its owner.
    template <class Predicate, class Step>
    void forEachStarted(std::span<const GraftActor> actors, Predicate concerns, Step step);
    template <class Predicate>
    void disableStopped(std::span<const GraftActor> actors, Predicate concerns);
    template <class Predicate>
    void enableRunning(std::span<const GraftActor> actors, Predicate concerns);

    Ticker* ticker_;
    Queries* queries_;
    Timers* timers_;
    Contacts* contacts_;
    Backlog* backlog_;
};

}  // namespace graft::host
