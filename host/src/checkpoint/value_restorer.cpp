#include "checkpoint/value_restorer.hpp"

#include "storage/parked_fields.hpp"

namespace graft::host {

Result<Instance> ValueRestorer::make(const Packing& packing, Packing::Packed packed,
                                     const TypePtr& type) {
    Result<Instance> made = Instance::make(type);
    if (!made || type->kind != Kind::boxed) {
        const Status status = made ? packing.unpack(packed, made->data()) : Status();
        return status ? std::move(made) : status.error();
    }
    Result<Value> neutral = packing.unpackNeutral(packed);
    if (!neutral) {
        return neutral.error();
    }
    *static_cast<Value*>(made->data()) = std::move(*neutral);
    return made;
}

void ValueRestorer::restoreOrders(const Packing& packing, Packing::Packed packed, const Type& type,
                                  void* value) noexcept {
    if (!packing.hasOrders() || type.kind == Kind::boxed) {
        return;
    }
    try {
        const Result<Value> neutral = packing.unpackNeutral(packed);
        if (const Value::List* const orders = neutral ? findOrders(*neutral) : nullptr) {
            orders_.apply(type, value, *orders);
        }
        hasFailed_ = hasFailed_ || !neutral;
    } catch (const std::bad_alloc&) {
        noteFailure();
    }
}

void ValueRestorer::restoreParked(ParkedFields& fields, const ParkedCopy& present,
                                  const ParkedCopy& wanted) noexcept {
    for (const auto& [row, values] : present.rows()) {
        fields.erase(row);
    }
    try {
        for (const auto& [row, values] : wanted.rows()) {
            fields.add(row, values);
        }
    } catch (const std::bad_alloc&) {
        noteFailure();
    }
}

}  // namespace graft::host
