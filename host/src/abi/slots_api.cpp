#include "abi/call_entry.hpp"
#include "types/abi_struct.hpp"

namespace graft::host {
namespace {

GraftStatus addSlot(Call call, Scripts& scripts, GraftActor actor, GraftId ownerId,
                    GraftId scriptId, const void* value, GraftSlot* slot) {
    TypeIndex owner = noType;
    TypeIndex script = noType;
    GraftSlot unwanted = 0;
    GraftStatus status = call.typeFor(value, scriptId, Role::script, script);
    status =
        status == GRAFT_OK && ownerId != 0 ? call.anyType(ownerId, Role::component, owner) : status;
    return status == GRAFT_OK
               ? scripts.add(actor, owner, script, value, slot != nullptr ? *slot : unwanted)
               : status;
}

GraftStatus setSlot(Call call, Scripts& scripts, GraftActor actor, GraftSlot slot, GraftId id,
                    const void* value) {
    TypeIndex script = noType;
    const GraftStatus status =
        value != nullptr ? call.usableType(id, Role::script, script) : call.isNull("value");
    return status == GRAFT_OK ? scripts.set(actor, slot, script, value) : status;
}

GraftStatus nextSlot(Call call, GraftActor actor, GraftSlot previous, GraftSlotInfo* info) {
    if (info == nullptr) {
        return call.isNull("info");
    }
    const Storage& storage = call.storage();
    for (const Slots::Slot* slot = storage.slots().after(actor, previous); slot != nullptr;
         slot = storage.slots().after(actor, slot->id)) {
        const TypeEntry& script = storage.catalog().type(slot->data.type);
        if (!storage.isParked(*slot) && !slot->removed) {
            TypeIndex type = noType;
            const bool visible = call.context().entry->declared.contains(script.id) &&
                                 call.usableType(script.id, type) == GRAFT_OK;
            writeStruct(info, {0, slot->id, script.id,
                               slot->owner != noType ? storage.catalog().type(slot->owner).id : 0,
                               visible ? storage.valueStore()[slot->data].write() : nullptr});
            return GRAFT_OK;
        }
    }
    return call.errors().fail(storage.actors().find(actor) != nullptr ? GRAFT_ERROR_UNKNOWN_SLOT
                                                                      : GRAFT_ERROR_STALE_HANDLE);
}

}  // namespace

constexpr CallTable<GraftSlotsApi> slotsTable({
    {"slots.add", entry<&GraftSlotsApi::add, addSlot, Access::gameThread, Recorded::yes>},
    {"slots.remove",
     entry<&GraftSlotsApi::remove, &Scripts::remove, Access::gameThread, Recorded::yes>},
    {"slots.set", entry<&GraftSlotsApi::set, setSlot, Access::gameThread, Recorded::yes>},
    {"slots.next", entry<&GraftSlotsApi::next, nextSlot, Access::read, Recorded::no>},
});

}  // namespace graft::host
