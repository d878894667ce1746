#pragma once

#include "events/backlog.hpp"
#include "events/contacts.hpp"
#include "events/timers.hpp"
#include "invoke/observers.hpp"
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
class Activity : SubsystemWith<RunningTile, Queries, Timers, Contacts, Backlog, Observers> {
public:
    using SubsystemWith::SubsystemWith;

    GraftStatus setActive(GraftActor actor, bool active);
    /// The same for an actor that is no more than its row, so that its table's plan has all the
    /// steps. For any other handle it does nothing, and gives false.
    [[gnu::always_inline]] bool setActiveByPlan(GraftActor actor, bool active) {
        return active ? flip<true>(actor) : flip<false>(actor);
    }
    GraftStatus setEnabled(GraftActor actor, TypeIndex type, bool enabled);
    GraftStatus setLevelOfDetail(GraftActor actor, std::uint32_t level);

    /// Brings ticks, queries, contacts and waiting events in line with the actor's stage, switch
    /// and layer. It calls no hook, and for most actors changes one bit. It gives whether `report`
    /// may have anything to do for the actor.
    bool follow(GraftActor actor);
    /// Runs the hooks that started components have missed, one hook at a time for all actors.
    void report(std::span<const GraftActor> actors);
    /// `follow` for the living ones, and then `report`.
    void settle(std::span<const GraftActor> actors);

    /// For an actor that has just been marked as dying. No further tick or event reaches it.
    void stop(GraftActor actor);

    /// Each runs its hook if the opposite hook ran last.
    void disable(GraftActor actor, Cell cell) {
        if (cell.state().enabled) {
            cell.state().enabled = false;
            get<RunningTile>().drop(cell);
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
    class Listeners;

    /// Whether a row that becomes live, or ceases to be, matters beyond its bit and its hooks.
    [[gnu::always_inline]] bool concernsOthers(const Table& table, Row row, bool live) const {
        return GRAFT_RARELY(table.tiles().arePaced() || get<Queries>().areRunning() ||
                            get<Observers>().any(GRAFT_OBSERVE_SWITCHED, noType)) ||
               (live ? GRAFT_RARELY(get<Timers>().waitForActors() || !get<Backlog>().isEmpty())
                     : GRAFT_RARELY(get<RunningTile>().holds(table, row)));
    }
    void applyToEach(GraftActor actor, bool live);

    template <bool on>
    [[gnu::always_inline]] bool flip(GraftActor actor) {
        ActorRecord* const found = storage_->actors().recordOf(actor);
        if (GRAFT_RARELY(found == nullptr || !storage_->isPresented(*found))) {
            return false;
        }
        ActorRecord& record = *found;
        if (GRAFT_RARELY(!record.isOrdinaryAt<Stage::started, !on>() || !invoker_->isShallow())) {
            return record.isOrdinaryAt<Stage::started, on>() && invoker_->isShallow();
        }
        Table& table = storage_->table(record.archetype);
        const Row row = record.row;
        if (concernsOthers(table, row, on)) [[unlikely]] {
            return false;
        }
        record.active = on;
        table.tiles().setLive(row, on);
        ++followed_;
        if (const SwitchPlan& plan = table.columns().planOfSwitch(on); plan.sole() != nullptr) {
            takeStep(actor, row, *plan.sole());
        } else if (!plan.steps().empty()) {
            takeSteps(actor, row, plan.steps());
        }
        return true;
    }
    /// Components of a suspended plugin are skipped, and catch up later.
    [[gnu::always_inline]] void takeStep(GraftActor actor, Row row, const SwitchStep& step) {
        static constexpr GraftEvent event{sizeof(GraftEvent)};
        const Cell cell(step.column, row);
        Context& owner = invoker_->ownerOf(cell);
        ComponentState& state = cell.state();
        if (GRAFT_RARELY(!step.rule.isDue(state) || owner.build->isSuspended())) {
            return;
        }
        step.rule.mark(state);
        if (step.function != nullptr) [[likely]] {
            invoker_->callPlanned(owner, step.function, step.name, actor, cell, event);
        }
    }
    void takeSteps(GraftActor actor, Row row, std::span<const SwitchStep> steps);

    /// `report` for one actor whose own switch has just moved.
    void reportSwitch(GraftActor actor);

    /// While this count stands still, no switch has moved and no actor has died.
    std::uint64_t followed_ = 0;
};

}  // namespace graft::host
