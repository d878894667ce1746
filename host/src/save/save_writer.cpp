#include "save/save_writer.hpp"

#include "save/stored_forms.hpp"
#include "save/stored_types.hpp"
#include "types/encode.hpp"
#include "types/hash_order.hpp"

#include <algorithm>

namespace graft::host {
namespace {

template <class Item>
std::size_t positionIn(std::vector<Item>& items, Item item) {
    const auto position = static_cast<std::size_t>(std::ranges::find(items, item) - items.begin());
    if (position == items.size()) {
        items.push_back(item);
    }
    return position;
}

}  // namespace

SaveWriter::SaveWriter(const Storage& storage, Purpose purpose)
    : StateWriter(storage, purpose),
      catalog_(&storage.catalog()),
      archetypes_(storage.archetypesInUse()) {
    for (const std::unique_ptr<Swarm>& swarm : storage.swarms()) {
        types_[swarm->type()] = &swarm->rows().prototype().type();
    }
}

std::string SaveWriter::nameOf(TypeIndex type) {
    types_.try_emplace(type);
    return catalog_->type(type).name;
}

Value SaveWriter::referenceTo(ArchetypeIndex archetype) {
    return isHashing() ? Value(catalog_->archetype(archetype).name) : positionOf(archetype);
}

std::size_t SaveWriter::positionOf(ArchetypeIndex archetype) {
    return positionIn(archetypes_, archetype);
}

Value SaveWriter::valueOf(const Type& type, const void* address) {
    // A hash has no way to fail, so it goes on with the other values.
    Result<Value> value = status_ || isHashing() ? encode(type, address) : Value();
    if (!value) {
        status_ = within(value.error(), type.name, ": ");
    }
    return value ? std::move(*value) : Value();
}

Value SaveWriter::detailsOf(Cell cell, const ComponentState& usual) {
    Value details = Value::Object{};
    if (const std::uint8_t bits = storedFormOf(cell.column().fullState(cell.row()));
        bits != storedFormOf(usual)) {
        Value::List names;
        for (std::size_t bit = 0; bit < stateNames.size(); ++bit) {
            if ((bits & 1U << bit) != 0) {
                names.push_back(choiceOf(stateNames, bit));
            }
        }
        details.set("state", std::move(names));
    }
    if (const Pacing* pacing = cell.column().page(tileOf(cell.row())).pacing.get()) {
        setIfAny(details, "owed", pacing->missedTime(placeOf(cell.row())));
    }
    if (const ParkedFields& parked = cell.column().parkedFields();
        !parked.empty() && !isComparing()) {
        setIfAny(details, "parkedFields", parkedOf(parked.copyOf(cell.row())));
    }
    if (cell.column().has(cell.row())) {
        setIfAny(details, "orders", ordersIn(cell.column().prototype().sharedType(), cell.value()));
    }
    return details;
}

bool SaveWriter::mayHaveOrders(const TypePtr& type) {
    return isSaving() && !type->plain &&
           (packings_.try_emplace(type.get(), type).first->second.hasOrders() ||
            type->kind == Kind::boxed);
}

Value SaveWriter::ordersIn(const TypePtr& type, const void* address) {
    return mayHaveOrders(type) ? ordersOf(packings_.at(type.get()), address) : Value::List();
}

Value SaveWriter::parkedOf(const ParkedValues& values) {
    Value::List all;
    for (const auto& [origin, value] : values) {
        all.emplace_back(Value::Object{
            {"origin", isHashing() ? Value(origin->name) : positionIn(origins_, origin.get())},
            {"value", value}});
    }
    if (isHashing()) {
        std::sort(all.begin(), all.end());  // Their order follows that of the fields.
    }
    return all;
}

Value SaveWriter::entryOf(ValueKey key) {
    const Cell cell = storage().valueStore()[key];
    types_[key.type] = &cell.schema();
    Value entry = detailsOf(cell, {});
    Value::Object& members = *entry.as<Value::Object>();
    members.insert(members.begin(),
                   {{"type", nameOf(key.type)}, {"value", valueOf(cell.schema(), cell.value())}});
    return entry;
}

std::vector<RowMask> SaveWriter::rowsLeftOut(const Table& table) const {
    std::vector<RowMask> byTile;
    for (const auto& [archetype, rows] : leftOut_) {
        if (!rows.empty() && &storage().table(archetype) == &table) {
            byTile.resize(table.tileCount());
            for (const Row row : rows) {
                byTile[tileOf(row)].set(placeOf(row));
            }
        }
    }
    return byTile;
}

Value::Object SaveWriter::writeAllKeys(const StateKinds& kinds) {
    for (const StateKind* kind : kinds) {
        kind->save(*this);
    }
    if (isSaving()) {
        writeManifest();
    }
    return takeKeys();
}

Value::Object SaveWriter::writeState(const StateKinds& kinds) {
    Value::Object members = writeAllKeys(kinds);
    std::erase_if(members, [](const Value::Member& member) { return member.value.isNull(); });
    return members;
}

void SaveWriter::writeManifest() {
    putAlways("archetypes", list(archetypes_, [&](auto each) { return describeArchetype(each); }));
    putAlways("attachedTables", list(storage().attachedTypes(), [&](TypeIndex type) {
                  return describeTable(storage().sparsePool(type)->table());
              }));
    putAlways("origins", list(origins_, [](const ParkedValue::Origin* origin) {
                  Value described = Value::Object{{"name", origin->name},
                                                  {"type", describeType(*origin->type)},
                                                  {"default", origin->defaults},
                                                  {"version", origin->version}};
                  setIfAny(described, "path", listOf(origin->path));
                  return described;
              }));
    putAlways("types", describeTypes());
}

Value SaveWriter::describeArchetype(ArchetypeIndex archetype) {
    const ArchetypeEntry& entry = catalog_->archetype(archetype);
    Value described = Value::Object{{"name", entry.name}};
    setIfAny(described, "formerNames", listOf(entry.formerNames));
    described.set("group", std::string(phaseNames[entry.group]));
    described.set("components", list(entry.components, [&](const auto& component) {
                      return nameOf(component.type);
                  }));
    if (const Table* table = storage().findTable(archetype)) {
        described.set("table", describeTable(*table));
    }
    return described;
}

Value SaveWriter::describeTable(const Table& table) {
    Value columns = list(table.columns().all(), [&](const std::unique_ptr<Column>& column) {
        const Prototype& prototype = column->prototype();
        types_[column->type()] = &prototype.type();
        Value described = Value::Object{{"type", nameOf(column->type())}};
        if (prototype.defaults() != prototype.type().defaults) {
            described.set("defaults", prototype.defaults());
        }
        return described;
    });
    return Value::Object{{"columns", std::move(columns)}};
}

Value SaveWriter::describeTypes() {
    // What is parked under a former name must not be taken for the type that has that name now.
    for (const auto& [type, layout] : std::map(types_)) {
        if (const auto renamed = catalog_->findRenamedType(catalog_->type(type).name)) {
            types_.try_emplace(*renamed);
        }
    }
    Value::Object types;
    for (const auto& [type, layout] : types_) {
        const TypeEntry& entry = catalog_->type(type);
        Value described = layout != nullptr ? describeType(*layout) : Value::Object{};
        setIfAny(described, "plain", layout != nullptr && layout->plain);
        setIfAny(described, "parked", entry.owner == noPlugin);
        setIfAny(described, "removed", entry.removed);
        types.push_back({entry.name, std::move(described)});
    }
    std::ranges::sort(types, {}, &Value::Member::name);
    return types;
}

}  // namespace graft::host
