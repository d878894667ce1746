#include "lifecycle/writes.hpp"

#include "types/footprint.hpp"

namespace graft::host {

[[gnu::noinline]] GraftStatus Writes::writeWithHooks(GraftActor actor, Cell cell, const void* value,
                                                     const std::string_view& field) {
    if (const GraftStatus status = checkAlive(actor); status != GRAFT_OK) {
        return status;
    }
    if (cell.column().hasHook(Hook::validate) || get<Observers>().isDelivering()) {
        if (const GraftStatus status = prepare(actor, cell, value); status != GRAFT_OK) {
            return status;
        }
    }
    const std::size_t size = cell.column().sizeIfBytes();
    if (size == 0 || size > Column::mostInPlainWrite ||
        cell.schema().alignment > Column::alignmentInPlainWrite) {
        return writeWithOwnCode(actor, cell, value, field);
    }
    writeBytes(cell, value, size, [&](const void* /*stored*/, const void* previous) {
        notifyAll(actor, cell, previous, field);
    });
    return GRAFT_OK;
}

[[gnu::noinline]] GraftStatus Writes::prepare(GraftActor actor, Cell cell, const void* value) {
    if (const Status valid = invoker_->validate(actor, cell.type(), value); !valid) {
        return errors_->fail(within(valid.error(), storage_->label(actor), ": "));
    }
    get<Observers>().finishDeliveries(cell.value());
    return checkAlive(actor);
}

[[gnu::noinline]] GraftStatus Writes::writeWithOwnCode(GraftActor actor, Cell cell,
                                                       const void* value, std::string_view field) {
    const bool observed = firstObserverOf(cell) != nullptr;
    ValueStore& valueStore = storage_->valueStore();
    const std::optional<ValueKey> previous =
        observed ? valueStore.put(storage_->catalog(), cell.type(), cell.value()) : std::nullopt;
    bool written = false;
    storeOrDrop(previous, [&] {
        written = previous.has_value() == observed && assign(cell, value);
        if (written) {
            notifyAll(actor, cell, previous ? valueStore[*previous].value() : nullptr, field);
        }
    });
    if (previous) {
        valueStore.drop(*previous);
    }
    return written ? GRAFT_OK : valueFailed(cell.type());
}

bool Writes::assign(Cell cell, const void* value) const {
    if (value == byName_) [[unlikely]] {
        freeShrinking(cell.schema(), cell.write(), value);
    }
    return assignValue(cell.schema(), cell.write(), value);
}

void Writes::notifyAll(GraftActor actor, Cell cell, const void* previous, std::string_view field) {
    const GraftObserverEvent event = eventOf(actor, cell.value(), previous);
    Observers::Delivery changed(get<Observers>(),
                                previous != nullptr ? firstObserverOf(cell) : nullptr, event);
    if (hasAnyOf<Hook::onChanged>(storage_->hooksOf(actor))) {
        notifyHooks(actor, cell, field);
    }
    changed.finish();
}

GraftStatus Writes::toScript(GraftActor actor, Cell cell, const void* value) {
    if (const Status valid = invoker_->validate(actor, cell.type(), value); !valid) {
        return errors_->fail(within(valid.error(), storage_->label(actor), ": "));
    }
    if (!assign(cell, value)) {
        return valueFailed(cell.type());
    }
    callOnChanged(actor, cell, cell.type(), {});
    return GRAFT_OK;
}

[[gnu::noinline]] void Writes::notifyHooks(GraftActor actor, Cell cell, std::string_view field) {
    const GraftSlot newest = storage_->slots().newest();
    storage_->forEachWithHook(actor, Hook::onChanged, [&](Cell receiver) {
        callOnChanged(actor, receiver, cell.type(), field);
    });
    invoker_->forEachRunnableSlot(actor, newest, [&](const Slots::Slot& slot, Cell receiver) {
        if (slot.owner == cell.type()) {
            callOnChanged(actor, receiver, cell.type(), field);
        }
    });
}

void Writes::callOnChanged(GraftActor actor, Cell receiver, TypeIndex written,
                           std::string_view field) {
    if (receiver.state().awake && storage_->actors().isAlive(actor)) {
        const TypeEntry& type = entryOf(written);
        invoker_->call(Hook::onChanged, actor, receiver,
                       GraftChangeEvent{0, type.id, abiText(type.name), abiText(field)});
    }
}

}  // namespace graft::host
