#pragma once

#include "checkpoint/world_copy.hpp"
#include "types/hash_order.hpp"
#include "types/instance.hpp"

namespace graft::host {

class ParkedFields;

/// Makes values out of packed ones, and keeps what went wrong once a World has begun to change.
class ValueRestorer {
public:
    /// `type` is that of the packing, or its parked form.
    static Result<Instance> make(const Packing& packing, Packing::Packed packed,
                                 const TypePtr& type);

    /// Gives a value that is in its final place the orders that the packed value had.
    void restoreOrders(const Packing& packing, Packing::Packed packed, const Type& type,
                       void* value) noexcept;
    void restoreParked(ParkedFields& fields, const ParkedCopy& present,
                       const ParkedCopy& wanted) noexcept;

    /// The World is sound after such a failure, but some value is not as it was.
    void noteFailure() { hasFailed_ = true; }
    bool hasFailed() const { return hasFailed_; }
    bool hasLostOrder() const { return orders_.hasFailed(); }

private:
    OrderRestorer orders_;
    bool hasFailed_ = false;
};

}  // namespace graft::host
