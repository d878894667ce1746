#pragma once

#include "dispatch/invoker.hpp"
#include "dispatch/ticker.hpp"

#include <span>

namespace graft::host {

/// The switches, and the four hooks that report them.
///
/// A hook is called only where what a component was last told differs from what is true now, and
/// the component is marked before the call. That one rule makes the hooks alternate, even when a
/// hook flips a switch back, and lets a component that was parked or suspended catch up.
class Activity {
public:
    Activity(Storage& storage, Errors& errors, Invoker& invoker, Ticker& ticker)
        : storage_(&storage), errors_(&errors), invoker_(&invoker), ticker_(&ticker) {}

    bool isLive(GraftActor actor) const {
        const ActorRecord* record = storage_->actors().find(actor);
        return record != nullptr && !record->dying && record->active &&
               storage_->layers()[record->layer].presented;
    }

    GraftStatus setActive(GraftActor actor, bool active);
    GraftStatus setEnabled(GraftActor actor, TypeIndex type, bool enabled);

    /// Tells started components what they have not heard yet, one hook at a time for all actors.
    void settle(std::span<const GraftActor> actors);

    /// Each runs its hook if the opposite one came last.
    void disable(GraftActor actor, Cell cell);
    void deactivate(GraftActor actor, Cell cell);

private:
    template <class Step>
    void forEachStarted(std::span<const GraftActor> actors, Step step);

    Storage* storage_;
    Errors* errors_;
    Invoker* invoker_;
    Ticker* ticker_;
};

}  // namespace graft::host
