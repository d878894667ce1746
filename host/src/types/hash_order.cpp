#include "types/hash_order.hpp"

#include "base/text.hpp"
#include "types/children.hpp"
#include "types/encode.hpp"
#include "types/numbers.hpp"
#include "types/packing.hpp"
#include "value/bytes.hpp"

#include <graft/detail/toolchain.hpp>

#include <cfloat>
#include <cmath>
#include <numeric>
#include <set>
#include <unordered_map>

namespace graft::host {
namespace {

constexpr std::string_view ordersMember = "(orders)";

/// The entries of one container, whatever their order.
struct SortedEntries {
    SortedEntries(const Type& type, const Value::List& entries) : positions(entries.size()) {
        std::iota(positions.begin(), positions.end(), 0);
        std::ranges::stable_sort(positions, std::less<>(),
                                 [&](std::size_t i) -> const Value& { return entries[i]; });
        std::string keys;
        for (const std::size_t i : positions) {
            putValue(keys, type.key ? entries[i].as<Value::List>()->front() : entries[i]);
        }
        // Within the integers that every reader of JSON keeps exactly.
        digest = graftId(abiText(keys)) >> 12U;
    }

    /// By rank: the position among `entries`.
    std::vector<std::size_t> positions;
    std::uint64_t digest = 0;
};

/// Tools that rewrite JSON turn 1.0 into 1, or 1 into 1.0. Negative for what is no number.
double amountIn(const Value& value) {
    return static_cast<double>(numberIn(value).value_or(-1));
}

std::optional<std::uint64_t> countIn(const Value& value) {
    const double number = amountIn(value);
    return number >= 0 && number <= 0x1p53 && number == std::floor(number)
               ? std::optional(static_cast<std::uint64_t>(number))
               : std::nullopt;
}

bool reachesHashed(const Type& part, std::set<const Type*>& seen) {
    const Type& type = resolved(part);
    if (type.plain || type.kind == Kind::codec || type.kind == Kind::boxed ||
        (type.isReferenced && !seen.insert(&type).second)) {
        return false;
    }
    return isHashed(type) ||
           anyPart(type, [&](const Type& inner) { return reachesHashed(inner, seen); });
}

}  // namespace

bool isHashed(const Type& type) {
    // A plugin that was built for ABI 1 gives no flags.
    constexpr std::uint64_t mapTag = detail::toolchainTag<std::unordered_map<int, int>>();
    return (type.flags & GRAFT_CONTAINER_UNORDERED) != 0 ||
           (type.kind == Kind::map && type.toolchain == mapTag);
}

bool holdsHashed(const Type& type) {
    std::set<const Type*> seen;
    return reachesHashed(type, seen);
}

Buckets bucketsOf(const Type& type, const void* container) {
    std::size_t count = 0;
    float mostLoad = 0;
    if (type.container.buckets != nullptr) {
        callOwner(type, accessorCall,
                  [&] { count = type.container.buckets(container, &mostLoad); });
    }
    return {count, mostLoad};
}

void addOrders(const Type& type, const Value::List& entries, Buckets buckets,
               std::span<Value::List> ordersByEntry, Value::List& orders) {
    const SortedEntries sorted(type, entries);
    Value::List ranks(entries.size());
    for (std::size_t rank = 0; rank < ranks.size(); ++rank) {
        ranks[sorted.positions[rank]] = rank;
    }
    orders.emplace_back(
        Value::List{sorted.digest, buckets.count, std::move(ranks), buckets.mostLoad});
    for (const std::size_t position : sorted.positions) {
        std::ranges::move(ordersByEntry[position], std::back_inserter(orders));
    }
}

void attachOrders(Value& parked, Value::List orders) {
    if (!orders.empty() && parked.as<Value::Object>() != nullptr) {
        parked.set(ordersMember, std::move(orders));
    }
}

const Value::List* findOrders(const Value& parked) {
    const auto* const members = parked.as<Value::Object>();
    return members != nullptr && !members->empty() && members->back().name == ordersMember
               ? members->back().value.as<Value::List>()
               : nullptr;
}

Value::List ordersOf(const Packing& packing, const void* value) {
    Result<Value> unpacked = Value();
    if (packing.hasOrders()) {
        PieceBytes counted = 0;
        const Piece none;
        PieceWriter flatWriter(none, counted);
        PieceWriter deepWriter(none, counted);
        if (packing.pack(value, 1, flatWriter, deepWriter)) {
            const Piece flat = flatWriter.finish();
            const Piece deep = deepWriter.finish();
            unpacked = packing.unpackNeutral(packing.split(flat.bytes(), deep.bytes(), 1).front());
        }
    }
    const Value::List* const orders = packing.type().kind == Kind::boxed
                                          ? findOrders(*static_cast<const Value*>(value))
                                      : unpacked ? findOrders(*unpacked)
                                                 : nullptr;
    return orders != nullptr ? *orders : Value::List();
}

void OrderRestorer::apply(const Type& type, void* value, const Value::List& orders) {
    if (type.kind == Kind::boxed) {
        attachOrders(*static_cast<Value*>(value), orders);
        return;
    }
    items_.clear();
    for (auto each = orders.rbegin(); each != orders.rend(); ++each) {
        const auto* const item = each->as<Value::List>();
        if (item != nullptr && item->size() == 4 && countIn(item->front())) {
            items_.emplace_back(*countIn(item->front()), item);
        } else {
            hasFailed_ = true;
        }
    }
    std::ranges::stable_sort(items_, {}, &decltype(items_)::value_type::first);
    if (!items_.empty()) {
        visit(type, value, 0);
    }
}

void OrderRestorer::visit(const Type& part, const void* value, unsigned level) {
    const Type& type = resolved(part);
    if (type.plain || shapeOf(type) == Shape::leaf || type.kind == Kind::codec ||
        level > 2 * Type::mostValueLevels) {
        return;
    }
    if (isHashed(type)) {
        for (const void* element : arrange(type, value)) {
            visit(*type.element, element, level + 1);
        }
        return;
    }
    Children children(type, value);
    for (std::size_t row = 0; row < children.rows(); ++row) {
        for (std::size_t slot = type.key ? 1 : children.firstSlot(); slot < children.endSlot();
             ++slot) {
            if (const void* const child = children.at(row, slot)) {
                visit(*partAt(type, slot), child, level + 1);
            }
        }
    }
}

std::vector<const void*> OrderRestorer::arrange(const Type& type, const void* container) {
    Children children(type, container);
    Value::List entries;
    for (std::size_t row = 0; row < children.rows(); ++row) {
        Value::List parts;
        for (std::size_t slot = 0; slot < children.endSlot(); ++slot) {
            const void* const child = children.at(row, slot);
            Result<Value> part = child != nullptr ? encode(*partAt(type, slot), child) : Error();
            if (!part) {
                hasFailed_ = true;
                return {};
            }
            parts.push_back(std::move(*part));
        }
        entries.push_back(type.key ? Value(std::move(parts)) : std::move(parts.front()));
    }
    const SortedEntries sorted(type, entries);
    std::vector<const void*> keys;
    std::vector<const void*> values;
    for (const std::size_t row : sorted.positions) {
        keys.push_back(children.at(row, keySlot));
        values.push_back(type.key ? children.at(row, 1) : nullptr);
    }
    if (const Value::List* const item = takeItem(sorted.digest)) {
        hasFailed_ = !applyItem(type, container, keys, *item) || hasFailed_;
    }
    std::erase(values, nullptr);
    return values;
}

const Value::List* OrderRestorer::takeItem(std::uint64_t digest) {
    // Of the items with one digest, those that are taken lie at the end.
    const auto end = std::ranges::partition_point(items_, [&](const auto& item) {
        return item.first < digest || (item.first == digest && item.second != nullptr);
    });
    return end != items_.begin() && std::prev(end)->first == digest
               ? std::exchange(std::prev(end)->second, nullptr)
               : nullptr;
}

bool OrderRestorer::applyItem(const Type& type, const void* container,
                              std::span<const void* const> sortedKeys, const Value::List& item) {
    constexpr std::uint64_t usualBuckets = 16;
    const Buckets wanted{countIn(item[1]).value_or(0), amountIn(item[3])};
    const auto* const ranks = item[2].as<Value::List>();
    if (!(wanted.mostLoad > 0 && wanted.mostLoad <= FLT_MAX) || ranks == nullptr ||
        ranks->size() != sortedKeys.size()) {
        return false;
    }
    if (type.container.arrange == nullptr) {
        return sortedKeys.size() < 2 && bucketsOf(type, container) == wanted;
    }
    // With too few buckets, it would grow to as many as the load factor asks for.
    const double needed = std::max(static_cast<double>(wanted.count),
                                   static_cast<double>(sortedKeys.size()) / wanted.mostLoad);
    const double spare =
        std::max(0.0, needed - static_cast<double>(usualBuckets * (sortedKeys.size() + 1)));
    if (spare > spareBuckets_) {
        return false;
    }
    spareBuckets_ -= spare;
    std::vector<const void*> unused(sortedKeys.begin(), sortedKeys.end());
    std::vector<const void*> keys;
    for (const Value& each : *ranks) {
        const std::uint64_t rank = countIn(each).value_or(unused.size());
        if (rank >= unused.size() || unused[rank] == nullptr) {
            return false;
        }
        keys.push_back(std::exchange(unused[rank], nullptr));
    }
    return callOwner(type, accessorCall, [&] {
        return type.container.arrange(const_cast<void*>(container), wanted.count,
                                      static_cast<float>(wanted.mostLoad), keys.data());
    });
}

}  // namespace graft::host
