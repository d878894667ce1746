#pragma once

#include "dispatch/activity.hpp"
#include "dispatch/broadcasts.hpp"
#include "dispatch/creation.hpp"
#include "dispatch/drafts.hpp"
#include "dispatch/part.hpp"
#include "dispatch/teardown.hpp"

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace graft::host {

/// What happens to whole layers and scenes.
class Levels : Part {
public:
    Levels(const Part& part, Drafts& drafts, Creation& creation, Activity& activity,
           Teardown& teardown, Broadcasts& broadcasts)
        : Part(part),
          drafts_(&drafts),
          creation_(&creation),
          activity_(&activity),
          teardown_(&teardown),
          broadcasts_(&broadcasts) {}

    GraftStatus setPresented(std::string_view layer, bool presented);
    void unloadLayer(std::string_view layer);

    /// Notes a scene whose actors are about to be created. `player` is an archetype, or empty.
    void addScene(std::string_view name, std::span<const GraftActor> actors,
                  std::string_view player);
    /// All that was loaded under that name, and its player.
    GraftStatus unloadScene(std::string_view name);

    /// A frame takes the players that are owed as it begins, and spawns them when it is over.
    void beginFrame() { due_ = players_.size(); }
    void spawnPlayers();

    struct Player {
        std::string scene;
        ArchetypeIndex archetype;
    };
    const std::vector<Player>& players() const { return players_; }

private:
    std::vector<GraftActor> actorsOf(LayerIndex layer) const;

    Drafts* drafts_;
    Creation* creation_;
    Activity* activity_;
    Teardown* teardown_;
    Broadcasts* broadcasts_;
    std::map<std::string, std::vector<GraftActor>, std::less<>> scenes_;
    std::vector<Player> players_;
    std::size_t due_ = 0;
};

}  // namespace graft::host
