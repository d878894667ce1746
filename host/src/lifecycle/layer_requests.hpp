#pragma once

#include "events/broadcasts.hpp"
#include "invoke/subsystem_with.hpp"
#include "lifecycle/activity.hpp"
#include "lifecycle/creation.hpp"
#include "lifecycle/teardown.hpp"

#include <string_view>

namespace graft::host {

/// What happens to all actors of a layer at once.
class LayerRequests : public StateKind, SubsystemWith<Creation, Activity, Teardown, Broadcasts> {
public:
    using SubsystemWith::SubsystemWith;

    /// What Layers leaves out: the freed layers that still matter, and what the next sweep will do.
    void save(StateWriter& writer) const override;
    void restore(StateReader& reader, Node root) override;
    /// Layers has the members.
    void copyState(StateCopier& /*copier*/) override {}

    GraftStatus setPresented(std::string_view layer, bool presented);
    void unload(std::string_view layer);

    /// For living actors.
    GraftStatus move(std::span<const GraftActor> actors, std::string_view layer);
};

}  // namespace graft::host
