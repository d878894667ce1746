#pragma once

#include "dispatch/activity.hpp"
#include "dispatch/broadcasts.hpp"
#include "dispatch/creation.hpp"
#include "dispatch/part.hpp"
#include "dispatch/teardown.hpp"

#include <string_view>
#include <vector>

namespace graft::host {

/// What happens to all actors of a layer at once.
class LayerKeeper : Part {
public:
    LayerKeeper(const Part& part, Creation& creation, Activity& activity, Teardown& teardown,
                Broadcasts& broadcasts)
        : Part(part),
          creation_(&creation),
          activity_(&activity),
          teardown_(&teardown),
          broadcasts_(&broadcasts) {}

    GraftStatus setPresented(std::string_view layer, bool presented);
    void unload(std::string_view layer);

    /// For a living actor, outside callbacks.
    GraftStatus move(GraftActor actor, std::string_view layer);

private:
    std::vector<GraftActor> actorsOf(std::string_view layer) const;

    Creation* creation_;
    Activity* activity_;
    Teardown* teardown_;
    Broadcasts* broadcasts_;
};

}  // namespace graft::host
