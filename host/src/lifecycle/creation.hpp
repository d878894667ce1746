#pragma once

#include "invoke/observers.hpp"
#include "invoke/subsystem_with.hpp"
#include "lifecycle/activity.hpp"
#include "lifecycle/plans.hpp"
#include "lifecycle/teardown.hpp"
#include "value/document.hpp"

#include <span>
#include <vector>

namespace graft::host {

/// Where a batch of new actors comes from, beyond their archetypes and pools.
struct Origin {
    /// Each is empty, or has an item for each actor: the actor that it is a copy of; its entry in a
    /// scene; and the parent without which it is not made. Zero and null are none.
    std::span<const GraftActor> originals{};
    std::span<const EntryRef* const> entries{};
    std::span<const GraftActor> parents{};
    /// A veto is a failure, and an actor that fails takes its whole tree along. A scene does
    /// without those actors instead.
    bool needsAll = true;
};

/// Brings actors and components to life: `awake`, *added*, *created*, `start`, activation. Each
/// step is finished for a whole batch before the next, and skips the components that have had it.
class Creation : public StateKind, SubsystemWith<const Plans, Observers, Activity, Teardown> {
public:
    using SubsystemWith::SubsystemWith;

    /// For actors that have just ceased to be drafts. A failed `awake` undoes that actor alone, and
    /// is the result.
    GraftStatus create(std::span<const GraftActor> actors, const Origin& origin);

    bool mayBeVetoed() const { return get<Observers>().any(GRAFT_OBSERVE_CREATING, noType); }

    /// How far a new actor and each of its components get before any plugin code has to run.
    struct Progress {
        Stage stage;
        /// By address, since a compiler takes a copy apart bit by bit.
        const ComponentState* state;
    };

    /// For an actor that has only the table's columns, is in a presented layer, and does not wait
    /// for the next frame.
    [[gnu::always_inline]] Progress silentProgress(const Table& table) const {
        const Plan plan = get<Plans>().of(table);
        if (plan.awakens() || plan.announces() || plan.announcesActor()) {
            return {Stage::building, &newState};
        }
        return invoker_->inCallback() || !startsSilently(table, plan)
                   ? Progress{Stage::created, &createdState}
                   : Progress{Stage::started, &runningState};
    }

    /// Takes such an actor through the remaining steps, as `create` would.
    [[gnu::always_inline]] GraftStatus continueCreation(GraftActor actor, Table& table, Row row,
                                                        Stage stage, bool active) {
        if (stage == Stage::building) {
            return invoker_->inFrame() ? awakenAndFinish(actor, table, row)
                                       : awakenAsSeries(actor, table, row);
        }
        if (stage == Stage::created) {
            invoker_->inCallback() ? waiting_.push_back(actor) : start({&actor, 1});
        } else if (active) {
            table.tiles().addLive(row);
        }
        return GRAFT_OK;
    }

    /// Brings new, unparked and resumed components and scripts to the stage of their actors. If an
    /// `awake` fails, its component is removed and its error is the result. For `entries`, see
    /// Origin.
    GraftStatus catchUp(std::span<const GraftActor> actors,
                        std::span<const EntryRef* const> entries = {});

    /// Runs `awake` of a script that has not had it. If that fails, the slot is erased.
    Status awakenSlot(const Slots::Slot& slot);

    /// Starts the actors that have been created and whose layer is presented: now, or in a callback
    /// at the next flush.
    void start(std::span<const GraftActor> actors);

    /// Lets the coming flush start the actors that have waited for a new frame.
    void beginFrame();

    void save(StateWriter& writer) const override;
    void restore(StateReader& reader, Node root) override;
    void copyState(StateCopier& copier) override;

    bool hasWaiting() const { return !waiting_.empty(); }
    /// A flush takes the waiting actors as it begins, and starts them after its edits.
    void takeWaiting() { waiting_.swap(taken_); }
    void startTaken();

    /// Tears down the living actors of a creation that was cut short.
    void undo(std::span<const GraftActor> actors);

private:
    /// Whether starting a row of the table only sets bits.
    [[gnu::always_inline]] static bool startsSilently(const Table& table, Plan plan) {
        return !plan.starts() && table.columns().trackingActive().empty() &&
               !table.tiles().arePaced();
    }
    bool allStartSilently(std::span<const GraftActor> actors) const;
    /// For such actors. It takes adjacent rows together.
    void startInRuns(std::span<const GraftActor> actors);
    GraftStatus awakenAsSeries(GraftActor actor, const Table& table, Row row);
    GraftStatus awakenAndFinish(GraftActor actor, const Table& table, Row row);
    /// The steps after `awake`.
    void finish(std::span<const GraftActor> actors);
    /// Runs `admits(index)` for each actor that is still there, and undoes those that it refuses.
    template <class Admits>
    void admitEach(std::span<const GraftActor> actors, const Origin& origin, Admits admits);
    void undoTree(std::span<const GraftActor> actors, const Origin& origin, std::size_t failed);
    void askObservers(std::span<const GraftActor> actors, const Origin& origin, Status& outcome);
    void runFirstHooks(GraftActor actor, GraftActor original);
    /// These store a failure in `firstFailure`, unless it holds a failure already.
    bool awaken(GraftActor actor, Cell cell, const EntryRef* entry, Status& firstFailure);
    bool validate(GraftActor actor, Cell cell, Status& firstFailure);
    void noteFailedAwake(GraftActor actor, Cell cell, Status& firstFailure);
    /// Stops at the first failure, and returns that component.
    Cell awakenAll(GraftActor actor, const EntryRef* entry, Status& firstFailure);
    void announce(GraftActor actor);
    void announceToObservers(GraftActor actor);
    template <class Predicate>
    void runStartHooks(std::span<const GraftActor> actors, Predicate isDue);
    bool mayStart(GraftActor actor) const;
    bool hasReached(GraftActor actor, Stage stage) const;

    /// The actors that start at the next flush.
    std::vector<GraftActor> waiting_;
    std::vector<GraftActor> taken_;
    std::vector<GraftActor> nextFrame_;
};

}  // namespace graft::host
