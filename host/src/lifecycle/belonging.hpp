#pragma once

#include "lifecycle/child_index.hpp"
#include "lifecycle/layer_requests.hpp"
#include "lifecycle/peers.hpp"
#include "lifecycle/scenes.hpp"

#include <vector>

namespace graft::host {

/// Reads and changes an actor's name, layer, scene and peer. Scenes and Peers hold the state.
class Belonging : SubsystemWith<Scenes, Peers, LayerRequests, ChildIndex> {
public:
    using SubsystemWith::SubsystemWith;

    GraftStatus setName(GraftActor actor, std::string_view name);
    GraftStatus setLayer(GraftActor actor, std::string_view layer);
    GraftStatus setPeer(GraftActor actor, std::uint64_t peer);
    GraftStatus leaveScene(GraftActor actor);

    /// Null if it belongs to none.
    const Scenes::Scene* sceneOf(GraftActor actor) { return get<Scenes>().findScene(idOf(actor)); }

    /// Whether a new actor can be put beside this one.
    GraftStatus checkBeside(GraftActor actor);
    /// These three are for drafts.
    void putBeside(GraftActor draft, GraftActor actor);
    void put(GraftActor draft, Scenes::SceneId scene, std::uint64_t peer);
    void forgetDraft(GraftActor draft) { get<Peers>().forgetActor(draft); }

private:
    struct Owner {
        GraftActor actor = 0;
        Scenes::SceneId scene = 0;
    };

    /// The scene may have been unloaded, if the actor is dying.
    Scenes::SceneId idOf(GraftActor actor);
    void note(GraftActor actor, Scenes::SceneId scene) {
        grownTo(owners_, indexOf(actor)) = {actor, scene};
    }
    /// The actor, and then its descendants.
    std::vector<GraftActor> treeOf(GraftActor actor);

    /// A cache of what the scenes list, by the actor's index. Only a game that asks pays for it.
    std::vector<Owner> owners_;
    Scenes::Revision revision_{};
};

}  // namespace graft::host
