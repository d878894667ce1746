// What holds for a whole World or layer: the clock and layers extensions.
#include "bridge/entry.hpp"
#include "bridge/world_api.hpp"
#include "schema/abi_struct.hpp"

namespace graft::host {
namespace {

GraftStatus readClock(Call call, GraftClockState* state) {
    if (state == nullptr) {
        return call.isNull("state");
    }
    writeStruct(state, call.world().clockState());
    return GRAFT_OK;
}

GraftStatus setPaused(Call call, std::uint32_t paused) {
    call.world().clock().setPaused(paused != 0);
    return GRAFT_OK;
}

GraftStatus setTimeScale(Call call, double scale) {
    return call.world().clock().setTimeScale(scale);
}

GraftStatus setFixedStep(Call call, double seconds, std::uint32_t maxSteps) {
    return call.world().clock().setFixedStep(seconds, maxSteps);
}

GraftStatus setStartPolicy(Call call, GraftStartPolicy policy) {
    return call.world().drafts().setStartPolicy(static_cast<Start>(policy));
}

GraftStatus setLevelOfDetail(Call call, GraftActor actor, std::uint32_t level) {
    return call.world().activity().setLevelOfDetail(actor, level);
}

GraftStatus levelOfDetail(Call call, GraftActor actor, std::uint32_t* level) {
    const ActorRecord* record = call.storage().actors().find(actor);
    if (level == nullptr || record == nullptr) {
        return level == nullptr ? call.isNull("level")
                                : call.errors().fail(GRAFT_ERROR_STALE_HANDLE);
    }
    *level = record->levelOfDetail;
    return GRAFT_OK;
}

GraftStatus drawRandom(Call call, std::uint64_t* bits) {
    if (bits == nullptr) {
        return call.isNull("bits");
    }
    *bits = call.world().random().next();
    return GRAFT_OK;
}

GraftStatus seed(Call call, std::uint64_t seed) {
    call.world().random().seed(seed);
    return GRAFT_OK;
}

GraftStatus setPresented(Call call, GraftText layer, std::uint32_t presented) {
    return call.world().levels().setPresented(view(layer), presented != 0);
}

GraftStatus isPresented(Call call, GraftText layer, std::uint32_t* presented) {
    if (presented == nullptr) {
        return call.isNull("presented");
    }
    const Layers& layers = call.storage().layers();
    const std::optional<LayerIndex> index = layers.find(view(layer));
    *presented = !index || layers[*index].presented ? 1 : 0;
    return GRAFT_OK;
}

GraftStatus unloadLayer(Call call, GraftText layer) {
    call.world().levels().unloadLayer(view(layer));
    return GRAFT_OK;
}

}  // namespace

const GraftClockApi& clockApi() {
    static constexpr GraftClockApi api{.structSize = sizeof(GraftClockApi),
                                       .read = entry<readClock, Access::read>,
                                       .setPaused = entry<setPaused>,
                                       .setTimeScale = entry<setTimeScale>,
                                       .setFixedStep = entry<setFixedStep>,
                                       .setStartPolicy = entry<setStartPolicy>,
                                       .setLevelOfDetail = entry<setLevelOfDetail, Access::command>,
                                       .levelOfDetail = entry<levelOfDetail, Access::read>,
                                       .random = entry<drawRandom>,
                                       .seed = entry<seed>};
    return api;
}

const GraftLayersApi& layersApi() {
    static constexpr GraftLayersApi api{.structSize = sizeof(GraftLayersApi),
                                        .setPresented = entry<setPresented>,
                                        .isPresented = entry<isPresented, Access::read>,
                                        .unload = entry<unloadLayer>};
    return api;
}

}  // namespace graft::host
