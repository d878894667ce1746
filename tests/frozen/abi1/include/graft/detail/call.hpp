// Calling the host's tables.
#pragma once

#include <graft/abi/plugin.h>
#include <graft/result.hpp>
#include <graft/type.hpp>

#include <cstdint>
#include <type_traits>

namespace graft::detail {

struct ExtensionName {
    GraftId id;
    std::uint32_t version;
};

#define GRAFT_DETAIL_EXTENSION(Api, NAME)                                \
    template <class Entry>                                               \
    constexpr ExtensionName extensionOf(Entry Api::* /*entry*/) {        \
        return {idOf(GRAFT_##NAME##_EXTENSION), GRAFT_##NAME##_VERSION}; \
    }
GRAFT_DETAIL_EXTENSION(GraftAssetsApi, ASSETS)
GRAFT_DETAIL_EXTENSION(GraftBuilderApi, BUILDER)
GRAFT_DETAIL_EXTENSION(GraftClockApi, CLOCK)
GRAFT_DETAIL_EXTENSION(GraftFieldsApi, FIELDS)
GRAFT_DETAIL_EXTENSION(GraftLayersApi, LAYERS)
GRAFT_DETAIL_EXTENSION(GraftMessagesApi, MESSAGES)
GRAFT_DETAIL_EXTENSION(GraftPoolsApi, POOLS)
GRAFT_DETAIL_EXTENSION(GraftProducersApi, PRODUCERS)
GRAFT_DETAIL_EXTENSION(GraftQueriesApi, QUERIES)
GRAFT_DETAIL_EXTENSION(GraftServicesApi, SERVICES)
GRAFT_DETAIL_EXTENSION(GraftSlotsApi, SLOTS)
GRAFT_DETAIL_EXTENSION(GraftSwarmsApi, SWARMS)
#undef GRAFT_DETAIL_EXTENSION

// Only its result type is used.
template <class Entry, class Api>
const Api* tableOf(Entry Api::*);

/// Calls an entry of the core table or of an extension. A default Actor or World has no context,
/// and fails politely.
template <auto entry, class... Args>
Result call(GraftWorld* world, Args... args) {
    using Table = decltype(tableOf(entry));
    if (world == nullptr) {
        return {nullptr, GRAFT_ERROR_STALE_HANDLE};
    }
    if constexpr (std::is_same_v<Table, const GraftWorldApi*>) {
        return {world, (world->api->*entry)(world, args...)};
    } else {
        constexpr ExtensionName name = extensionOf(entry);
        const void* table = nullptr;
        const GraftStatus found = world->api->extension(world, name.id, name.version, &table);
        return {world,
                table != nullptr ? (static_cast<Table>(table)->*entry)(world, args...) : found};
    }
}

template <class T>
GraftMessage describeMessage(const T& payload, GraftActor sender, std::uint64_t peer = 0) {
    return {sizeof(GraftMessage), typeId<T>(), &payload, sender, peer, nullptr};
}

}  // namespace graft::detail
