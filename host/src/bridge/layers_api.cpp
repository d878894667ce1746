// The layers extension.
#include "bridge/entry.hpp"
#include "bridge/world_api.hpp"

namespace graft::host {
namespace {

GraftStatus setPresented(Call call, GraftText layer, std::uint32_t presented) {
    return call.world().layerKeeper().setPresented(view(layer), presented != 0);
}

GraftStatus isPresented(Call call, GraftText layer, std::uint32_t* presented) {
    if (presented == nullptr) {
        return call.isNull("presented");
    }
    *presented = call.storage().layers().isPresented(view(layer)) ? 1 : 0;
    return GRAFT_OK;
}

GraftStatus unloadLayer(Call call, GraftText layer) {
    call.world().layerKeeper().unload(view(layer));
    return GRAFT_OK;
}

}  // namespace

const GraftLayersApi& layersApi() {
    static constexpr GraftLayersApi api{.structSize = sizeof(GraftLayersApi),
                                        .setPresented = entry<setPresented>,
                                        .isPresented = entry<isPresented, Access::read>,
                                        .unload = entry<unloadLayer>};
    return api;
}

}  // namespace graft::host
