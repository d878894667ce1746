#include "world/parking.hpp"

#include "storage/reclaim.hpp"

#include <map>

namespace graft::host {
namespace {

/// Whether the column holds components that count as absent.
bool holdsParkedComponents(const Table& table, const Column& column) {
    return table.role() == Role::component && table.columns().find(column.type()) == nullptr;
}

/// Calls `visit(type, ParkedFields&)` for everything that can have parked fields.
template <class Visitor>
void forEachFieldHolder(const Storage& storage, Visitor visit) {
    storage.forEachColumn([&](const Table& /*table*/, Column& column) {
        visit(column.type(), column.parkedFields());
    });
    for (const std::unique_ptr<Swarm>& swarm : storage.swarms()) {
        visit(swarm->type(), swarm->parkedFields());
    }
}

}  // namespace

std::vector<Parked> Parking::list() const {
    std::map<std::pair<std::string_view, std::string_view>, std::uint64_t> counts;
    const auto addUnless = [&](Role role, TypeIndex type, std::uint64_t count) {
        counts[{entryOf(type).name, {}}] += entryOf(type).is(role) ? 0 : count;
    };
    storage_->forEachColumn([&](const Table& table, const Column& column) {
        counts[{entryOf(column.type()).name, {}}] +=
            holdsParkedComponents(table, column) ? column.size() : 0;
    });
    for (const std::unique_ptr<Swarm>& swarm : storage_->swarms()) {
        addUnless(Role::swarm, swarm->type(), swarm->rows().size() + swarm->incoming().size());
    }
    for (StateKind* kind : get<StateKinds>()) {
        kind->forEachValue([&](ValueKey value, Role role) { addUnless(role, value.type, 1); });
    }
    forEachFieldHolder(*storage_, [&](TypeIndex type, const ParkedFields& fields) {
        fields.count([&](std::string_view field, std::size_t values) {
            counts[{entryOf(type).name, field}] += values;
        });
    });
    for (const std::string_view name : get<Prefabs>().listParked()) {
        ++counts[{name, {}}];
    }
    std::vector<Parked> found;
    for (const auto& [names, count] : counts) {
        if (count != 0) {
            found.push_back({std::string(names.first), std::string(names.second), count});
        }
    }
    return found;
}

bool Parking::reclaim(std::span<const Catalog::LateRename> renames, const EarlierTypes& earlier,
                      Findings& findings) {
    const Invoker::Scope scope(*invoker_);  // Destructors are plugin code too.
    bool gained = false;
    for (const Catalog::LateRename rename : renames) {
        Reclaimer reclaimer(*storage_, rename, findings);
        for (StateKind* kind : get<StateKinds>()) {
            kind->reclaim(reclaimer);
        }
        gained = reclaimer.finish() || gained;
    }
    return moveBetweenComponents(*storage_, get<Pools>(), get<Prefabs>(), earlier, findings) ||
           gained;
}

std::vector<Parked> Parking::purge(std::string_view type, std::string_view field) {
    const Invoker::Scope scope(*invoker_);  // Destructors are plugin code too.
    const auto isMeant = [&](std::string_view name) { return type.empty() || name == type; };
    std::vector<Parked> purged = list();
    storage_->versions().beginEra(++invoker_->environment().eras);  // No write here is noted.
    std::erase_if(purged, [&](const Parked& each) {
        return !isMeant(each.type) || (!field.empty() && each.field != field);
    });
    forEachFieldHolder(*storage_, [&](TypeIndex holder, ParkedFields& fields) {
        if (isMeant(entryOf(holder).name)) {
            fields.purge(field);
        }
    });
    for (const Parked& each : purged) {
        if (each.field.empty()) {
            get<Prefabs>().purgeParked(each.type);
        }
        if (each.field.empty() && storage_->catalog().findType(each.type)) {
            purgeType(*storage_->catalog().findType(each.type));
        }
    }
    // A message that has waited for a purged object now goes without it.
    for (StateKind* kind : get<StateKinds>()) {
        kind->noteNewTypes();
    }
    return purged;
}

void Parking::purgeComponents(TypeIndex type) {
    std::vector<Slots::Slot> ended;
    for (const auto& [key, slot] : storage_->slots().all()) {
        if (slot.owner == type && !storage_->find(slot.actor, type)) {
            ended.push_back(slot);
        }
    }
    for (const Slots::Slot& slot : ended) {
        storage_->eraseSlot(slot);
    }
    const SparsePool* attached = storage_->sparsePool(type);
    storage_->forEachColumn([&](Table& table, Column& column) {
        std::vector<Row> rows;
        if (column.type() == type && holdsParkedComponents(table, column)) {
            column.forEachRow([&](Row row) { rows.push_back(row); });
        }
        for (const Row row : rows) {
            if (attached != nullptr && std::addressof(table) == &attached->table()) {
                storage_->erase(table.actorAt(row), type);
            } else {
                column.erase(row);
            }
        }
    });
}

void Parking::purgeType(TypeIndex type) {
    purgeComponents(type);
    // Destructors may call the World, so the values end only after the walk, which must not fail.
    std::vector<ValueKey> taken;
    const auto& tables = storage_->valueStore().tables();
    taken.reserve(type < tables.size() && tables[type] ? tables[type]->soleColumn().size() : 0);
    for (StateKind* kind : get<StateKinds>()) {
        kind->forEachValue([&](ValueKey& value, Role role) {
            if (value.type == type && !entryOf(type).is(role)) {
                taken.push_back(std::exchange(value, {}));
            }
        });
    }
    for (const ValueKey value : taken) {
        storage_->valueStore().drop(value);
    }
    for (StateKind* kind : get<StateKinds>()) {
        kind->forgetType(type);
    }
}

}  // namespace graft::host
