#include "lifecycle/layer_requests.hpp"

#include "storage/shuffling.hpp"
#include "storage/state_stream.hpp"

namespace graft::host {
namespace {

std::vector<GraftActor> inOrderOfHooks(const Storage& storage, std::string_view layer) {
    std::vector<GraftActor> actors = storage.layers().actorsOf(layer);
    if (Shuffling* const shuffling = storage.shuffling()) {
        shuffling->permute(actors);
    }
    return actors;
}

}  // namespace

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
    const std::vector<GraftActor> actors = inOrderOfHooks(*storage_, layer);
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

GraftStatus LayerRequests::move(std::span<const GraftActor> actors, std::string_view layer) {
    const std::optional<LayerIndex> index = storage_->layers().ensure(layer);
    if (!index) {
        return errors_->fail(GRAFT_ERROR_OVER_LIMIT, Layers::tooMany);
    }
    for (const GraftActor actor : actors) {
        storage_->layers().place(actor, *index);
    }
    get<Creation>().start(actors);
    if (invoker_->inCallback()) {
        get<Activity>().settle(actors);
    }
    return GRAFT_OK;
}

void LayerRequests::unload(std::string_view layer) {
    Layers& layers = storage_->layers();
    if (const std::optional<LayerIndex> index = layers.find(layer)) {
        layers.setReserved(*index, false);
        get<Teardown>().destroyAll(inOrderOfHooks(*storage_, layer));
        // In a callback its actors stay until the end of the frame.
        invoker_->inCallback() ? layers.setSweepDue(true) : layers.sweep();
    }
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
    for (const LayerIndex index : layers.inOrder()) {
        if (layers[index].reserved) {
            reserved.emplace_back(layers[index].name);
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
            layers.setReserved(*index, true);
        } else {
            name.expected("one of the save's layers");
        }
    });
    layers.setSweepDue(root["sweepLayers"].flag());
}

}  // namespace graft::host
