// Calling the host's tables.
#pragma once

#include <graft/abi/plugin.h>
#include <graft/detail/processor.hpp>
#include <graft/result.hpp>
#include <graft/type.hpp>

#include <cstdint>
#include <type_traits>

namespace graft::detail {

template <class Entry>
const GraftWorldApi* tableWith(const GraftWorld* world, Entry GraftWorldApi::* /*entry*/) {
    return world->api;
}

#define GRAFT_DETAIL_EXTENSION(Api, member)                                 \
    template <class Entry>                                                  \
    const Api* tableWith(const GraftWorld* world, Entry Api::* /*entry*/) { \
        return graftLookupOf(world)->extensions->member;                    \
    }
GRAFT_DETAIL_EXTENSION(GraftAssetsApi, assets)
GRAFT_DETAIL_EXTENSION(GraftBelongingApi, belonging)
GRAFT_DETAIL_EXTENSION(GraftBuilderApi, builder)
GRAFT_DETAIL_EXTENSION(GraftClockApi, clock)
GRAFT_DETAIL_EXTENSION(GraftFieldsApi, fields)
GRAFT_DETAIL_EXTENSION(GraftFlowApi, flow)
GRAFT_DETAIL_EXTENSION(GraftLayersApi, layers)
GRAFT_DETAIL_EXTENSION(GraftMessagesApi, messages)
GRAFT_DETAIL_EXTENSION(GraftPoolsApi, pools)
GRAFT_DETAIL_EXTENSION(GraftProducersApi, producers)
GRAFT_DETAIL_EXTENSION(GraftQueriesApi, queries)
GRAFT_DETAIL_EXTENSION(GraftServicesApi, services)
GRAFT_DETAIL_EXTENSION(GraftSlotsApi, slots)
GRAFT_DETAIL_EXTENSION(GraftSwarmsApi, swarms)
#undef GRAFT_DETAIL_EXTENSION

/// Calls an entry of the core table or of an extension. A default Actor or World has no context,
/// and fails politely.
template <auto entry, class... Args>
Result call(GraftWorld* world, Args... args) {
    if (world == nullptr) {
        return {nullptr, GRAFT_ERROR_STALE_HANDLE};
    }
    return {world, (tableWith(world, entry)->*entry)(world, args...)};
}

/// For what `graftLookUp` has missed. Apart from it, so that a hook that calls `get` stays small.
GRAFT_DETAIL_APART inline void* getFromHost(GraftWorld* world, GraftActor actor, GraftId type,
                                            bool onlyReads) {
    void* written = nullptr;
    const void* read = nullptr;
    onlyReads ? world->api->read(world, actor, type, &read)
              : world->api->get(world, actor, type, &written);
    return onlyReads ? const_cast<void*>(read) : written;
}

template <class T>
GraftMessage describeMessage(const T& payload, GraftActor sender, std::uint64_t peer = 0) {
    return {sizeof(GraftMessage), typeId<T>(), &payload, sender, peer, nullptr};
}

}  // namespace graft::detail
