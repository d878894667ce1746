#include "dispatch/layer_keeper.hpp"

namespace graft::host {

GraftStatus LayerKeeper::setPresented(std::string_view layer, bool presented) {
    if (const GraftStatus status = invoker_->checkDepth(); status != GRAFT_OK) {
        return status;
    }
    const std::optional<LayerIndex> index = storage_->layers().ensure(layer);
    if (!index) {
        return errors_->fail(GRAFT_ERROR_OVER_LIMIT, Layers::tooMany);
    }
    if (storage_->layers()[*index].presented == presented) {
        return GRAFT_OK;
    }
    if (const GraftStatus status = presented ? broadcasts_->checkRoomForNews() : GRAFT_OK;
        status != GRAFT_OK) {
        return status;
    }
    const std::vector<GraftActor> actors = actorsOf(*index);
    storage_->layers()[*index].presented = presented;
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
    if (const std::optional<LayerIndex> index = storage_->layers().find(layer)) {
        teardown_->destroyAll(actorsOf(*index));
    }
}

std::vector<GraftActor> LayerKeeper::actorsOf(LayerIndex layer) const {
    return storage_->actors().living(
        [&](const ActorRecord& record) { return record.layer == layer; });
}

}  // namespace graft::host
