#include "dispatch/writes.hpp"

namespace graft::host {

GraftStatus Writes::toComponent(GraftActor actor, Cell cell, const void* value,
                                std::string_view field) {
    if (!cell.state().announced || !observers_->any(GRAFT_OBSERVE_CHANGED, cell.type())) {
        return assignAndTell(actor, cell, value, field);
    }
    Stash& stash = storage_->stash();
    const std::optional<Stashed> previous =
        stash.put(storage_->catalog(), cell.type(), cell.value());
    if (!previous) {
        return valueFailed(cell.type());
    }
    const GraftStatus status = assignAndTell(actor, cell, value, field);
    if (status == GRAFT_OK && storage_->actors().isAlive(actor)) {
        observers_->notify(GRAFT_OBSERVE_CHANGED, actor, cell, stash[*previous].value());
    }
    stash.drop(*previous);
    return status;
}

GraftStatus Writes::toScript(GraftActor actor, Cell cell, const void* value) {
    if (!assignValue(cell.schema(), cell.value(), value)) {
        return valueFailed(cell.type());
    }
    tell(actor, cell, cell.type(), {});
    return GRAFT_OK;
}

GraftStatus Writes::assignAndTell(GraftActor actor, Cell cell, const void* value,
                                  std::string_view field) {
    if (!assignValue(cell.schema(), cell.value(), value)) {
        return valueFailed(cell.type());
    }
    const GraftSlot newest = storage_->slots().newest();
    storage_->forEachWithHook(actor, Hook::onChanged,
                              [&](Cell hearer) { tell(actor, hearer, cell.type(), field); });
    invoker_->forEachRunnableSlot(actor, newest, [&](const Slots::Slot& slot, Cell hearer) {
        if (slot.owner == cell.type()) {
            tell(actor, hearer, cell.type(), field);
        }
    });
    return GRAFT_OK;
}

void Writes::tell(GraftActor actor, Cell hearer, TypeIndex written, std::string_view field) {
    if (hearer.state().awake && storage_->actors().isAlive(actor)) {
        const TypeEntry& type = entryOf(written);
        invoker_->call(Hook::onChanged, actor, hearer,
                       GraftChangeEvent{0, type.id, abiText(type.name), abiText(field)});
    }
}

}  // namespace graft::host
