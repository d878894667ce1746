#include "dispatch/scripts.hpp"

namespace graft::host {

GraftStatus Scripts::add(GraftActor actor, TypeIndex owner, TypeIndex script, const void* value,
                         GraftSlot& id) {
    GraftStatus status = invoker_->checkCall(actor);
    status = status == GRAFT_OK ? checkOwner(actor, owner) : status;
    status = status == GRAFT_OK ? requirements_->checkNeeds(actor, script) : status;
    if (status != GRAFT_OK) {
        return status;
    }
    const std::optional<Stashed> data =
        storage_->stash().put(storage_->catalog(), script, value, actor);
    if (!data) {
        return valueFailed(script);
    }
    storage_->stash()[*data].state().switchedOff =
        owner != noType && storage_->find(actor, owner).state().switchedOff;
    storage_->actors()[actor].hasSlots = true;
    const Slots::Slot slot = storage_->slots().add(actor, owner, *data);
    if (const Status awoke = invoker_->canRun(script) ? creation_->awakenSlot(slot) : Status();
        !awoke) {
        return errors_->fail(awoke.error());
    }
    id = slot.id;
    finish({actor, id});
    return GRAFT_OK;
}

GraftStatus Scripts::checkOwner(GraftActor actor, TypeIndex owner) const {
    constexpr std::size_t mostSlots = 256;
    if (owner != noType && (!storage_->find(actor, owner) || teardown_->isRemoving(actor, owner))) {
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
        const Cell cell = storage_->stash()[slot->data];
        cell.state().switchedOff = true;
        ticker_->stop(cell);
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
    return writes_->toScript(actor, storage_->stash()[slot->data], value);
}

void Scripts::finish(Pending pending) {
    const Slots::Slot* slot = storage_->slots().find(pending.first, pending.second);
    if (invoker_->inCallback()) {
        pending_.push_back(pending);
    } else if (slot == nullptr || !storage_->actors().isAlive(slot->actor)) {
        return;
    } else if (slot->removed) {
        teardown_->removeSlot(*slot);
    } else if (creation_->catchUp({&pending.first, 1}) != GRAFT_OK) {
        warn(errors_->message());
    }
}

void Scripts::takePending() {
    taken_.assign(pending_.begin(), pending_.end());
    pending_.clear();
}

void Scripts::finishTaken() {
    for (const Pending& pending : taken_) {
        finish(pending);
    }
}

}  // namespace graft::host
