#pragma once

#include "invoke/running_tile.hpp"
#include "invoke/subsystem_with.hpp"
#include "lifecycle/creation.hpp"
#include "lifecycle/requirements.hpp"
#include "lifecycle/teardown.hpp"
#include "lifecycle/writes.hpp"

#include <utility>
#include <vector>

namespace graft::host {

/// Requests to add, remove and write script slots. In a callback they take effect at once, but
/// `start` and the last hooks wait for a flush.
class Scripts : public StateKind,
                SubsystemWith<const Requirements, Creation, Teardown, RunningTile, Writes> {
public:
    using SubsystemWith::SubsystemWith;

    /// `owner` is a component, or none. A null `value` means the default.
    GraftStatus add(GraftActor actor, TypeIndex owner, TypeIndex script, const void* value,
                    GraftSlot& id);
    GraftStatus remove(GraftActor actor, GraftSlot id);
    GraftStatus set(GraftActor actor, GraftSlot id, TypeIndex script, const void* value);

    void save(StateWriter& writer) const override;
    void restore(StateReader& reader, Node root) override;
    void copyState(StateCopier& copier) override;

    bool hasPending() const { return !pending_.empty(); }
    /// A flush takes the slots that wait as it begins, and later starts or ends them.
    void takePending() { pending_.swap(taken_); }
    void finishTaken();

private:
    using Pending = std::pair<GraftActor, GraftSlot>;

    GraftStatus checkOwner(GraftActor actor, TypeIndex owner) const;
    GraftStatus find(GraftActor actor, GraftSlot id, const Slots::Slot*& slot) const;
    /// Now, or in a callback at the next flush.
    void finish(Pending pending);

    std::vector<Pending> pending_;
    std::vector<Pending> taken_;
};

}  // namespace graft::host
