#pragma once

#include "dispatch/activity.hpp"
#include "dispatch/invoker.hpp"
#include "dispatch/observers.hpp"
#include "dispatch/ticker.hpp"

#include <vector>

namespace graft::host {

/// The end of actors and of single components. Each step undoes only what was really done, so the
/// same path serves an actor that never finished its creation.
class Teardown {
public:
    Teardown(Storage& storage, Errors& errors, Invoker& invoker, Observers& observers,
             Ticker& ticker, Activity& activity)
        : storage_(&storage),
          errors_(&errors),
          invoker_(&invoker),
          observers_(&observers),
          ticker_(&ticker),
          activity_(&activity) {}

    /// Kills the actor. Its teardown runs now, or in a callback at the end of the frame.
    GraftStatus destroy(GraftActor actor);

    /// Tears an actor down at once, even in a callback. Only for one that is still being built.
    void undo(GraftActor actor);

    /// Tears down what callbacks have destroyed.
    void finishFrame();

    /// Ends one component, and erases it.
    void remove(GraftActor actor, Cell cell);

private:
    void kill(GraftActor actor);
    void tearDown(GraftActor actor);

    /// `forEachCell(visit)` supplies the components.
    template <class ForEachCell>
    void endComponents(GraftActor actor, ForEachCell forEachCell);

    Storage* storage_;
    Errors* errors_;
    Invoker* invoker_;
    Observers* observers_;
    Ticker* ticker_;
    Activity* activity_;
    std::vector<GraftActor> dying_;
};

}  // namespace graft::host
