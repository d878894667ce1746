// The calls that one actor makes on another most often. Each has a function for all cases, and one
// that follows a plan. This file is compiled alone, so that g++ inlines all that the entries need.
#include "abi/call_entry.hpp"
#include "abi/lookups.hpp"

namespace graft::host {
namespace {

/// For a plugin that is not retiring.
const PluginEntry::Usable& usableBy(Call call, GraftId id) {
    return call.context().entry->usable[id];
}

GraftStatus statusIf(bool isDone, GraftStatus status) {
    return isDone ? status : unplanned;
}

GraftStatus setActive(Activity& activity, GraftActor actor, std::uint32_t active) {
    return activity.setActive(actor, active != 0);
}

GraftStatus setActiveByPlan(Activity& activity, GraftActor actor, std::uint32_t active) {
    return statusIf(activity.setActiveByPlan(actor, active != 0), GRAFT_OK);
}

GraftStatus set(Call call, Edits& edits, GraftActor actor, GraftId id, const void* value) {
    TypeIndex type = noType;
    const GraftStatus status =
        value != nullptr ? call.usableType(id, Role::component, type) : call.isNull("value");
    if (status != GRAFT_OK) {
        return status;
    }
    if (const LookupCache& lookup = call.context().lookup; lookup.isOpenToThisThread() &&
                                                           call.storage().actors().isAlive(actor) &&
                                                           !lookup.find(actor, id)) {
        findAndRemember(call, actor, id, type);
    }
    return edits.set(actor, type, value);
}

GraftStatus setByPlan(Call call, Invoker& invoker, Writes& writes, GraftActor actor, GraftId id,
                      const void* value) {
    const LookupCache& lookup = call.context().lookup;
    const Cell cell = GRAFT_USUALLY(value != nullptr) ? lookup.find(actor, id) : Cell();
    if (GRAFT_RARELY(!cell || !invoker.isShallow())) {
        return unplanned;
    }
    return writes.toComponent(actor, lookup.recordOf(actor), cell, value, {});
}

GraftStatus add(Call call, Edits& edits, GraftActor actor, GraftId id, const void* value) {
    TypeIndex type = noType;
    const GraftStatus status = call.typeFor(value, id, Role::component, type);
    return status == GRAFT_OK ? edits.add(actor, type, value) : status;
}

GraftStatus addByPlan(Call call, Edits& edits, GraftActor actor, GraftId id, const void* value) {
    const PluginEntry::Usable& usable = usableBy(call, id);
    return statusIf(
        GRAFT_USUALLY(usable.is(Role::component)) && edits.addByPlan(actor, usable.index, value),
        GRAFT_QUEUED);
}

GraftStatus removeComponent(Call call, Edits& edits, GraftActor actor, GraftId id) {
    TypeIndex type = noType;
    const GraftStatus status = call.anyType(id, Role::component, type);
    return status == GRAFT_OK ? edits.remove(actor, type) : status;
}

GraftStatus removeByPlan(Call call, Edits& edits, GraftActor actor, GraftId id) {
    const PluginEntry::Usable& usable = usableBy(call, id);
    return statusIf(
        GRAFT_USUALLY(usable.is(Role::component)) && edits.removeByPlan(actor, usable.index),
        GRAFT_QUEUED);
}

GraftStatus send(Call call, Messages& messages, GraftActor target, GraftId id, const void* payload,
                 GraftActor sender) {
    TypeIndex type = noType;
    const GraftStatus status =
        payload != nullptr ? call.usableType(id, Role::message, type) : call.isNull("payload");
    return status == GRAFT_OK ? messages.send(target, {type, payload, sender}) : status;
}

GraftStatus sendByPlan(Call call, Messages& messages, GraftActor target, GraftId id,
                       const void* payload, GraftActor sender) {
    const PluginEntry::Usable& usable = usableBy(call, id);
    return statusIf(GRAFT_USUALLY(payload != nullptr && usable.is(Role::message)) &&
                        messages.sendThroughArena(target, {usable.index, payload, sender}),
                    GRAFT_OK);
}

}  // namespace

TableRow<GraftWorldApi> setActiveRow() {
    return {"world.setActive",
            entry<&GraftWorldApi::setActive, setActive, Access::command, Recorded::yes,
                  setActiveByPlan>,
            {"setActive", ErrorSubject::actor}};
}

TableRow<GraftWorldApi> setRow() {
    return {"world.set",
            entry<&GraftWorldApi::set, set, Access::command, Recorded::yes, setByPlan>};
}

TableRow<GraftWorldApi> addComponentRow() {
    return {"world.add",
            entry<&GraftWorldApi::add, add, Access::command, Recorded::yes, addByPlan>,
            {"add", ErrorSubject::actorAndComponent}};
}

TableRow<GraftWorldApi> removeComponentRow() {
    return {"world.remove",
            entry<&GraftWorldApi::remove, removeComponent, Access::command, Recorded::yes,
                  removeByPlan>,
            {"remove", ErrorSubject::actorAndComponent}};
}

TableRow<GraftWorldApi> sendRow() {
    return {"world.send",
            entry<&GraftWorldApi::send, send, Access::command, Recorded::yes, sendByPlan>};
}

}  // namespace graft::host
