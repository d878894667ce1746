#include "storage/transients.hpp"

#include "types/hash_order.hpp"
#include "types/packing.hpp"

#include <set>

namespace graft::host {
namespace {

/// `Type::holdsTransient` is also set for a polymorphic pointer, whatever its subclasses hold.
bool reachesTransient(const Type& part, std::set<const Type*>& seen) {
    const Type& type = resolved(part);
    return type.kind == Kind::transient ||
           (type.holdsTransient && (!type.isReferenced || seen.insert(&type).second) &&
            anyPart(type, [&](const Type& inner) { return reachesTransient(inner, seen); }));
}

/// Calls `visit(rows, forEachRow)` for each column and swarm with such values.
template <class Visitor>
void forEachHolder(const Storage& storage, PluginRank owner, Visitor visit) {
    const auto holds = [&](TypeIndex type, const Prototype& prototype) {
        std::set<const Type*> seen;
        return storage.catalog().type(type).owner == owner &&
               reachesTransient(prototype.type(), seen);
    };
    storage.forEachTable([&](const Table& table) {
        for (const std::unique_ptr<Column>& column : table.columns().all()) {
            if (holds(column->type(), column->prototype())) {
                visit(*column, [&](auto each) { column->forEachRow(each); });
            }
        }
    });
    for (const std::unique_ptr<Swarm>& swarm : storage.swarms()) {
        if (holds(swarm->type(), swarm->rows().prototype())) {
            visit(swarm->rows(), [&](auto each) {
                for (Row row = 0; row < swarm->rows().size(); ++row) {
                    each(row);
                }
            });
        }
    }
}

// A copy has new Transients, and a move takes them along.
bool renewValue(const TypePtr& type, void* value) {
    const Result<Instance> copy = Instance::make(type, value);
    if (!copy) {
        return false;
    }
    destroyValue(*type, value);
    return moveValue(*type, value, copy->data()) ||
           (constructValue(*type, value) && assignValue(*type, value, copy->data()));
}

}  // namespace

bool hasTransients(const Storage& storage, PluginRank owner) {
    bool found = false;
    forEachHolder(storage, owner, [&](const auto& /*rows*/, auto /*forEachRow*/) { found = true; });
    return found;
}

Status renewTransients(const Storage& storage, PluginRank owner) {
    Status status;
    OrderRestorer orders;
    forEachHolder(storage, owner, [&](const auto& rows, auto forEachRow) {
        const TypePtr& type = rows.prototype().sharedType();
        const Packing packing(type);
        forEachRow([&](Row row) {
            const Value::List before = ordersOf(packing, rows.value(row));
            status = renewValue(type, rows.value(row)) ? status : valueOperationFailed(*type);
            orders.apply(*type, rows.value(row), before);
        });
    });
    return status;
}

}  // namespace graft::host
