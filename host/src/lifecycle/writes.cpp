#include "lifecycle/writes.hpp"

#include "types/footprint.hpp"

#include <array>

namespace graft::host {
namespace {

/// The value before a write is kept on the stack if it is no more than this many bytes.
constexpr std::size_t mostOnStack = 128;
constexpr std::size_t stackAlignment = 16;

}  // namespace

[[gnu::flatten]] GraftStatus Writes::toComponent(GraftActor actor, Cell cell, const void* value,
                                                 std::string_view field) {
    if (cell.column().hasHook(Hook::validate) || get<Observers>().isDelivering()) {
        if (const GraftStatus status = prepare(actor, cell, value); status != GRAFT_OK) {
            return status;
        }
    }
    const bool observed =
        cell.state().announced && get<Observers>().any(GRAFT_OBSERVE_CHANGED, cell.type());
    const std::size_t size = cell.column().sizeIfBytes();
    if (size == 0 || size > mostOnStack || cell.schema().alignment > stackAlignment) {
        return writeWithOwnCode(actor, cell, value, field, observed);
    }
    alignas(stackAlignment) std::array<std::byte, mostOnStack> previous;
    void* const stored = cell.value();
    copyBytes(previous.data(), stored, size);
    if (stored != value) {
        copyBytes(stored, value, size);
    }
    notifyAll(actor, cell, observed ? previous.data() : nullptr, field);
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
                                                       const void* value, std::string_view field,
                                                       bool observed) {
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
        freeShrinking(cell.schema(), cell.value(), value);
    }
    return assignValue(cell.schema(), cell.value(), value);
}

inline void Writes::notifyAll(GraftActor actor, Cell cell, const void* previous,
                              std::string_view field) {
    const bool hooked = hasAnyOf<Hook::onChanged>(storage_->hooksOf(actor));
    if (previous == nullptr) {
        return hooked ? notifyHooks(actor, cell, field) : void();
    }
    Observers::Delivery changed(
        get<Observers>(), GRAFT_OBSERVE_CHANGED, cell.type(),
        {sizeof(GraftObserverEvent), actor, cell.value(), previous, 0, GRAFT_OK, {}});
    if (hooked) {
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
