#pragma once

#include "invoke/observers.hpp"
#include "invoke/subsystem_with.hpp"
#include "lifecycle/activity.hpp"
#include "lifecycle/teardown.hpp"

#include <span>
#include <vector>

namespace graft::host {

/// Where a batch of new actors comes from, beyond their archetypes and pools.
struct Origin {
    /// The actor that they are copies of, or zero.
    GraftActor original = 0;
    /// Empty, or for each actor its entry in a scene.
    std::span<const Value* const> entries{};
};

/// Brings actors and components to life: `awake`, *added*, *created*, `start`, activation. Each
/// step is finished for a whole batch before the next, and skips the components that have had it.
class Creation : public StateKind, SubsystemWith<Observers, Activity, Teardown> {
public:
    using SubsystemWith::SubsystemWith;

    /// For actors that have just ceased to be drafts. A failed `awake` undoes that actor alone, and
    /// is the result.
    GraftStatus create(std::span<const GraftActor> actors, const Origin& origin);

    /// How far an actor and each of its components have come.
    struct Progress {
        Stage stage = Stage::building;
        /// By address, since a compiler takes a copy apart bit by bit.
        const ComponentState* state = &newState;
        bool isComplete = false;
    };

    /// How far a new actor gets before any plugin code has to run. The actor must have only these
    /// columns, be in a presented layer, and not wait for the next frame.
    Progress progressWithoutHooks(const Columns& columns, bool active) const {
        const bool runsPluginCode = hasAnyOf<Hook::validate, Hook::awake>(columns.hooks()) ||
                                    !invoker_->allRun() ||
                                    get<Observers>().anyAmong(GRAFT_OBSERVE_ADDED, columns) ||
                                    get<Observers>().any(GRAFT_OBSERVE_CREATED, noType);
        return runsPluginCode ? Progress() : progressAfterCreated(columns.hooks(), active);
    }

    /// Takes such an actor through the remaining steps, as `create` would.
    GraftStatus continueCreation(GraftActor actor);

    /// Brings new, unparked and resumed components and scripts to the stage of their actors. If an
    /// `awake` fails, its component is removed and its error is the result. For `entries`, see
    /// Origin.
    GraftStatus catchUp(std::span<const GraftActor> actors,
                        std::span<const Value* const> entries = {});

    /// Runs `awake` of a script that has not had it. If that fails, the slot is erased.
    Status awakenSlot(const Slots::Slot& slot);

    /// Starts the actors that have been created and whose layer is presented: now, or in a callback
    /// at the next flush.
    void start(std::span<const GraftActor> actors);

    /// Lets the coming flush start the actors that have waited for a new frame.
    void beginFrame();

    void save(StateWriter& writer) const override;
    void restore(StateReader& reader, Node root) override;

    bool hasWaiting() const { return !waiting_.empty(); }
    /// A flush takes the waiting actors as it begins, and starts them after its edits.
    void takeWaiting() { takeQueue(waiting_, taken_); }
    void startTaken();

    /// Tears down the living actors of a creation that was cut short.
    void undo(std::span<const GraftActor> actors);

private:
    Progress progressAfterCreated(Hooks hooks, bool active) const {
        if (invoker_->inCallback() || hasAnyOf<Hook::start>(hooks)) {
            return {Stage::created, &createdState};
        }
        const bool runs = active && !hasAnyOf<Hook::onActivate, Hook::onEnable>(hooks);
        return {Stage::started, runs ? &runningState : &inactiveState, runs || !active};
    }

    /// The steps after `awake`.
    void finish(std::span<const GraftActor> actors);
    /// `finish` for an actor that concerns no observer. Otherwise it does nothing and gives false.
    bool finishUnobserved(GraftActor actor);
    void startOrSettle(GraftActor actor);
    void runFirstHooks(GraftActor actor, GraftActor original);
    /// These store a failure in `firstFailure`, unless it holds a failure already.
    bool awaken(GraftActor actor, Cell cell, const Value* entry, Status& firstFailure);
    bool validate(GraftActor actor, Cell cell, Status& firstFailure);
    void noteFailedAwake(GraftActor actor, Cell cell, Status& firstFailure);
    /// Stops at the first failure, and returns that component.
    Cell awakenAll(GraftActor actor, const Value* entry, Status& firstFailure);
    void announce(std::span<const GraftActor> actors);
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
