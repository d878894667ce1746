#include "storage/stored_addresses.hpp"

#include "storage/tables_with.hpp"
#include "types/children.hpp"

#include <algorithm>
#include <cstring>

namespace graft::host {
namespace {

/// The parts of a type that lead to a 64-bit integer.
struct WideRoute {
    const Type* type;
    std::string field;
    /// In the type around it.
    std::size_t slot = 0;
    std::vector<WideRoute> parts{};
};

std::optional<WideRoute> routeThrough(const Type& type, const std::string& field,
                                      std::size_t slot) {
    if (isEnum(type) || type.kind == Kind::boxed) {
        return std::nullopt;
    }
    WideRoute route{&type, field, slot};
    for (std::size_t i = 0; i < partCount(type); ++i) {
        const std::string name = isStruct(type) ? field + "." + type.fields[i].name : field;
        if (std::optional<WideRoute> further = routeThrough(*partAt(type, i), name, i)) {
            // A map's values are searched before its keys.
            route.parts.insert(type.key ? route.parts.begin() : route.parts.end(),
                               std::move(*further));
        }
    }
    const bool isWide = isInteger(type) && !type.period && type.size == sizeof(std::uintptr_t);
    return isWide || !route.parts.empty() ? std::optional(std::move(route)) : std::nullopt;
}

class AddressSearch {
public:
    explicit AddressSearch(std::span<const AddressRange> ranges) : ranges_(ranges) {}

    std::vector<StoredAddress> take() { return std::move(found_); }

    void visit(const WideRoute& route, const void* value, GraftActor actor) {
        const Type& type = *route.type;
        if (value != nullptr && isInteger(type)) {
            check(route, value, actor);
        } else if (value != nullptr && (!hasAccessors(type) || takeBudget(1) != 0)) {
            visitChildren(route, value, actor);
        }
    }

private:
    std::size_t takeBudget(std::size_t wanted) {
        const std::size_t granted = std::min(wanted, elementsLeft_);
        elementsLeft_ -= granted;
        return granted;
    }

    void check(const WideRoute& route, const void* value, GraftActor actor) {
        std::uintptr_t number = 0;
        std::memcpy(&number, value, sizeof(number));
        if (std::ranges::any_of(ranges_, [&](AddressRange range) { return range.holds(number); })) {
            const auto known = std::ranges::find(found_, route.field, &StoredAddress::field);
            ++(known != found_.end()
                   ? *known
                   : found_.emplace_back(StoredAddress{route.field, actor, number}))
                  .count;
        }
    }

    void visitChildren(const WideRoute& route, const void* value, GraftActor actor) {
        const Type& type = *route.type;
        Children children(type, value);
        // A map lists all its entries at once, so it is read whole or not at all.
        if (type.key && takeBudget(children.rows()) != children.rows()) {
            return;
        }
        const bool countsRows =
            hasAccessors(type) && (isSequence(type) || shapeOf(type) == Shape::optional);
        for (const WideRoute& part : route.parts) {
            const std::size_t rows = children.uses(part.slot) ? children.rows() : 0;
            for (std::size_t row = 0; row < rows && (!countsRows || takeBudget(1) != 0); ++row) {
                visit(part, children.at(row, part.slot), actor);
            }
        }
    }

    std::span<const AddressRange> ranges_;
    std::size_t elementsLeft_ = 100'000;
    std::vector<StoredAddress> found_;
};

}  // namespace

std::vector<StoredAddress> findStoredAddresses(const Storage& storage, const IndexSet& types,
                                               std::span<const AddressRange> ranges) {
    AddressSearch search(ranges);
    const auto routeOf = [&](TypeIndex index, const Type& type) {
        return types.has(index) ? routeThrough(type, type.name, 0) : std::nullopt;
    };
    const auto searchColumn = [&](const Table& table, Column& column) {
        if (const auto route = routeOf(column.type(), column.prototype().type())) {
            column.forEachRow([&](Row row) {
                // A row that waits in a pool gets its defaults again.
                if (!column.state(row).idle) {
                    search.visit(*route, column.value(row), table.actorAt(row));
                }
            });
        }
    };
    forEachTableWith(storage, types, [&](const Table& table) {
        for (const std::unique_ptr<Column>& column : table.columns().all()) {
            searchColumn(table, *column);
        }
    });
    for (const std::unique_ptr<Swarm>& swarm : storage.swarms()) {
        const DenseRows& rows = swarm->rows();
        const auto route = routeOf(swarm->type(), rows.prototype().type());
        for (Row row = 0; route && row < rows.size(); ++row) {
            search.visit(*route, rows.value(row), 0);
        }
    }
    return search.take();
}

}  // namespace graft::host
