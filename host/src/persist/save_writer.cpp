#include "persist/save_writer.hpp"

#include "persist/stored_types.hpp"
#include "schema/encode.hpp"

#include <bit>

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

template <class Number>
Value asBytes(std::span<const Number> numbers) {
    return std::string(reinterpret_cast<const char*>(numbers.data()), numbers.size_bytes());
}

}  // namespace

void setIfAny(Value& object, std::string_view key, Value value) {
    const auto isAny = []<class T>(const T& content) {
        if constexpr (requires { content.empty(); }) {
            return !content.empty();
        } else {
            return content != T();
        }
    };
    if (std::visit(isAny, value.data())) {
        object.set(key, std::move(value));
    }
}

SaveWriter::SaveWriter(Dispatcher& world, Form form)
    : world_(&world),
      catalog_(&world.storage().catalog()),
      form_(form),
      archetypes_(world.storage().archetypesInUse()) {
    const Storage& storage = world.storage();
    storage.forEachTable([&](const Table& table) {
        if (table.role() == Role::component) {
            tables_.push_back(&table);
        }
    });
    for (const std::unique_ptr<Swarm>& swarm : storage.swarms()) {
        types_[swarm->type()] = &swarm->rows().prototype().type();
    }
}

std::string SaveWriter::nameOf(TypeIndex type) {
    types_.try_emplace(type);
    return catalog_->type(type).name;
}

std::size_t SaveWriter::positionOf(ArchetypeIndex archetype) {
    return positionIn(archetypes_, archetype);
}

Value SaveWriter::valueOf(const Type& type, const void* address) {
    Result<Value> value = status_ ? encode(type, address) : Value();
    if (!value) {
        status_ = within(value.error(), type.name, ": ");
    }
    return value ? std::move(*value) : Value();
}

Value SaveWriter::detailsOf(Cell cell, ComponentState usual) {
    Value details = Value::Object{};
    const auto bits = std::bit_cast<std::uint8_t>(cell.state());
    if (bits != std::bit_cast<std::uint8_t>(usual)) {
        Value::List names;
        for (std::size_t bit = 0; bit < stateNames.size(); ++bit) {
            if ((bits & 1U << bit) != 0) {
                names.emplace_back(std::string(stateNames[bit]));
            }
        }
        details.set("state", std::move(names));
    }
    if (const Pacing* pacing = cell.column().page(tileOf(cell.row())).pacing.get()) {
        setIfAny(details, "owed", pacing->owed(placeOf(cell.row())));
    }
    if (const ParkedValues* parked = cell.column().parkedFields().of(cell.row())) {
        setIfAny(details, "parkedFields", parkedOf(*parked));
    }
    return details;
}

Value SaveWriter::parkedOf(const ParkedValues& values) {
    return listWith(values, [&](const ParkedValue& parked) {
        return Value::Object{{"origin", positionIn(origins_, parked.origin.get())},
                             {"value", parked.value}};
    });
}

Value SaveWriter::entryOf(Stashed stashed) {
    const Cell cell = world_->storage().stash()[stashed];
    types_[stashed.type] = &cell.schema();
    Value entry = detailsOf(cell, {});
    Value::Object& members = *entry.as<Value::Object>();
    members.insert(members.begin(), {{"type", nameOf(stashed.type)},
                                     {"value", valueOf(cell.schema(), cell.value())}});
    return entry;
}

Value SaveWriter::numbers(std::span<const Row> rows) const {
    return form_ == Form::binary ? asBytes(rows) : Value::List(rows.begin(), rows.end());
}

Value SaveWriter::numbers(std::span<const GraftActor> actors) const {
    return form_ == Form::binary
               ? asBytes(actors)
               : listWith(actors, [](GraftActor actor) { return Value::Handle{actor}; });
}

Value::Object SaveWriter::manifest() {
    const Storage& storage = world_->storage();
    const std::size_t inUse = storage.archetypesInUse().size();
    Value::List archetypes;
    for (const ArchetypeIndex archetype : archetypes_) {
        archetypes.push_back(describeArchetype(
            archetype, archetypes.size() < inUse ? tables_[archetypes.size()] : nullptr));
    }
    Value attached = listWith(std::span(tables_).subspan(inUse),
                              [&](const Table* table) { return describeTable(*table); });
    Value origins = listWith(origins_, [](const ParkedValue::Origin* origin) {
        Value described = Value::Object{{"name", origin->name},
                                        {"type", describeType(*origin->type)},
                                        {"default", origin->defaults},
                                        {"version", origin->version}};
        setIfAny(described, "path", listOf(origin->path));
        return described;
    });
    return {{"archetypes", std::move(archetypes)},
            {"attachedTables", std::move(attached)},
            {"origins", std::move(origins)},
            {"types", describeTypes()}};
}

Value SaveWriter::describeArchetype(ArchetypeIndex archetype, const Table* table) {
    const ArchetypeEntry& entry = catalog_->archetype(archetype);
    Value described = Value::Object{{"name", entry.name}};
    setIfAny(described, "formerNames", listOf(entry.formerNames));
    described.set("group", std::string(phaseNames[entry.group]));
    described.set("components", listWith(entry.components, [&](const auto& component) {
                      return nameOf(component.type);
                  }));
    if (table != nullptr) {
        described.set("table", describeTable(*table));
    }
    return described;
}

Value SaveWriter::describeTable(const Table& table) {
    Value columns = listWith(table.columns().all(), [&](const std::unique_ptr<Column>& column) {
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
        if (const auto heir = catalog_->findRenamedType(catalog_->type(type).name)) {
            types_.try_emplace(*heir);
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
