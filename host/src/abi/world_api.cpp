#include "abi/world_api.hpp"

#include "abi/call_entry.hpp"
#include "abi/lookups.hpp"
#include "abi/visit_journal.hpp"
#include "types/abi_struct.hpp"

#include <algorithm>

namespace graft::host {
namespace {

struct Extension {
    GraftId name = 0;
    std::uint32_t version = 0;
    AnyTable table{};
};

constexpr auto extensions = std::to_array<Extension>({
    {idOf(GRAFT_CLOCK_EXTENSION), GRAFT_CLOCK_VERSION, clockTable},
    {idOf(GRAFT_MESSAGES_EXTENSION), GRAFT_MESSAGES_VERSION, messagesTable},
    {idOf(GRAFT_QUERIES_EXTENSION), GRAFT_QUERIES_VERSION, queriesTable},
    {idOf(GRAFT_POOLS_EXTENSION), GRAFT_POOLS_VERSION, poolsTable},
    {idOf(GRAFT_SWARMS_EXTENSION), GRAFT_SWARMS_VERSION, swarmsTable},
    {idOf(GRAFT_SLOTS_EXTENSION), GRAFT_SLOTS_VERSION, slotsTable},
    {idOf(GRAFT_FIELDS_EXTENSION), GRAFT_FIELDS_VERSION, fieldsTable},
    {idOf(GRAFT_BUILDER_EXTENSION), GRAFT_BUILDER_VERSION, builderTable},
    {idOf(GRAFT_PRODUCERS_EXTENSION), GRAFT_PRODUCERS_VERSION, producersTable},
    {idOf(GRAFT_SERVICES_EXTENSION), GRAFT_SERVICES_VERSION, servicesTable},
    {idOf(GRAFT_LAYERS_EXTENSION), GRAFT_LAYERS_VERSION, layersTable},
    {idOf(GRAFT_BUDGET_EXTENSION), GRAFT_BUDGET_VERSION, budgetTable},
    {idOf(GRAFT_ASSETS_EXTENSION), GRAFT_ASSETS_VERSION, assetsTable},
    {idOf(GRAFT_BELONGING_EXTENSION), GRAFT_BELONGING_VERSION, belongingTable},
    {idOf(GRAFT_FLOW_EXTENSION), GRAFT_FLOW_VERSION, flowTable},
});

std::uint32_t bitIf(bool condition, std::uint32_t bit) {
    return condition ? bit : 0;
}

GraftStatus extension(Call call, GraftId name, std::uint32_t version, const void** table) {
    if (table == nullptr) {
        return call.isNull("table");
    }
    const auto found = std::ranges::find(extensions, name, &Extension::name);
    if (found == extensions.end()) {
        return call.errors().fail(GRAFT_ERROR_UNSUPPORTED,
                                  "this host has no extension with the id ", name);
    }
    if (version > found->version) {
        return call.errors().fail(GRAFT_ERROR_UNSUPPORTED, "version ", version,
                                  " of an extension is needed, but this host has version ",
                                  found->version);
    }
    *table = found->table.api;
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

GraftStatus fail(Call call, Environment& environment, Invoker& invoker, GraftStatus status,
                 GraftText message) {
    const bool ranOut = view(message) == std::bad_alloc().what();
    const std::string_view reason = ranOut ? "memory ran out" : view(message);
    MemoryReserve& reserve = environment.reserve;
    if (ranOut) {
        reserve.noteShortage();
    }
    if (call.gate().onGameThread()) {
        if (ranOut) {
            reserve.releasePart();  // For the report of the fault.
        }
        invoker.noteReason(reason);
    } else if (CommandBuffer* commands = call.commands()) {
        commands->noteReason(reason);
    }
    return status;
}

GraftStatus writeLog(Call call, Clock& clock, GraftLogLevel level, GraftActor about,
                     GraftText text) {
    if (clock.replaying() == Replaying::silently) {
        return GRAFT_OK;
    }
    const auto severity = static_cast<LogLevel>(std::min<GraftLogLevel>(level, GRAFT_LOG_ERROR));
    call.context().build->logger.write(
        severity, about != 0 ? concat(call.storage().label(about), ": ", view(text)) : view(text));
    return GRAFT_OK;
}

GraftStatus checkType(Call call, GraftId id) {
    TypeIndex type = noType;
    return call.usableType(id, type);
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

GraftStatus setEnabled(Call call, Activity& activity, GraftActor actor, GraftId id,
                       std::uint32_t enabled) {
    TypeIndex type = noType;
    const GraftStatus status = call.anyType(id, Role::component, type);
    return status == GRAFT_OK ? activity.setEnabled(actor, type, enabled != 0) : status;
}

GraftStatus resource(Call call, GraftId id, void** value) {
    if (value == nullptr) {
        return call.isNull("value");
    }
    TypeIndex type = noType;
    const GraftStatus status = call.usableType(id, Role::resource, type);
    const Cell cell = status == GRAFT_OK ? call.storage().resource(type) : Cell();
    *value = cell ? cell.column().value(cell.row()) : nullptr;
    if (Journal* journal = cell && call.gate().onGameThread() ? call.journal() : nullptr) {
        journal->watchResource(type);
    }
    return cell || status != GRAFT_OK
               ? status
               : call.errors().fail(GRAFT_ERROR_ABSENT, "the World has no such resource yet");
}

GraftStatus observe(Call call, Invoker& invoker, Observers& observers, ActiveJournal& place,
                    const GraftObserver* request, GraftSubscription* subscription) {
    const GraftObserver observer = readStruct(request);
    if (observer.notify == nullptr) {
        return call.isNull("observer.notify");
    }
    if (observer.kind > GRAFT_OBSERVE_PEERS) {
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
    if (const GraftStatus status = catchesUp ? invoker.checkDepth() : GRAFT_OK;
        status != GRAFT_OK) {
        return status;
    }
    const GraftSubscription id = observers.add(call.context(), type, observer);
    if (subscription != nullptr) {
        *subscription = id;
    }
    if (catchesUp && call.journal() != nullptr) {
        VisitJournal journal(place, call.storage(), Observers::depthOfCatchUp);
        observers.catchUp(id, type);
        journal.finish();
    } else if (catchesUp) {
        observers.catchUp(id, type);
    }
    return GRAFT_OK;
}

AnyTable worldTable() {
    using Api = GraftWorldApi;
    static const CallTable<Api> table({
        {"world.extension", entry<&Api::extension, extension, Access::anywhere, Recorded::no>},
        {"world.lastError", entry<&Api::lastError, lastError, Access::anywhere, Recorded::no>},
        {"world.fail", entry<&Api::fail, fail, Access::anywhere, Recorded::no>},
        {"world.log", entry<&Api::log, writeLog, Access::command, Recorded::no>},
        {"world.checkType", entry<&Api::checkType, checkType, Access::read, Recorded::no>},
        spawnRow(),
        {"world.destroy",
         entry<&Api::destroy, &Teardown::destroy, Access::command, Recorded::yes>,
         {"destroy", ErrorSubject::actor}},
        {"world.find", entry<&Api::find, find, Access::read, Recorded::no>},
        {"world.name", entry<&Api::name, actorName, Access::read, Recorded::no>},
        {"world.actorState", entry<&Api::actorState, actorState, Access::shared, Recorded::no>},
        setActiveRow(),
        {"world.componentState",
         entry<&Api::componentState, componentState, Access::shared, Recorded::no>},
        {"world.setEnabled",
         entry<&Api::setEnabled, setEnabled, Access::command, Recorded::yes>,
         {"setEnabled", ErrorSubject::actorAndComponent}},
        {"world.get", entry<&Api::get, getValue<void>, Access::read, Recorded::no>},
        setRow(),
        addComponentRow(),
        removeComponentRow(),
        {"world.resource", entry<&Api::resource, resource, Access::shared, Recorded::no>},
        sendRow(),
        {"world.observe", entry<&Api::observe, observe, Access::gameThread, Recorded::no>},
        {"world.cancel", entry<&Api::cancel, &Observers::cancel, Access::gameThread, Recorded::no>},
        {"world.getMany", entry<&Api::getMany, getValues<void>, Access::read, Recorded::no>},
        {"world.read", entry<&Api::read, getValue<const void>, Access::read, Recorded::no>},
        {"world.readMany",
         entry<&Api::readMany, getValues<const void>, Access::read, Recorded::no>},
    });
    return table;
}

template <class Matches>
const CallRow* findCallRow(Matches matches) {
    for (std::size_t i = 0; i <= extensions.size(); ++i) {
        for (const CallRow& row : (i == 0 ? worldTable() : extensions[i - 1].table).rows) {
            if (matches(row)) {
                return &row;
            }
        }
    }
    return nullptr;
}

}  // namespace

const WorldTables& worldTables() {
    static const WorldTables tables{
        static_cast<const GraftWorldApi*>(worldTable().api),
        {sizeof(GraftExtensions), &assetsTable.api, &budgetTable.api, &builderTable.api,
         &clockTable.api, &fieldsTable.api, &layersTable.api, &messagesTable.api, &poolsTable.api,
         &producersTable.api, &queriesTable.api, &servicesTable.api, &slotsTable.api,
         &swarmsTable.api, &belongingTable.api, &flowTable.api}};
    return tables;
}

const CallRow& rowWithKey(const char* key) {
    return *findCallRow([&](const CallRow& row) { return row.code.key == key; });
}

const CallRow* findRecordedRow(std::string_view name) {
    return findCallRow([&](const CallRow& row) {
        return row.code.key != nullptr && !name.empty() &&
               (row.name == name || row.alias.name == name);
    });
}

}  // namespace graft::host
