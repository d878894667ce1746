// The ways to make an actor: `spawn`, and the builder and pools extensions.
#include "bridge/entry.hpp"
#include "bridge/world_api.hpp"
#include "schema/abi_struct.hpp"

namespace graft::host {
namespace {

GraftStatus handOver(Call call, GraftStatus status, GraftActor made, GraftActor* actor) {
    if (actor != nullptr) {
        *actor = made;
    }
    const bool mistaken =
        status == GRAFT_ERROR_UNKNOWN_ARCHETYPE || status == GRAFT_ERROR_UNKNOWN_POOL ||
        status == GRAFT_ERROR_MISSING_REQUIREMENT || status == GRAFT_ERROR_EMBEDDED;
    return mistaken ? call.logMistake(status) : status;
}

/// Reads a request, and gives the outcome of `make(Spawn, values, actor)`.
template <class Make>
[[gnu::noinline]] GraftStatus makeActor(Call call, const GraftSpawn* request, GraftActor* actor,
                                        Make make) {
    const GraftSpawn desc = readStruct(request);
    const Spawn spawn{view(desc.archetype), view(desc.name), view(desc.layer), desc.inactive == 0,
                      static_cast<Start>(desc.start)};
    InitialValues values;
    GraftActor made = 0;
    GraftStatus status = call.readValues(desc.values, desc.valueCount, desc.valueStride, values);
    status =
        status == GRAFT_OK ? make(spawn, std::span(values.data(), values.size()), made) : status;
    return handOver(call, status, made, actor);
}

GraftStatus spawnFrom(Call call, Source source, const GraftSpawn* request, GraftActor* actor) {
    return makeActor(call, request, actor, [&](const Spawn& spawn, auto values, GraftActor& made) {
        return call.world().drafts().spawn(spawn, source, values, made);
    });
}

[[gnu::always_inline]] inline GraftStatus spawn(Call call, const GraftSpawn* request,
                                                GraftActor* actor) {
    if (request == nullptr) {
        return call.isNull("spawn");
    }
    static_assert(sizeof(GraftSpawn) == offsetof(GraftSpawn, start) + sizeof(void*),
                  "a new member has to be tested below, and older plugins keep the short cut");
    if (request->structSize < sizeof(GraftSpawn) || request->valueCount != 0 ||
        request->name.size != 0 || request->layer.size != 0 ||
        request->start != GRAFT_START_DEFAULT) {
        return makeActor(call, request, actor,
                         [call](const Spawn& spawn, auto values, GraftActor& made) {
                             return call.world().drafts().spawn(spawn, values, made);
                         });
    }
    GraftActor made = 0;
    const GraftStatus status =
        call.world().drafts().spawn(view(request->archetype), request->inactive == 0, made);
    return handOver(call, status, made, actor);
}

GraftStatus draftFrom(Call call, Source source, const GraftSpawn* request, GraftActor* draft) {
    if (draft == nullptr) {
        return call.isNull("draft");
    }
    return makeActor(call, request, draft, [&](const Spawn& spawn, auto values, GraftActor& made) {
        return call.world().drafts().begin(spawn, source, values, made);
    });
}

GraftStatus draft(Call call, const GraftSpawn* request, GraftActor* draft) {
    return request != nullptr ? draftFrom(call, {}, request, draft) : call.isNull("spawn");
}

GraftStatus draftFromPool(Call call, GraftText pool, const GraftSpawn* request, GraftActor* draft) {
    return draftFrom(call, {.pool = view(pool)}, request, draft);
}

GraftStatus provide(Call call, GraftActor draft, GraftId id, const void* value) {
    TypeIndex type = noType;
    const GraftStatus status = call.typeFor(value, id, Role::component, type);
    return status == GRAFT_OK ? call.world().drafts().provide(draft, {type, value}) : status;
}

GraftStatus commit(Call call, const GraftActor* drafts, std::size_t count) {
    if (drafts == nullptr && count != 0) {
        return call.isNull("drafts");
    }
    // Hooks run meanwhile, and may change the caller's array.
    const boost::container::small_vector<GraftActor, 8> copy(drafts, drafts + count);
    return call.world().drafts().commit({copy.data(), copy.size()});
}

GraftStatus discard(Call call, GraftActor draft) {
    call.world().drafts().discard(draft);
    return GRAFT_OK;
}

GraftStatus cloneActor(Call call, GraftActor source, const GraftSpawn* request, GraftActor* actor) {
    return spawnFrom(call, {.original = source}, request, actor);
}

GraftStatus cloneComponent(Call call, GraftActor source, GraftId id, GraftActor target) {
    TypeIndex type = noType;
    const GraftStatus status = call.anyType(id, Role::component, type);
    return status == GRAFT_OK ? call.world().edits().clone(source, type, target) : status;
}

GraftStatus createPool(Call call, const GraftPoolDesc* request) {
    const GraftPoolDesc desc = readStruct(request);
    InitialValues values;
    const GraftStatus status =
        request != nullptr ? call.readValues(desc.values, desc.valueCount, desc.valueStride, values)
                           : call.isNull("desc");
    return status == GRAFT_OK
               ? call.world().poolKeeper().create(view(desc.name), view(desc.archetype), desc.size,
                                                  desc.grows != 0, {values.data(), values.size()})
               : status;
}

GraftStatus removePool(Call call, GraftText pool) {
    return call.world().poolKeeper().remove(view(pool));
}

GraftStatus acquire(Call call, GraftText pool, const GraftSpawn* request, GraftActor* actor) {
    return spawnFrom(call, {.pool = view(pool)}, request, actor);
}

GraftStatus countPool(Call call, GraftText name, std::uint32_t* size, std::uint32_t* idle) {
    if (size == nullptr || idle == nullptr) {
        return call.isNull(size == nullptr ? "size" : "idle");
    }
    const Pools::Pool* pool = call.world().poolKeeper().find(view(name));
    if (pool == nullptr) {
        return GRAFT_ERROR_UNKNOWN_POOL;
    }
    *size = pool->size;
    *idle = static_cast<std::uint32_t>(pool->idle.size());
    return GRAFT_OK;
}

}  // namespace

decltype(GraftWorldApi::spawn) spawnEntry() {
    return entry<spawn, Access::command>;
}

const GraftBuilderApi& builderApi() {
    static constexpr GraftBuilderApi api{.structSize = sizeof(GraftBuilderApi),
                                         .draft = entry<draft>,
                                         .provide = entry<provide>,
                                         .commit = entry<commit>,
                                         .discard = entry<discard>,
                                         .clone = entry<cloneActor>,
                                         .cloneComponent = entry<cloneComponent>,
                                         .draftFromPool = entry<draftFromPool>};
    return api;
}

const GraftPoolsApi& poolsApi() {
    static constexpr GraftPoolsApi api{.structSize = sizeof(GraftPoolsApi),
                                       .create = entry<createPool>,
                                       .remove = entry<removePool>,
                                       .acquire = entry<acquire, Access::command>,
                                       .count = entry<countPool, Access::read>};
    return api;
}

}  // namespace graft::host
