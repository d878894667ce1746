#pragma once

#include "dispatch/activity.hpp"
#include "dispatch/invoker.hpp"
#include "dispatch/observers.hpp"
#include "dispatch/teardown.hpp"

#include <graft/world.hpp>

#include <span>
#include <vector>

namespace graft::host {

/// Brings actors and components to life: `awake`, *added*, *created*, `start`, activation. Each
/// step is finished for a whole batch before the next, and skips the components that have had it.
class Creation {
public:
    Creation(Storage& storage, Errors& errors, Invoker& invoker, Observers& observers,
             Activity& activity, Teardown& teardown)
        : storage_(&storage),
          errors_(&errors),
          invoker_(&invoker),
          observers_(&observers),
          activity_(&activity),
          teardown_(&teardown) {}

    /// Makes an actor with default values. No hook runs until `commit`.
    GraftStatus begin(const Spawn& spawn, GraftActor& actor);

    /// Gives such an actor's component, for initial values. It is attached if need be.
    GraftStatus provide(GraftActor actor, TypeIndex type, Cell& cell);

    /// Succeeds if each of the actor's components has the siblings that it requires.
    GraftStatus checkRequirements(GraftActor actor) const;
    GraftStatus checkRequirements(GraftActor actor, TypeIndex type) const;

    /// A failed `awake` undoes that actor alone, and is the result.
    GraftStatus commit(std::span<const GraftActor> actors);

    /// Takes components that are new or were away as far as their actors have come. One whose
    /// `awake` fails is removed, and that is the result.
    GraftStatus catchUp(std::span<const GraftActor> actors);

    /// Starts those that have been created and whose layer is presented: now, or in a callback at
    /// the next flush.
    void start(std::span<const GraftActor> actors);

    /// A flush takes the waiting actors as it begins, and starts them after its edits.
    void takeWaiting() { waiting_.swap(taken_); }
    void startTaken();

    /// Refuses all spawns from now on.
    void close() { closed_ = true; }

private:
    /// Stops at the first failure, and returns that component.
    Cell awaken(GraftActor actor, Status& firstFailure);
    void announce(std::span<const GraftActor> actors);
    void runStartHooks(GraftActor actor);
    bool mayStart(GraftActor actor) const;
    bool hasReached(GraftActor actor, Stage stage) const;

    Storage* storage_;
    Errors* errors_;
    Invoker* invoker_;
    Observers* observers_;
    Activity* activity_;
    Teardown* teardown_;
    std::vector<GraftActor> waiting_;
    std::vector<GraftActor> taken_;
    bool closed_ = false;
};

}  // namespace graft::host
