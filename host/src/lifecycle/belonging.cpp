#include "lifecycle/belonging.hpp"

namespace graft::host {

std::vector<GraftActor> Belonging::treeOf(GraftActor actor) {
    std::vector<GraftActor> tree = get<ChildIndex>().descendantsOf(actor);
    tree.insert(tree.begin(), actor);
    return tree;
}

GraftStatus Belonging::setName(GraftActor actor, std::string_view name) {
    const GraftStatus status = checkAlive(actor);
    if (status == GRAFT_OK && name != storage_->names().of(actor)) {
        storage_->rename(actor, std::string(name));  // It may be a part of the old name.
    }
    return status;
}

GraftStatus Belonging::setLayer(GraftActor actor, std::string_view layer) {
    if (const GraftStatus status = invoker_->checkCall(actor); status != GRAFT_OK) {
        return status;
    }
    std::vector<GraftActor> tree = treeOf(actor);
    std::erase_if(tree, [&](GraftActor each) {
        return storage_->actors()[each].layer != storage_->actors()[actor].layer;
    });
    return get<LayerRequests>().move(tree, std::string(layer));
}

GraftStatus Belonging::setPeer(GraftActor actor, std::uint64_t peer) {
    if (const GraftStatus status = checkAlive(actor); status != GRAFT_OK) {
        return status;
    }
    for (const GraftActor each : treeOf(actor)) {
        get<Peers>().give(each, peer);
    }
    return GRAFT_OK;
}

GraftStatus Belonging::leaveScene(GraftActor actor) {
    if (const GraftStatus status = checkAlive(actor); status != GRAFT_OK) {
        return status;
    }
    for (const GraftActor each : treeOf(actor)) {
        if (Scenes::Scene* const scene = get<Scenes>().findScene(idOf(each))) {
            get<Scenes>().append(scene->released, each);
            note(each, 0);
        }
    }
    return GRAFT_OK;
}

Scenes::SceneId Belonging::idOf(GraftActor actor) {
    if (const Scenes::Revision now = get<Scenes>().revision(); now != revision_) {
        if (now.restores != revision_.restores) {
            owners_.clear();  // A handle may mean another actor now.
        }
        for (const auto& [id, scene] : get<Scenes>().all()) {
            for (const GraftActor member : get<Scenes>().membersOf(scene)) {
                note(member, id);
            }
        }
        revision_ = now;
    }
    return indexOf(actor) < owners_.size() && owners_[indexOf(actor)].actor == actor
               ? owners_[indexOf(actor)].scene
               : 0;
}

GraftStatus Belonging::checkBeside(GraftActor actor) {
    if (storage_->actors().find(actor) == nullptr) {
        return errors_->fail(GRAFT_ERROR_STALE_HANDLE, "the actor to spawn beside is gone");
    }
    return idOf(actor) == 0 || sceneOf(actor) != nullptr
               ? GRAFT_OK
               : errors_->fail(GRAFT_ERROR_UNKNOWN_SCENE,
                               "the scene of the actor to spawn beside has been unloaded");
}

void Belonging::putBeside(GraftActor draft, GraftActor actor) {
    put(draft, idOf(actor), get<Peers>().of(actor));
}

void Belonging::put(GraftActor draft, Scenes::SceneId scene, std::uint64_t peer) {
    if (Scenes::Scene* const found = get<Scenes>().findScene(scene)) {
        get<Scenes>().append(found->spawned, draft);
        note(draft, scene);
    }
    get<Peers>().give(draft, peer);
}

}  // namespace graft::host
