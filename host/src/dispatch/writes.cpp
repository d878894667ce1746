#include "dispatch/writes.hpp"

#include <array>

namespace graft::host {
namespace {

/// The value before a write is kept on the stack if it is no more than this many bytes.
constexpr std::size_t mostOnStack = 128;
constexpr std::size_t stackAlignment = 16;

}  // namespace

[[gnu::flatten]] GraftStatus Writes::toComponent(GraftActor actor, Cell cell, const void* value,
                                                 std::string_view field) {
    if (cell.column().hasHook(Hook::validate) || observers_->isDelivering()) {
        if (const GraftStatus status = prepare(actor, cell, value); status != GRAFT_OK) {
            return status;
        }
    }
    const bool observed =
        cell.state().announced && observers_->any(GRAFT_OBSERVE_CHANGED, cell.type());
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
    tellAll(actor, cell, observed ? previous.data() : nullptr, field);
    return GRAFT_OK;
}

[[gnu::noinline]] GraftStatus Writes::prepare(GraftActor actor, Cell cell, const void* value) {
    if (const Status valid = invoker_->validate(actor, cell.type(), value); !valid) {
        return errors_->fail(within(valid.error(), storage_->label(actor), ": "));
    }
    observers_->finishDeliveries(cell.value());
    return checkAlive(actor);
}

[[gnu::noinline]] GraftStatus Writes::writeWithOwnCode(GraftActor actor, Cell cell,
                                                       const void* value, std::string_view field,
                                                       bool observed) {
    Stash& stash = storage_->stash();
    const std::optional<Stashed> previous =
        observed ? stash.put(storage_->catalog(), cell.type(), cell.value()) : std::nullopt;
    const bool written =
        previous.has_value() == observed && assignValue(cell.schema(), cell.value(), value);
    if (written) {
        tellAll(actor, cell, previous ? stash[*previous].value() : nullptr, field);
    }
    if (previous) {
        stash.drop(*previous);
    }
    return written ? GRAFT_OK : valueFailed(cell.type());
}

inline void Writes::tellAll(GraftActor actor, Cell cell, const void* previous,
                            std::string_view field) {
    const bool hooked = hasAnyOf<Hook::onChanged>(storage_->hooksOf(actor));
    if (previous == nullptr) {
        return hooked ? tellHooks(actor, cell, field) : void();
    }
    Observers::Delivery changed(
        *observers_, GRAFT_OBSERVE_CHANGED, cell.type(),
        {sizeof(GraftObserverEvent), actor, cell.value(), previous, 0, GRAFT_OK, {}});
    if (hooked) {
        tellHooks(actor, cell, field);
    }
    changed.finish();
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

[[gnu::noinline]] void Writes::tellHooks(GraftActor actor, Cell cell, std::string_view field) {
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
