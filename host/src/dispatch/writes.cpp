#include "dispatch/writes.hpp"

namespace graft::host {

GraftStatus Writes::toComponent(GraftActor actor, Cell cell, const void* value,
                                std::string_view field) {
    if (const Status valid = invoker_->validate(actor, cell.type(), value); !valid) {
        return errors_->fail(within(valid.error(), storage_->label(actor), ": "));
    }
    observers_->finishDeliveries(cell.value());
    if (const GraftStatus status = checkAlive(actor); status != GRAFT_OK) {
        return status;
    }
    Stash& stash = storage_->stash();
    const bool observed =
        cell.state().announced && observers_->any(GRAFT_OBSERVE_CHANGED, cell.type());
    const std::optional<Stashed> previous =
        observed ? stash.put(storage_->catalog(), cell.type(), cell.value()) : std::nullopt;
    const bool written =
        previous.has_value() == observed && assignValue(cell.schema(), cell.value(), value);
    if (written && previous) {
        Observers::Delivery changed(
            *observers_, GRAFT_OBSERVE_CHANGED, cell.type(),
            {0, actor, cell.value(), stash[*previous].value(), 0, GRAFT_OK, {}});
        tellHooks(actor, cell, field);
        changed.finish();
    } else if (written) {
        tellHooks(actor, cell, field);
    }
    if (previous) {
        stash.drop(*previous);
    }
    return written ? GRAFT_OK : valueFailed(cell.type());
}

GraftStatus Writes::toScript(GraftActor actor, Cell cell, const void* value) {
    if (const Status valid = invoker_->validate(actor, cell.type(), value); !valid) {
        return errors_->fail(within(valid.error(), storage_->label(actor), ": "));
    }
    if (!assignValue(cell.schema(), cell.value(), value)) {
        return valueFailed(cell.type());
    }
    tell(actor, cell, cell.type(), {});
    return GRAFT_OK;
}

void Writes::tellHooks(GraftActor actor, Cell cell, std::string_view field) {
    const GraftSlot newest = storage_->slots().newest();
    storage_->forEachWithHook(actor, Hook::onChanged,
                              [&](Cell hearer) { tell(actor, hearer, cell.type(), field); });
    invoker_->forEachRunnableSlot(actor, newest, [&](const Slots::Slot& slot, Cell hearer) {
        if (slot.owner == cell.type()) {
            tell(actor, hearer, cell.type(), field);
        }
    });
}

void Writes::tell(GraftActor actor, Cell hearer, TypeIndex written, std::string_view field) {
    if (hearer.state().awake && storage_->actors().isAlive(actor)) {
        const TypeEntry& type = entryOf(written);
        invoker_->call(Hook::onChanged, actor, hearer,
                       GraftChangeEvent{0, type.id, abiText(type.name), abiText(field)});
    }
}

}  // namespace graft::host
