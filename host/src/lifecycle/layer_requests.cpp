#include "lifecycle/layer_requests.hpp"

#include "storage/state_stream.hpp"

namespace graft::host {

GraftStatus LayerRequests::setPresented(std::string_view layer, bool presented) {
    if (const GraftStatus status = invoker_->checkDepth(); status != GRAFT_OK) {
        return status;
    }
    if (storage_->layers().isPresented(layer) == presented) {
        return GRAFT_OK;
    }
    if (const GraftStatus status = presented ? get<Broadcasts>().checkRoomToAnnounce() : GRAFT_OK;
        status != GRAFT_OK) {
        return status;
    }
    const std::vector<GraftActor> actors = actorsOf(layer);
    if (!storage_->layers().setPresented(layer, presented)) {
        return errors_->fail(GRAFT_ERROR_OVER_LIMIT, Layers::tooMany);
    }
    if (presented) {
        get<Broadcasts>().announce(GRAFT_READY_LAYER, layer);
        get<Creation>().start(actors);
    }
    // Outside callbacks, `start` has settled the actors already.
    if (!presented || invoker_->inCallback()) {
        get<Activity>().settle(actors);
    }
    return GRAFT_OK;
}

GraftStatus LayerRequests::move(GraftActor actor, std::string_view layer) {
    const std::optional<LayerIndex> index = storage_->layers().ensure(layer);
    if (!index) {
        return errors_->fail(GRAFT_ERROR_OVER_LIMIT, Layers::tooMany);
    }
    storage_->actors()[actor].layer = *index;
    get<Creation>().start({&actor, 1});
    return GRAFT_OK;
}

void LayerRequests::unload(std::string_view layer) {
    Layers& layers = storage_->layers();
    if (const std::optional<LayerIndex> index = layers.find(layer)) {
        layers[*index].reserved = false;
        get<Teardown>().destroyAll(actorsOf(layer));
        // In a callback its actors stay until the end of the frame.
        invoker_->inCallback() ? layers.setSweepDue(true) : layers.sweep();
    }
}

std::vector<GraftActor> LayerRequests::actorsOf(std::string_view layer) const {
    const std::optional<LayerIndex> index = storage_->layers().find(layer);
    return index ? storage_->actors().living(
                       [&](const ActorRecord& record) { return record.layer == *index; })
                 : std::vector<GraftActor>();
}

void LayerRequests::save(StateWriter& writer) const {
    if (!writer.isSaving()) {
        return;  // Gameplay cannot tell whether an empty layer has been freed.
    }
    const Layers& layers = storage_->layers();
    Layers::Names freed = layers.freedWithheld();
    for (const Broadcasts::Ready& announcement : get<Broadcasts>().ready()) {
        if (announcement.kind == GRAFT_READY_LAYER && !layers.find(announcement.name)) {
            freed.insert(announcement.name);
        }
    }
    writer.put("freedLayers", writer.list(freed, [&](const std::string& name) {
        return Value::Object{{"name", name}, {"presented", layers.isPresented(name)}};
    }));
    Value::List reserved;
    for (const Layers::Layer& layer : layers.all()) {
        if (layer.reserved) {
            reserved.emplace_back(layer.name);
        }
    }
    writer.put("reservedLayers", std::move(reserved));
    writer.put("sweepLayers", layers.isSweepDue());
}

void LayerRequests::restore(StateReader& /*reader*/, Node root) {
    Layers& layers = storage_->layers();
    root["freedLayers"].forEach([&](Node saved) {
        saved.allow({"name", "presented"});
        std::string name = readText(saved["name"]);
        if (layers.find(name)) {
            saved.fail(GRAFT_ERROR_BAD_VALUE, "the layer is among the save's layers too");
        } else if (!saved["presented"].flag(true)) {
            layers.restoreFreedWithheld(std::move(name));
        }
    });
    root["reservedLayers"].forEach([&](Node name) {
        if (const std::optional<LayerIndex> index = layers.find(readText(name))) {
            layers[*index].reserved = true;
        } else {
            name.expected("one of the save's layers");
        }
    });
    layers.setSweepDue(root["sweepLayers"].flag());
}

}  // namespace graft::host
