#include "lifecycle/scripts.hpp"

#include "storage/state_copier.hpp"
#include "storage/state_stream.hpp"

namespace graft::host {

GraftStatus Scripts::add(GraftActor actor, TypeIndex owner, TypeIndex script, const void* value,
                         GraftSlot& id) {
    GraftStatus status = invoker_->checkCall(actor);
    status = status == GRAFT_OK ? checkOwner(actor, owner) : status;
    status = status == GRAFT_OK ? get<Requirements>().checkNeeds(actor, script) : status;
    if (status != GRAFT_OK) {
        return status;
    }
    const std::optional<ValueKey> data =
        storage_->valueStore().put(storage_->catalog(), script, value, actor);
    if (!data) {
        return valueFailed(script);
    }
    storage_->valueStore()[*data].state().switchedOff =
        owner != noType && storage_->find(actor, owner).state().switchedOff;
    storage_->actors()[actor].hasSlots = true;
    Slots::Slot slot;
    storeOrDrop(data, [&] { slot = storage_->slots().add(actor, owner, *data); });
    if (const Status awoke = invoker_->canRun(script) ? get<Creation>().awakenSlot(slot) : Status();
        !awoke) {
        return errors_->fail(awoke.error());
    }
    id = slot.id;
    finish({actor, id});
    return GRAFT_OK;
}

GraftStatus Scripts::checkOwner(GraftActor actor, TypeIndex owner) const {
    constexpr std::size_t mostSlots = 256;
    if (owner != noType &&
        (!storage_->find(actor, owner) || get<Teardown>().isRemoving(actor, owner))) {
        return absent(owner);
    }
    std::size_t count = 0;
    storage_->forEachSlot(actor, storage_->slots().newest(),
                          [&](const Slots::Slot& /*slot*/, Cell /*cell*/) { ++count; });
    return count < mostSlots ? GRAFT_OK
                             : errors_->fail(GRAFT_ERROR_OVER_LIMIT, "an actor has at most ",
                                             mostSlots, " script slots");
}

GraftStatus Scripts::find(GraftActor actor, GraftSlot id, const Slots::Slot*& slot) const {
    const GraftStatus status = invoker_->checkCall(actor);
    slot = status == GRAFT_OK ? storage_->slots().find(actor, id) : nullptr;
    if (slot != nullptr && (slot->removed || storage_->isParked(*slot))) {
        slot = nullptr;
    }
    return slot != nullptr || status != GRAFT_OK ? status : errors_->fail(GRAFT_ERROR_UNKNOWN_SLOT);
}

GraftStatus Scripts::remove(GraftActor actor, GraftSlot id) {
    const Slots::Slot* slot = nullptr;
    const GraftStatus status = find(actor, id, slot);
    if (slot != nullptr) {
        makeRoomForOne(pending_);
        const Cell cell = storage_->valueStore()[slot->data];
        cell.state().switchedOff = true;
        cell.column().followState(cell.row());
        cell.column().followPace(cell.row(), 0);
        get<RunningTile>().drop(cell);
        storage_->slots().markRemoved(*slot);
        finish({actor, id});
    }
    return status;
}

GraftStatus Scripts::set(GraftActor actor, GraftSlot id, TypeIndex script, const void* value) {
    const Slots::Slot* slot = nullptr;
    const GraftStatus status = find(actor, id, slot);
    if (slot == nullptr) {
        return status;
    }
    if (slot->data.type != script) {
        return errors_->fail(GRAFT_ERROR_BAD_VALUE, "the slot holds a ",
                             entryOf(slot->data.type).name, ", not a ", entryOf(script).name);
    }
    return get<Writes>().toScript(actor, storage_->valueStore()[slot->data], value);
}

void Scripts::finish(Pending pending) {
    const Slots::Slot* slot = storage_->slots().find(pending.first, pending.second);
    if (invoker_->inCallback()) {
        pending_.push_back(pending);
    } else if (slot == nullptr || !storage_->actors().isAlive(slot->actor)) {
        return;
    } else if (slot->removed) {
        get<Teardown>().removeSlot(*slot);
    } else if (get<Creation>().catchUp({&pending.first, 1}) != GRAFT_OK) {
        warn(errors_->message());
    }
}

void Scripts::finishTaken() {
    for (const Pending& pending : taken_) {
        errors_->attempt([&] { finish(pending); });
    }
    releaseTaken(pending_, taken_);
}

void Scripts::copyState(StateCopier& copier) {
    copier.copy(pending_);
}

void Scripts::save(StateWriter& writer) const {
    writer.put("pendingSlots", writer.list(pending_, [](Pending slot) {
        return Value::Object{{"actor", Value::Handle{slot.first}}, {"id", slot.second}};
    }));
}

void Scripts::restore(StateReader& /*reader*/, Node root) {
    root["pendingSlots"].forEach([&](Node saved) {
        saved.allow({"actor", "id"});
        const GraftActor actor = readHandle(saved["actor"]);
        pending_.emplace_back(actor, saved["id"].count());
    });
}

}  // namespace graft::host
