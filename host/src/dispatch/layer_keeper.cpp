#include "dispatch/layer_keeper.hpp"

namespace graft::host {

GraftStatus LayerKeeper::setPresented(std::string_view layer, bool presented) {
    if (const GraftStatus status = invoker_->checkDepth(); status != GRAFT_OK) {
        return status;
    }
    if (storage_->layers().isPresented(layer) == presented) {
        return GRAFT_OK;
    }
    if (const GraftStatus status = presented ? broadcasts_->checkRoomForNews() : GRAFT_OK;
        status != GRAFT_OK) {
        return status;
    }
    const std::vector<GraftActor> actors = actorsOf(layer);
    if (!storage_->layers().setPresented(layer, presented)) {
        return errors_->fail(GRAFT_ERROR_OVER_LIMIT, Layers::tooMany);
    }
    if (presented) {
        broadcasts_->announce(GRAFT_READY_LAYER, layer);
        creation_->start(actors);
    }
    // Outside callbacks, starting them has done this.
    if (!presented || invoker_->inCallback()) {
        activity_->settle(actors);
    }
    return GRAFT_OK;
}

GraftStatus LayerKeeper::move(GraftActor actor, std::string_view layer) {
    const std::optional<LayerIndex> index = storage_->layers().ensure(layer);
    if (!index) {
        return errors_->fail(GRAFT_ERROR_OVER_LIMIT, Layers::tooMany);
    }
    storage_->actors()[actor].layer = *index;
    creation_->start({&actor, 1});
    return GRAFT_OK;
}

void LayerKeeper::unload(std::string_view layer) {
    Layers& layers = storage_->layers();
    if (const std::optional<LayerIndex> index = layers.find(layer)) {
        layers[*index].reserved = false;
        teardown_->destroyAll(actorsOf(layer));
        // In a callback its actors stay until the end of the frame.
        invoker_->inCallback() ? layers.setSweepDue(true) : layers.sweep();
    }
}

std::vector<GraftActor> LayerKeeper::actorsOf(std::string_view layer) const {
    const std::optional<LayerIndex> index = storage_->layers().find(layer);
    return index ? storage_->actors().living(
                       [&](const ActorRecord& record) { return record.layer == *index; })
                 : std::vector<GraftActor>();
}

}  // namespace graft::host
