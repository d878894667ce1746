#include "bridge/world_api.hpp"

#include "bridge/call.hpp"
#include "dispatch/draft.hpp"
#include "schema/abi_struct.hpp"

namespace graft::host {
namespace {

using Role = Call::Role;

std::uint32_t bitIf(bool condition, std::uint32_t bit) {
    return condition ? bit : 0;
}

GraftStatus extension(Call call, GraftText name, std::uint32_t version, const void** table) {
    if (table == nullptr) {
        return call.isNull("table");
    }
    if (view(name) != GRAFT_LAYERS_EXTENSION || version > GRAFT_LAYERS_VERSION) {
        return call.world().errors().fail(GRAFT_ERROR_UNSUPPORTED, "this host has no extension ",
                                          view(name), " of version ", version);
    }
    *table = &layersApi();
    return GRAFT_OK;
}

GraftStatus lastError(Call call, GraftText* message) {
    if (message == nullptr) {
        return call.isNull("message");
    }
    *message = abiText(call.world().errors().message());
    return GRAFT_OK;
}

GraftStatus fail(Call call, GraftStatus status, GraftText message) {
    call.world().invoker().noteReason(view(message));
    return status;
}

GraftStatus writeLog(Call call, GraftLogLevel level, GraftActor about, GraftText text) {
    const auto severity = static_cast<LogLevel>(std::min<GraftLogLevel>(level, GRAFT_LOG_ERROR));
    call.context().build->logger.write(
        severity, about != 0 ? concat(call.storage().label(about), ": ", view(text)) : view(text));
    return GRAFT_OK;
}

GraftStatus checkType(Call call, GraftId id) {
    TypeIndex type = noType;
    return call.usableType(id, Role::any, type);
}

GraftStatus applyInitialValue(Call call, GraftActor actor, const GraftInitialValue& initial) {
    TypeIndex type = noType;
    Cell cell;
    GraftStatus status = call.usableType(initial.type, Role::component, type);
    status = status == GRAFT_OK ? call.world().creation().provide(actor, type, cell) : status;
    if (status == GRAFT_OK && initial.value != nullptr &&
        !assignValue(cell.schema(), cell.value(), initial.value)) {
        return call.world().errors().fail(valueOperationFailed(cell.schema()));
    }
    return status;
}

GraftStatus spawn(Call call, const GraftSpawn* request, GraftActor* actor) {
    const GraftSpawn desc = readStruct(request);
    const AbiArray values(desc.values, desc.valueCount, desc.valueStride);
    if (request == nullptr || !values.valid()) {
        return call.isNull(request == nullptr ? "spawn" : "spawn.values");
    }
    Draft draft(call.world().creation(), call.world().teardown());
    GraftStatus status =
        draft.add({view(desc.archetype), view(desc.name), view(desc.layer), desc.inactive == 0});
    const GraftActor made = draft[0];
    for (std::size_t i = 0; status == GRAFT_OK && i < values.size(); ++i) {
        status = applyInitialValue(call, made, values[i]);
    }
    status = status == GRAFT_OK ? call.world().creation().checkRequirements(made) : status;
    status = status == GRAFT_OK ? draft.commit() : status;
    if (status == GRAFT_OK && actor != nullptr) {
        *actor = made;
    }
    const bool mistaken =
        status == GRAFT_ERROR_UNKNOWN_ARCHETYPE || status == GRAFT_ERROR_MISSING_REQUIREMENT;
    return mistaken ? call.logMistake(status) : status;
}

GraftStatus destroy(Call call, GraftActor actor) {
    return call.world().teardown().destroy(actor);
}

GraftStatus find(Call call, GraftText name, GraftActor* actor) {
    if (actor == nullptr) {
        return call.isNull("actor");
    }
    *actor = call.storage().names().find(view(name));
    return *actor != 0 ? GRAFT_OK
                       : call.world().errors().fail(GRAFT_ERROR_UNKNOWN_ACTOR,
                                                    "no actor is named \"", view(name), "\"");
}

GraftStatus nameOf(Call call, GraftActor actor, GraftText* name) {
    if (name == nullptr) {
        return call.isNull("name");
    }
    if (call.storage().actors().find(actor) == nullptr) {
        return call.world().errors().fail(GRAFT_ERROR_STALE_HANDLE);
    }
    *name = abiText(call.storage().names().of(actor));
    return GRAFT_OK;
}

GraftStatus actorState(Call call, GraftActor actor, std::uint32_t* state) {
    if (state == nullptr) {
        return call.isNull("state");
    }
    *state = 0;
    if (const ActorRecord* record = call.storage().actors().find(actor)) {
        *state |= bitIf(!record->dying, GRAFT_ACTOR_ALIVE);
        *state |= bitIf(record->active, GRAFT_ACTOR_ACTIVE);
        *state |= bitIf(call.world().activity().isLive(actor), GRAFT_ACTOR_LIVE);
    }
    return GRAFT_OK;
}

GraftStatus setActive(Call call, GraftActor actor, std::uint32_t active) {
    return call.world().activity().setActive(actor, active != 0);
}

GraftStatus componentState(Call call, GraftActor actor, GraftId id, std::uint32_t* state) {
    if (state == nullptr) {
        return call.isNull("state");
    }
    *state = 0;
    const Storage& storage = call.storage();
    const std::optional<TypeIndex> type = storage.catalog().findType(id);
    if (const Cell cell =
            type && storage.actors().find(actor) != nullptr ? storage.find(actor, *type) : Cell()) {
        *state =
            GRAFT_COMPONENT_PRESENT | bitIf(!cell.state().switchedOff, GRAFT_COMPONENT_SWITCHED_ON);
    }
    return GRAFT_OK;
}

GraftStatus setEnabled(Call call, GraftActor actor, GraftId id, std::uint32_t enabled) {
    TypeIndex type = noType;
    const GraftStatus status = call.anyComponent(id, type);
    return status == GRAFT_OK ? call.world().activity().setEnabled(actor, type, enabled != 0)
                              : status;
}

GraftStatus get(Call call, GraftActor actor, GraftId id, void** value) {
    if (value == nullptr) {
        return call.isNull("value");
    }
    *value = nullptr;
    TypeIndex type = noType;
    if (const GraftStatus status = call.usableType(id, Role::component, type); status != GRAFT_OK) {
        return status;
    }
    if (call.storage().actors().find(actor) == nullptr) {
        return call.world().errors().fail(GRAFT_ERROR_STALE_HANDLE);
    }
    const Cell cell = call.storage().find(actor, type);
    if (!cell) {
        return call.world().errors().fail(GRAFT_ERROR_ABSENT);
    }
    *value = cell.value();
    return GRAFT_OK;
}

GraftStatus set(Call call, GraftActor actor, GraftId id, const void* value) {
    TypeIndex type = noType;
    const GraftStatus status =
        value != nullptr ? call.usableType(id, Role::component, type) : call.isNull("value");
    return status == GRAFT_OK ? call.world().edits().set(actor, type, value) : status;
}

GraftStatus add(Call call, GraftActor actor, GraftId id, const void* value) {
    TypeIndex type = noType;
    const GraftStatus status =
        value != nullptr ? call.usableType(id, Role::component, type) : call.anyComponent(id, type);
    return status == GRAFT_OK ? call.world().edits().add(actor, type, value) : status;
}

GraftStatus removeComponent(Call call, GraftActor actor, GraftId id) {
    TypeIndex type = noType;
    const GraftStatus status = call.anyComponent(id, type);
    return status == GRAFT_OK ? call.world().edits().remove(actor, type) : status;
}

GraftStatus send(Call call, GraftActor target, GraftId id, const void* payload, GraftActor sender) {
    TypeIndex type = noType;
    const GraftStatus status =
        payload != nullptr ? call.usableType(id, Role::message, type) : call.isNull("payload");
    return status == GRAFT_OK ? call.world().messages().send(target, type, payload, sender)
                              : status;
}

GraftStatus observe(Call call, const GraftObserver* request, GraftSubscription* subscription) {
    const GraftObserver observer = readStruct(request);
    if (observer.notify == nullptr) {
        return call.isNull("observer.notify");
    }
    if (observer.kind > GRAFT_OBSERVE_DESTROYED) {
        return call.world().errors().fail(GRAFT_ERROR_UNSUPPORTED, "there is no observer kind ",
                                          observer.kind);
    }
    if (call.context().retiring) {
        return call.world().errors().fail(GRAFT_ERROR_WRONG_PHASE,
                                          "a build that is leaving cannot subscribe");
    }
    TypeIndex type = noType;
    if (observer.kind < GRAFT_OBSERVE_CREATED) {
        if (const GraftStatus status = call.declaredType(observer.type, type); status != GRAFT_OK) {
            return status;
        }
    }
    const GraftSubscription id = call.world().observers().add(call.context(), type, observer);
    if (subscription != nullptr) {
        *subscription = id;
    }
    return GRAFT_OK;
}

GraftStatus cancel(Call call, GraftSubscription subscription) {
    call.world().observers().cancel(subscription);
    return GRAFT_OK;
}

}  // namespace

const GraftWorldApi& worldApi() {
    static constexpr GraftWorldApi api{.structSize = sizeof(GraftWorldApi),
                                       .extension = entry<extension>,
                                       .lastError = entry<lastError>,
                                       .fail = entry<fail>,
                                       .log = entry<writeLog>,
                                       .checkType = entry<checkType>,
                                       .spawn = entry<spawn>,
                                       .destroy = entry<destroy>,
                                       .find = entry<find>,
                                       .name = entry<nameOf>,
                                       .actorState = entry<actorState>,
                                       .setActive = entry<setActive>,
                                       .componentState = entry<componentState>,
                                       .setEnabled = entry<setEnabled>,
                                       .get = entry<get>,
                                       .set = entry<set>,
                                       .add = entry<add>,
                                       .remove = entry<removeComponent>,
                                       .send = entry<send>,
                                       .observe = entry<observe>,
                                       .cancel = entry<cancel>};
    return api;
}

}  // namespace graft::host
