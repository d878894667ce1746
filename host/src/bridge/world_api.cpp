#include "bridge/world_api.hpp"

#include "bridge/entry.hpp"
#include "bridge/visit_journal.hpp"
#include "schema/abi_struct.hpp"

namespace graft::host {
namespace {

struct Extension {
    const void* table = nullptr;
    std::uint32_t version = 0;
};

Extension findExtension(GraftId name) {
    switch (name) {
        case idOf(GRAFT_ASSETS_EXTENSION):
            return {&assetsApi(), GRAFT_ASSETS_VERSION};
        case idOf(GRAFT_BUILDER_EXTENSION):
            return {&builderApi(), GRAFT_BUILDER_VERSION};
        case idOf(GRAFT_CLOCK_EXTENSION):
            return {&clockApi(), GRAFT_CLOCK_VERSION};
        case idOf(GRAFT_FIELDS_EXTENSION):
            return {&fieldsApi(), GRAFT_FIELDS_VERSION};
        case idOf(GRAFT_LAYERS_EXTENSION):
            return {&layersApi(), GRAFT_LAYERS_VERSION};
        case idOf(GRAFT_MESSAGES_EXTENSION):
            return {&messagesApi(), GRAFT_MESSAGES_VERSION};
        case idOf(GRAFT_POOLS_EXTENSION):
            return {&poolsApi(), GRAFT_POOLS_VERSION};
        case idOf(GRAFT_PRODUCERS_EXTENSION):
            return {&producersApi(), GRAFT_PRODUCERS_VERSION};
        case idOf(GRAFT_QUERIES_EXTENSION):
            return {&queriesApi(), GRAFT_QUERIES_VERSION};
        case idOf(GRAFT_SERVICES_EXTENSION):
            return {&servicesApi(), GRAFT_SERVICES_VERSION};
        case idOf(GRAFT_SLOTS_EXTENSION):
            return {&slotsApi(), GRAFT_SLOTS_VERSION};
        case idOf(GRAFT_SWARMS_EXTENSION):
            return {&swarmsApi(), GRAFT_SWARMS_VERSION};
        default:
            return {};
    }
}

std::uint32_t bitIf(bool condition, std::uint32_t bit) {
    return condition ? bit : 0;
}

GraftStatus extension(Call call, GraftId name, std::uint32_t version, const void** table) {
    if (table == nullptr) {
        return call.isNull("table");
    }
    const Extension found = findExtension(name);
    if (found.table == nullptr) {
        return call.errors().fail(GRAFT_ERROR_UNSUPPORTED,
                                  "this host has no extension with the id ", name);
    }
    if (version > found.version) {
        return call.errors().fail(GRAFT_ERROR_UNSUPPORTED, "version ", version,
                                  " of an extension is needed, but this host has version ",
                                  found.version);
    }
    *table = found.table;
    return GRAFT_OK;
}

GraftStatus lastError(Call call, GraftStatus* code, GraftText* message) {
    if (code == nullptr || message == nullptr) {
        return call.isNull(code == nullptr ? "code" : "message");
    }
    if (!call.gate().onGameThread()) {
        return GRAFT_ERROR_WRONG_THREAD;
    }
    *code = call.errors().code();
    *message = abiText(call.errors().message());
    return GRAFT_OK;
}

GraftStatus fail(Call call, GraftStatus status, GraftText message) {
    if (call.gate().onGameThread()) {
        call.world().invoker().noteReason(view(message));
    } else if (CommandBuffer* commands = call.commands()) {
        commands->noteReason(view(message));
    }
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
    return call.usableType(id, type);
}

[[gnu::always_inline]] inline GraftStatus destroy(Call call, GraftActor actor) {
    return call.world().teardown().destroy(actor);
}

GraftStatus find(Call call, GraftText name, GraftActor* actor) {
    if (actor == nullptr) {
        return call.isNull("actor");
    }
    *actor = call.storage().names().find(view(name));
    return *actor != 0 ? GRAFT_OK
                       : call.errors().fail(GRAFT_ERROR_UNKNOWN_ACTOR, "no actor is named \"",
                                            view(name), "\"");
}

GraftStatus actorName(Call call, GraftActor actor, GraftText* name) {
    if (name == nullptr) {
        return call.isNull("name");
    }
    if (call.storage().actors().find(actor) == nullptr) {
        return call.errors().fail(GRAFT_ERROR_STALE_HANDLE);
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
        *state |= bitIf(call.storage().actors().isAlive(actor), GRAFT_ACTOR_ALIVE);
        *state |= bitIf(record->active, GRAFT_ACTOR_ACTIVE);
        *state |= bitIf(call.storage().isLive(actor), GRAFT_ACTOR_LIVE);
    }
    return GRAFT_OK;
}

[[gnu::always_inline]] inline GraftStatus setActive(Call call, GraftActor actor,
                                                    std::uint32_t active) {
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
    const GraftStatus status = call.anyType(id, Role::component, type);
    return status == GRAFT_OK ? call.world().activity().setEnabled(actor, type, enabled != 0)
                              : status;
}

[[gnu::always_inline]] inline GraftStatus get(Call call, GraftActor actor, GraftId id,
                                              void** value) {
    if (value == nullptr) {
        return call.isNull("value");
    }
    *value = nullptr;
    TypeIndex type = noType;
    if (const GraftStatus status = call.usableType(id, Role::component, type); status != GRAFT_OK) {
        return status;
    }
    if (call.storage().actors().find(actor) == nullptr) {
        return call.errors().fail(GRAFT_ERROR_STALE_HANDLE);
    }
    const Cell cell = call.storage().find(actor, type);
    if (!cell) {
        return call.errors().fail(GRAFT_ERROR_ABSENT);
    }
    *value = cell.value();
    return GRAFT_OK;
}

[[gnu::noinline]] GraftStatus getInFull(GraftWorld* world, GraftActor actor, GraftId id,
                                        void** value) noexcept {
    return entry<get, Access::read>(world, actor, id, value);
}

/// The commonest of all calls. Where it finds a declared component it calls nothing, and so has no
/// registers to save.
[[gnu::flatten]] GraftStatus getEntry(GraftWorld* world, GraftActor actor, GraftId id,
                                      void** value) noexcept {
    TypeIndex type = noType;
    if (world != nullptr && value != nullptr && !isInGuardedPlugin()) [[likely]] {
        const Call call(*static_cast<Context*>(world));
        if (call.context().dispatcher != nullptr && call.gate().onGameThread() &&
            call.isUsable(id, Role::component, type) &&
            call.storage().actors().find(actor) != nullptr) [[likely]] {
            if (const Cell cell = call.storage().findDeclared(actor, type)) [[likely]] {
                *value = cell.value();
                return GRAFT_OK;
            }
        }
    }
    return getInFull(world, actor, id, value);
}

GraftStatus getMany(Call call, const GraftActor* actors, std::size_t count, GraftId id,
                    void** values) {
    if (count != 0 && (actors == nullptr || values == nullptr)) {
        return call.isNull(actors == nullptr ? "actors" : "values");
    }
    TypeIndex type = noType;
    const GraftStatus status = call.usableType(id, Role::component, type);
    if (status == GRAFT_OK) {
        call.storage().findValues({actors, count}, type, values);
    } else {
        std::fill_n(values, count, nullptr);
    }
    return status;
}

[[gnu::always_inline]] inline GraftStatus set(Call call, GraftActor actor, GraftId id,
                                              const void* value) {
    TypeIndex type = noType;
    const GraftStatus status =
        value != nullptr ? call.usableType(id, Role::component, type) : call.isNull("value");
    return status == GRAFT_OK ? call.world().edits().set(actor, type, value) : status;
}

[[gnu::always_inline]] inline GraftStatus add(Call call, GraftActor actor, GraftId id,
                                              const void* value) {
    TypeIndex type = noType;
    const GraftStatus status = call.typeFor(value, id, Role::component, type);
    return status == GRAFT_OK ? call.world().edits().add(actor, type, value) : status;
}

[[gnu::always_inline]] inline GraftStatus removeComponent(Call call, GraftActor actor, GraftId id) {
    TypeIndex type = noType;
    const GraftStatus status = call.anyType(id, Role::component, type);
    return status == GRAFT_OK ? call.world().edits().remove(actor, type) : status;
}

GraftStatus resource(Call call, GraftId id, void** value) {
    if (value == nullptr) {
        return call.isNull("value");
    }
    TypeIndex type = noType;
    const GraftStatus status = call.usableType(id, Role::resource, type);
    const Cell cell = status == GRAFT_OK ? call.storage().resource(type) : Cell();
    *value = cell ? cell.value() : nullptr;
    if (Journal* journal = cell && call.gate().onGameThread() ? call.world().journal() : nullptr) {
        journal->lend(type);
    }
    return cell || status != GRAFT_OK
               ? status
               : call.errors().fail(GRAFT_ERROR_ABSENT, "the World has no such resource yet");
}

[[gnu::always_inline]] inline GraftStatus send(Call call, GraftActor target, GraftId id,
                                               const void* payload, GraftActor sender) {
    TypeIndex type = noType;
    const GraftStatus status =
        payload != nullptr ? call.usableType(id, Role::message, type) : call.isNull("payload");
    return status == GRAFT_OK ? call.world().messages().send(target, {type, payload, sender})
                              : status;
}

GraftStatus observe(Call call, const GraftObserver* request, GraftSubscription* subscription) {
    const GraftObserver observer = readStruct(request);
    if (observer.notify == nullptr) {
        return call.isNull("observer.notify");
    }
    if (observer.kind > GRAFT_OBSERVE_REFUSED) {
        return call.errors().fail(GRAFT_ERROR_UNSUPPORTED, "there is no observer kind ",
                                  observer.kind);
    }
    if (call.context().retiring) {
        return call.errors().fail(GRAFT_ERROR_WRONG_PHASE,
                                  "a build that is leaving cannot subscribe");
    }
    TypeIndex type = noType;
    if (observer.kind < GRAFT_OBSERVE_CREATED) {
        if (const GraftStatus status = call.declaredType(observer.type, type); status != GRAFT_OK) {
            return status;
        }
    }
    const bool catchesUp = observer.kind == GRAFT_OBSERVE_ADDED && observer.includeExisting != 0;
    if (const GraftStatus status = catchesUp ? call.world().invoker().checkDepth() : GRAFT_OK;
        status != GRAFT_OK) {
        return status;
    }
    const GraftSubscription id = call.world().observers().add(call.context(), type, observer);
    if (subscription != nullptr) {
        *subscription = id;
    }
    if (catchesUp && call.world().journal() != nullptr) {
        VisitJournal journal(call.world(), Observers::depthOfCatchUp);
        call.world().observers().catchUp(id, type);
        journal.finish();
    } else if (catchesUp) {
        call.world().observers().catchUp(id, type);
    }
    return GRAFT_OK;
}

GraftStatus cancel(Call call, GraftSubscription subscription) {
    call.world().observers().cancel(subscription);
    return GRAFT_OK;
}

}  // namespace

const GraftWorldApi& worldApi() {
    static const GraftWorldApi api{.structSize = sizeof(GraftWorldApi),
                                   .extension = entry<extension, Access::anywhere>,
                                   .lastError = entry<lastError, Access::anywhere>,
                                   .fail = entry<fail, Access::anywhere>,
                                   .log = entry<writeLog, Access::command>,
                                   .checkType = entry<checkType, Access::read>,
                                   .spawn = spawnEntry(),
                                   .destroy = entry<destroy, Access::command>,
                                   .find = entry<find, Access::read>,
                                   .name = entry<actorName, Access::read>,
                                   .actorState = entry<actorState, Access::shared>,
                                   .setActive = entry<setActive, Access::command>,
                                   .componentState = entry<componentState, Access::shared>,
                                   .setEnabled = entry<setEnabled, Access::command>,
                                   .get = getEntry,
                                   .set = entry<set, Access::command>,
                                   .add = entry<add, Access::command>,
                                   .remove = entry<removeComponent, Access::command>,
                                   .resource = entry<resource, Access::shared>,
                                   .send = entry<send, Access::command>,
                                   .observe = entry<observe>,
                                   .cancel = entry<cancel>,
                                   .getMany = entry<getMany, Access::read>};
    return api;
}

}  // namespace graft::host
