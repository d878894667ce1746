// The ways to make an actor: `spawn`, and the builder and pools extensions.
#include "abi/call_entry.hpp"
#include "types/abi_struct.hpp"

namespace graft::host {
namespace {

/// Gives the caller the new actor, and logs the failures that are the caller's mistake.
GraftStatus finishSpawn(Call call, GraftStatus status, GraftActor made, GraftActor* actor) {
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
    const Spawn spawn{view(desc.archetype),
                      view(desc.name),
                      view(desc.layer),
                      desc.inactive == 0,
                      static_cast<Start>(desc.start),
                      Actor(nullptr, desc.beside)};
    InitialValues values;
    GraftActor made = 0;
    GraftStatus status = call.readValues(desc.values, desc.valueCount, desc.valueStride, values);
    status =
        status == GRAFT_OK ? make(spawn, std::span(values.data(), values.size()), made) : status;
    return finishSpawn(call, status, made, actor);
}

GraftStatus spawnFrom(Call call, Drafts& drafts, Source source, const GraftSpawn* request,
                      GraftActor* actor) {
    return makeActor(call, request, actor, [&](const Spawn& spawn, auto values, GraftActor& made) {
        return drafts.spawn(spawn, source, values, made);
    });
}

GraftStatus spawn(Call call, Drafts& drafts, const GraftSpawn* request, GraftActor* actor) {
    if (request == nullptr) {
        return call.isNull("spawn");
    }
    return makeActor(call, request, actor,
                     [&drafts](const Spawn& spawn, auto values, GraftActor& made) {
                         return drafts.spawn(spawn, values, made);
                     });
}

/// For a request that has only an archetype and a switch.
GraftStatus spawnByPlan(Call call, Drafts& drafts, const GraftSpawn* request, GraftActor* actor) {
    static_assert(sizeof(GraftSpawn) == offsetof(GraftSpawn, beside) + sizeof(GraftActor),
                  "a new member has to be tested below, and older plugins keep the short cut");
    if (request == nullptr || request->structSize < offsetof(GraftSpawn, beside) ||
        request->valueCount != 0 || request->name.size != 0 || request->layer.size != 0 ||
        request->start != GRAFT_START_DEFAULT ||
        (request->structSize >= sizeof(GraftSpawn) && request->beside != 0)) {
        return unplanned;
    }
    GraftActor made = 0;
    const GraftStatus status = drafts.spawn(view(request->archetype), request->inactive == 0, made);
    return finishSpawn(call, status, made, actor);
}

GraftStatus draftFrom(Call call, Drafts& drafts, Source source, const GraftSpawn* request,
                      GraftActor* draft) {
    if (draft == nullptr) {
        return call.isNull("draft");
    }
    return makeActor(call, request, draft, [&](const Spawn& spawn, auto values, GraftActor& made) {
        return drafts.begin(spawn, source, values, made);
    });
}

GraftStatus draft(Call call, Drafts& drafts, const GraftSpawn* request, GraftActor* draft) {
    return request != nullptr ? draftFrom(call, drafts, {}, request, draft) : call.isNull("spawn");
}

GraftStatus draftFromPool(Call call, Drafts& drafts, GraftText pool, const GraftSpawn* request,
                          GraftActor* draft) {
    return draftFrom(call, drafts, {.pool = view(pool)}, request, draft);
}

GraftStatus provide(Call call, Drafts& drafts, GraftActor draft, GraftId id, const void* value) {
    TypeIndex type = noType;
    const GraftStatus status = call.typeFor(value, id, Role::component, type);
    return status == GRAFT_OK ? drafts.provide(draft, {type, value}) : status;
}

GraftStatus commit(Call call, Drafts& drafts, const GraftActor* list, std::size_t count) {
    if (list == nullptr && count != 0) {
        return call.isNull("drafts");
    }
    // Hooks run meanwhile, and may change the caller's array.
    const boost::container::small_vector<GraftActor, 8> copy(list, list + count);
    return drafts.commit({copy.data(), copy.size()});
}

GraftStatus discard(Drafts& drafts, GraftActor draft) {
    drafts.discard(draft);
    return GRAFT_OK;
}

GraftStatus cloneActor(Call call, Drafts& drafts, GraftActor source, const GraftSpawn* request,
                       GraftActor* actor) {
    return spawnFrom(call, drafts, {.original = source}, request, actor);
}

GraftStatus cloneComponent(Call call, Edits& edits, GraftActor source, GraftId id,
                           GraftActor target) {
    TypeIndex type = noType;
    const GraftStatus status = call.anyType(id, Role::component, type);
    return status == GRAFT_OK ? edits.clone(source, type, target) : status;
}

GraftStatus createPool(Call call, PoolRequests& pools, const GraftPoolDesc* request) {
    const GraftPoolDesc desc = readStruct(request);
    InitialValues values;
    const GraftStatus status =
        request != nullptr ? call.readValues(desc.values, desc.valueCount, desc.valueStride, values)
                           : call.isNull("desc");
    return status == GRAFT_OK ? pools.create(view(desc.name), view(desc.archetype), desc.size,
                                             desc.grows != 0, {values.data(), values.size()})
                              : status;
}

GraftStatus acquire(Call call, Drafts& drafts, GraftText pool, const GraftSpawn* request,
                    GraftActor* actor) {
    return spawnFrom(call, drafts, {.pool = view(pool)}, request, actor);
}

GraftStatus countPool(Call call, PoolRequests& pools, GraftText name, std::uint32_t* size,
                      std::uint32_t* idle) {
    if (size == nullptr || idle == nullptr) {
        return call.isNull(size == nullptr ? "size" : "idle");
    }
    const Pools::Pool* pool = pools.find(view(name));
    if (pool == nullptr) {
        return GRAFT_ERROR_UNKNOWN_POOL;
    }
    *size = pool->size;
    *idle = static_cast<std::uint32_t>(pool->idle.size());
    return GRAFT_OK;
}

}  // namespace

TableRow<GraftWorldApi> spawnRow() {
    return {"world.spawn",
            entry<&GraftWorldApi::spawn, spawn, Access::command, Recorded::yes, spawnByPlan>};
}

constexpr CallTable<GraftBuilderApi> builderTable({
    {"builder.draft", entry<&GraftBuilderApi::draft, draft, Access::gameThread, Recorded::yes>},
    {"builder.provide",
     entry<&GraftBuilderApi::provide, provide, Access::gameThread, Recorded::yes>},
    {"builder.commit", entry<&GraftBuilderApi::commit, commit, Access::gameThread, Recorded::yes>},
    {"builder.discard",
     entry<&GraftBuilderApi::discard, discard, Access::gameThread, Recorded::yes>},
    {"builder.clone",
     entry<&GraftBuilderApi::clone, cloneActor, Access::gameThread, Recorded::yes>},
    {"builder.cloneComponent",
     entry<&GraftBuilderApi::cloneComponent, cloneComponent, Access::gameThread, Recorded::yes>},
    {"builder.draftFromPool",
     entry<&GraftBuilderApi::draftFromPool, draftFromPool, Access::gameThread, Recorded::yes>},
});

constexpr CallTable<GraftPoolsApi> poolsTable({
    {"pools.create", entry<&GraftPoolsApi::create, createPool, Access::gameThread, Recorded::yes>},
    {"pools.remove",
     entry<&GraftPoolsApi::remove, &PoolRequests::remove, Access::gameThread, Recorded::yes>},
    {"pools.acquire", entry<&GraftPoolsApi::acquire, acquire, Access::command, Recorded::yes>},
    {"pools.count", entry<&GraftPoolsApi::count, countPool, Access::read, Recorded::no>},
});

}  // namespace graft::host
