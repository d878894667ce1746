#include "abi/call_entry.hpp"
#include "types/abi_struct.hpp"
#include "types/footprint.hpp"

namespace graft::host {
namespace {

/// What the host keeps beside a value or a name, such as the nodes of its indexes.
constexpr std::size_t bytesOfEntry = 64;

std::size_t bytesOfCell(Cell cell) {
    return cell.schema().size + ownedBytes(cell.schema(), cell.value());
}

GraftStatus scriptLimits(Call call, Environment& environment, GraftScriptLimits* limits) {
    const ScriptLimits& allowed = environment.scriptLimits;
    return call.answer("limits", limits,
                       {0, allowed.instructions, allowed.mebibytes, allowed.seconds});
}

GraftStatus setScriptLimits(Call call, Environment& environment, const GraftScriptLimits* limits) {
    if (limits == nullptr) {
        return call.isNull("limits");
    }
    const GraftScriptLimits given = readStruct(limits);
    if (!(given.seconds > 0)) {
        return call.errors().fail(GRAFT_ERROR_INVALID_ARGUMENT,
                                  "a script's call needs more than 0 seconds, not ", given.seconds);
    }
    environment.scriptLimits = {given.instructions, given.mebibytes, given.seconds};
    // A script's long call renews its limits, to show the watchdog that they are being enforced.
    environment.faults.guard().countSpawned(1);
    return GRAFT_OK;
}

std::size_t bytesOfActor(const Storage& storage, const Timers::ByActor& timers, GraftActor actor) {
    const ActorRecord& record = storage.actors()[actor];
    std::size_t bytes =
        bytesOfEntry + (record.named ? 2 * bytesOfEntry + storage.names().of(actor).size() : 0);
    // A removed component keeps its cell.
    for (const std::unique_ptr<Column>& column : storage.table(record.archetype).columns().all()) {
        bytes += column->has(record.row) ? bytesOfCell({column.get(), record.row})
                                         : column->prototype().type().size;
    }
    storage.forEachAttached(actor, [&](Cell cell) { bytes += bytesOfCell(cell); });
    for (const Slots::Slot* slot = storage.slots().after(actor, 0); slot != nullptr;
         slot = storage.slots().after(actor, slot->id)) {
        bytes += bytesOfEntry + bytesOfCell(storage.valueStore()[slot->data]);
    }
    for (auto timer = timers.lower_bound({actor, 0});
         timer != timers.end() && timer->first.first == actor; ++timer) {
        bytes += Timers::bytesOfTimer + bytesOfCell(storage.valueStore()[timer->second.payload]);
    }
    return bytes;
}

GraftStatus actorBytes(Call call, Timers& timers, MessageSubscribers& subscribers, GraftActor actor,
                       std::uint64_t* bytes) {
    return call.answer("bytes", bytes,
                       call.storage().actors().find(actor) != nullptr
                           ? bytesOfActor(call.storage(), timers.all(), actor) +
                                 2 * bytesOfEntry * subscribers.countOf(actor)
                           : 0);
}

GraftStatus resourceBytes(Call call, GraftId id, std::uint64_t* bytes) {
    TypeIndex type = noType;
    const Cell cell =
        call.anyType(id, Role::resource, type) == GRAFT_OK ? call.storage().resource(type) : Cell();
    return call.answer("bytes", bytes, cell ? bytesOfCell(cell) : 0);
}

GraftStatus queuedBytes(Call call, Messages& messages, Broadcasts& broadcasts,
                        std::uint64_t* bytes) {
    if (bytes == nullptr) {
        return call.isNull("bytes");
    }
    const Storage& storage = call.storage();
    *bytes = 0;
    const auto addName = [&](std::string_view name) { *bytes += bytesOfEntry + name.size(); };
    messages.forEachPayload([&](const Type& type, const void* payload) {
        *bytes += Messages::bytesOfMessage + type.size + ownedBytes(type, payload);
    });
    for (const Broadcasts::Ready& ready : broadcasts.ready()) {
        addName(ready.name);
    }
    for (const LayerIndex layer : storage.layers().inOrder()) {
        addName(storage.layers()[layer].name);
    }
    std::ranges::for_each(storage.layers().freedWithheld(), addName);
    return GRAFT_OK;
}

GraftStatus latestGrowth(Call call, WritesByName& byName, std::int64_t* bytes) {
    return call.answer("bytes", bytes, byName.latestGrowth());
}

}  // namespace

constexpr CallTable<GraftBudgetApi> budgetTable({
    {"budget.scriptLimits",
     entry<&GraftBudgetApi::scriptLimits, scriptLimits, Access::gameThread, Recorded::no>},
    {"budget.setScriptLimits",
     entry<&GraftBudgetApi::setScriptLimits, setScriptLimits, Access::gameThread, Recorded::no>},
    {"budget.actorBytes",
     entry<&GraftBudgetApi::actorBytes, actorBytes, Access::gameThread, Recorded::no>},
    {"budget.resourceBytes",
     entry<&GraftBudgetApi::resourceBytes, resourceBytes, Access::gameThread, Recorded::no>},
    {"budget.queuedBytes",
     entry<&GraftBudgetApi::queuedBytes, queuedBytes, Access::gameThread, Recorded::no>},
    {"budget.latestGrowth",
     entry<&GraftBudgetApi::latestGrowth, latestGrowth, Access::gameThread, Recorded::no>},
});

}  // namespace graft::host
