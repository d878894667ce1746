#include "dispatch/parking.hpp"

#include "world/reclaim.hpp"

namespace graft::host {
namespace {

/// Calls `visit(Table&, Column&)` for the columns of components that count as absent.
template <class Visitor>
void forEachParkedColumn(const Storage& storage, Visitor visit) {
    storage.forEachTable([&](Table& table) {
        for (const std::unique_ptr<Column>& column : table.columns().all()) {
            if (table.role() == Role::component &&
                table.columns().find(column->type()) == nullptr) {
                visit(table, *column);
            }
        }
    });
}

}  // namespace

template <class Visitor>
void Parking::forEachHolder(Visitor visit) const {
    storage_->forEachTable([&](const Table& table) {
        for (const std::unique_ptr<Column>& column : table.columns().all()) {
            visit(column->type(), column->parkedFields());
        }
    });
    for (const std::unique_ptr<Swarm>& swarm : storage_->swarms()) {
        visit(swarm->type(), swarm->parkedFields());
    }
}

std::vector<Parked> Parking::list() const {
    Counts counts;
    countValues(counts);
    countFields(counts);
    for (const std::string_view name : prefabs_->listParked()) {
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

void Parking::countValues(Counts& counts) const {
    const auto addUnless = [&](Role role, TypeIndex type, std::uint64_t count) {
        counts[{entryOf(type).name, {}}] += entryOf(type).is(role) ? 0 : count;
    };
    forEachParkedColumn(*storage_, [&](const Table& /*table*/, const Column& column) {
        counts[{entryOf(column.type()).name, {}}] += column.size();
    });
    for (const auto& [key, slot] : storage_->slots().all()) {
        addUnless(Role::script, slot.data.type, 1);
    }
    for (std::size_t index = 0; index < storage_->catalog().types().size(); ++index) {
        const auto type = static_cast<TypeIndex>(index);
        addUnless(Role::resource, type, storage_->resource(type) ? 1 : 0);
    }
    for (const std::unique_ptr<Swarm>& swarm : storage_->swarms()) {
        addUnless(Role::swarm, swarm->type(), swarm->rows().size() + swarm->incoming().size());
    }
    messages_->forEachPayload([&](Stashed payload) { addUnless(Role::message, payload.type, 1); });
    for (const auto& [key, timer] : timers_->all()) {
        addUnless(Role::message, timer.payload.type, 1);
    }
    for (const auto& [name, pool] : pools_->all()) {
        for (const Stashed value : pool.values) {
            addUnless(Role::component, value.type, 1);
        }
    }
    for (const auto& [name, prefab] : prefabs_->all()) {
        for (const Prefabs::Part& part : prefab.parts) {
            addUnless(Role::component, part.value.type, 1);
        }
    }
}

void Parking::countFields(Counts& counts) const {
    forEachHolder([&](TypeIndex type, const ParkedFields& fields) {
        for (const auto& [row, values] : fields.byRow()) {
            for (const ParkedValue& value : values) {
                counts[{entryOf(type).name, value.origin->name}] += valuesIn(value).size();
            }
        }
    });
}

bool Parking::reclaim(std::span<const Catalog::LateRename> renames, const EarlierTypes& earlier,
                      Findings& findings) {
    const Invoker::Scope scope(*invoker_);  // Destructors are plugin code too.
    bool gained = false;
    for (const Catalog::LateRename rename : renames) {
        Reclaimer reclaimer(*storage_, rename, findings);
        reclaimer.reclaimStored(*pools_, *prefabs_);
        if (entryOf(rename.to).message) {
            const auto restash = [&](Stashed& payload) { payload = reclaimer.restash(payload); };
            messages_->forEachPayload(restash);
            timers_->forEachPayload(restash);
            std::vector<GraftActor> subscribers;
            audience_->list(rename.from, subscribers);
            for (const GraftActor actor : subscribers) {
                audience_->remove(actor, rename.from);
                audience_->add(actor, rename.to);
            }
        }
        gained = reclaimer.finish() || gained;
    }
    return moveBetweenComponents(*storage_, *pools_, *prefabs_, earlier, findings) || gained;
}

std::vector<Parked> Parking::purge(std::string_view type, std::string_view field) {
    const Invoker::Scope scope(*invoker_);  // Destructors are plugin code too.
    const auto isMeant = [&](std::string_view name) { return type.empty() || name == type; };
    std::vector<Parked> purged = list();
    std::erase_if(purged, [&](const Parked& each) {
        return !isMeant(each.type) || (!field.empty() && each.field != field);
    });
    forEachHolder([&](TypeIndex holder, ParkedFields& fields) {
        if (isMeant(entryOf(holder).name)) {
            fields.purge(field);
        }
    });
    for (const Parked& each : purged) {
        if (each.field.empty()) {
            prefabs_->purgeParked(each.type);
        }
        if (each.field.empty() && storage_->catalog().findType(each.type)) {
            purgeComponents(*storage_->catalog().findType(each.type));
            purgeOthers(*storage_->catalog().findType(each.type));
        }
    }
    return purged;
}

void Parking::purgeComponents(TypeIndex type) {
    std::vector<Slots::Slot> ended;
    for (const auto& [key, slot] : storage_->slots().all()) {
        if ((slot.data.type == type && !entryOf(type).is(Role::script)) ||
            (slot.owner == type && !storage_->find(slot.actor, type))) {
            ended.push_back(slot);
        }
    }
    for (const Slots::Slot& slot : ended) {
        storage_->eraseSlot(slot);
    }
    const SparsePool* attached = storage_->sparsePool(type);
    forEachParkedColumn(*storage_, [&](Table& table, Column& column) {
        std::vector<Row> rows;
        if (column.type() == type) {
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

void Parking::purgeOthers(TypeIndex type) {
    const TypeEntry& entry = entryOf(type);
    if (!entry.resource && storage_->resource(type)) {
        storage_->eraseResource(type);
    }
    if (Swarm* swarm = storage_->findSwarm(type); swarm != nullptr && !entry.is(Role::swarm)) {
        swarm->clear();
    }
    if (!entry.is(Role::component)) {
        pools_->forgetValuesOf(type);
        prefabs_->forgetValuesOf(type);
    }
    if (entry.message) {
        return;
    }
    messages_->dropAllOf(type);
    for (auto each = timers_->all().begin(); each != timers_->all().end();) {
        const auto [key, timer] = *each++;
        if (timer.payload.type == type) {
            timers_->cancel(key.first, key.second);
        }
    }
    std::vector<GraftActor> subscribers;
    audience_->list(type, subscribers);
    for (const GraftActor actor : subscribers) {
        audience_->remove(actor, type);
    }
}

}  // namespace graft::host
