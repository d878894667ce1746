#pragma once

#include "dispatch/creation.hpp"
#include "dispatch/part.hpp"
#include "dispatch/requirements.hpp"
#include "dispatch/teardown.hpp"
#include "dispatch/ticker.hpp"
#include "dispatch/writes.hpp"

#include <utility>
#include <vector>

namespace graft::host {

/// Requests to add, remove and write script slots. In a callback they take effect at once, but
/// `start` and the last hooks wait for a flush.
class Scripts : Part {
public:
    using Pending = std::pair<GraftActor, GraftSlot>;

    Scripts(const Part& part, const Requirements& requirements, Creation& creation,
            Teardown& teardown, Ticker& ticker, Writes& writes)
        : Part(part),
          requirements_(&requirements),
          creation_(&creation),
          teardown_(&teardown),
          ticker_(&ticker),
          writes_(&writes) {}

    /// `owner` is a component, or none. A null `value` means the default.
    GraftStatus add(GraftActor actor, TypeIndex owner, TypeIndex script, const void* value,
                    GraftSlot& id);
    GraftStatus remove(GraftActor actor, GraftSlot id);
    GraftStatus set(GraftActor actor, GraftSlot id, TypeIndex script, const void* value);

    bool hasPending() const { return !pending_.empty(); }
    const std::vector<Pending>& pending() const { return pending_; }
    void restore(Pending pending) { pending_.push_back(pending); }
    /// A flush takes the slots that wait as it begins, and later starts or ends them.
    void takePending();
    void finishTaken();

private:
    GraftStatus checkOwner(GraftActor actor, TypeIndex owner) const;
    GraftStatus find(GraftActor actor, GraftSlot id, const Slots::Slot*& slot) const;
    /// Now, or in a callback at the next flush.
    void finish(Pending pending);

    const Requirements* requirements_;
    Creation* creation_;
    Teardown* teardown_;
    Ticker* ticker_;
    Writes* writes_;
    std::vector<Pending> pending_;
    std::vector<Pending> taken_;
};

}  // namespace graft::host
