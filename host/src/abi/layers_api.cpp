#include "abi/call_entry.hpp"

namespace graft::host {
namespace {

GraftStatus isPresented(Call call, GraftText layer, std::uint32_t* presented) {
    return call.answer("presented", presented,
                       call.storage().layers().isPresented(view(layer)) ? 1 : 0);
}

}  // namespace

constexpr CallTable<GraftLayersApi> layersTable({
    {"layers.setPresented",
     entry<&GraftLayersApi::setPresented, &LayerRequests::setPresented, Access::gameThread,
           Recorded::yes>,
     {"setPresented", ErrorSubject::none}},
    {"layers.isPresented",
     entry<&GraftLayersApi::isPresented, isPresented, Access::read, Recorded::no>},
    {"layers.unload",
     entry<&GraftLayersApi::unload, &LayerRequests::unload, Access::gameThread, Recorded::yes>},
});

}  // namespace graft::host
