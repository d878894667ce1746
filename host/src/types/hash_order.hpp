// The order of an unordered container is state, since a game may go by it. Neutral values are
// sorted, so a value's *orders* travel beside it: a list with one item for each such container.
// docs/save-formats.md has the form of an item.
#pragma once

#include "types/type.hpp"

#include <optional>
#include <span>
#include <vector>

namespace graft::host {

class Packing;

/// Whether it is an unordered container, and whether a value of it may hold one.
bool isHashed(const Type& type);
bool holdsHashed(const Type& type);

/// What decides when a container grows. It has no padding.
struct Buckets {
    std::uint64_t count = 0;
    /// Zero if the container does not tell.
    double mostLoad = 0;

    bool operator==(const Buckets&) const = default;
};
Buckets bucketsOf(const Type& type, const void* container);

/// Appends the item of one container to `orders`, and then the items within its elements. `entries`
/// are the neutral elements or pairs, in the container's own order.
void addOrders(const Type& type, const Value::List& entries, Buckets buckets,
               std::span<Value::List> ordersByEntry, Value::List& orders);

/// The parked form of a value keeps its orders in a last member, which `encode` leaves out.
void attachOrders(Value& parked, Value::List orders);
/// Null if it has none.
const Value::List* findOrders(const Value& parked);

/// The orders of a value, parked or not. Empty if its plugin fails.
Value::List ordersOf(const Packing& packing, const void* value);

/// Gives values the orders that other values had, also those of another build.
class OrderRestorer {
public:
    /// `type` may be a parked form. A container whose keys no item has is left as it is.
    void apply(const Type& type, void* value, const Value::List& orders);
    /// Whether some container could not be given its order.
    bool hasFailed() const { return hasFailed_; }

private:
    void visit(const Type& part, const void* value, unsigned level);
    /// Gives its elements, or the values of a map, in sorted order.
    std::vector<const void*> arrange(const Type& type, const void* container);
    const Value::List* takeItem(std::uint64_t digest);
    bool applyItem(const Type& type, const void* container, std::span<const void* const> sortedKeys,
                   const Value::List& item);

    /// By digest, and then from the last to the first.
    std::vector<std::pair<std::uint64_t, const Value::List*>> items_;
    /// A few bytes of a save must not be able to ask for gigabytes.
    double spareBuckets_ = 1U << 25U;
    bool hasFailed_ = false;
};

}  // namespace graft::host
