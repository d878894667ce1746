#pragma once

#include "dispatch/activity.hpp"
#include "dispatch/observers.hpp"
#include "dispatch/part.hpp"
#include "dispatch/teardown.hpp"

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
class Creation : Part {
public:
    Creation(const Part& part, Observers& observers, Activity& activity, Teardown& teardown)
        : Part(part), observers_(&observers), activity_(&activity), teardown_(&teardown) {}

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

    /// The steps that no plugin code would hear of, and that can therefore be one. It is for a new
    /// actor that has only those columns, in a presented layer, and need not wait for a frame.
    Progress unheardPart(const Columns& columns, bool active) const {
        const bool heard = hasAnyOf<Hook::validate, Hook::awake>(columns.hooks()) ||
                           !invoker_->allRun() ||
                           observers_->anyAmong(GRAFT_OBSERVE_ADDED, columns) ||
                           observers_->any(GRAFT_OBSERVE_CREATED, noType);
        return heard ? Progress() : unheardAfterCreated(columns.hooks(), active);
    }

    /// Takes such an actor through the other steps, as `create` would.
    GraftStatus carryOn(GraftActor actor);

    /// Takes components and scripts that are new or were away as far as their actors have come. One
    /// whose `awake` fails is removed, and that is the result.
    /// `entries` are as those of an Origin.
    GraftStatus catchUp(std::span<const GraftActor> actors,
                        std::span<const Value* const> entries = {});

    /// Runs `awake` of a script that has not had it. If that fails, the slot is erased.
    Status awakenSlot(const Slots::Slot& slot);

    /// Starts those that have been created and whose layer is presented: now, or in a callback at
    /// the next flush.
    void start(std::span<const GraftActor> actors);

    /// Lets the coming flush start the actors that have waited for a new frame.
    void beginFrame();

    /// Those that start at the next flush, and those that wait for the next frame.
    const std::vector<GraftActor>& waiting() const { return waiting_; }
    const std::vector<GraftActor>& nextFrame() const { return nextFrame_; }
    void restore(std::vector<GraftActor> waiting, std::vector<GraftActor> nextFrame) {
        waiting_ = std::move(waiting);
        nextFrame_ = std::move(nextFrame);
    }

    bool hasWaiting() const { return !waiting_.empty(); }
    /// A flush takes the waiting actors as it begins, and starts them after its edits.
    void takeWaiting() {
        taken_.assign(waiting_.begin(), waiting_.end());
        waiting_.clear();
    }
    void startTaken() { start(taken_); }

private:
    Progress unheardAfterCreated(Hooks hooks, bool active) const {
        if (invoker_->inCallback() || hasAnyOf<Hook::start>(hooks)) {
            return {Stage::created, &createdState};
        }
        const bool runs = active && !hasAnyOf<Hook::onActivate, Hook::onEnable>(hooks);
        return {Stage::started, runs ? &runningState : &restingState, runs || !active};
    }

    /// The steps after `awake`.
    void finish(std::span<const GraftActor> actors);
    /// The same for one whose arrival no observer hears of. False, with nothing done, for any
    /// other.
    bool finishUnobserved(GraftActor actor);
    void startOrSettle(GraftActor actor);
    void runFirstHooks(GraftActor actor, GraftActor original);
    /// These keep a failure unless `firstFailure` has one.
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

    Observers* observers_;
    Activity* activity_;
    Teardown* teardown_;
    std::vector<GraftActor> waiting_;
    std::vector<GraftActor> taken_;
    std::vector<GraftActor> nextFrame_;
};

}  // namespace graft::host
