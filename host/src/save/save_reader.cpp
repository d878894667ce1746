#include "save/save_reader.hpp"

#include "migration/extraction.hpp"
#include "save/save_writer.hpp"
#include "save/stored_forms.hpp"
#include "save/stored_types.hpp"
#include "save/type_reader.hpp"
#include "types/closure.hpp"
#include "types/spelling.hpp"
#include "value/name.hpp"

#include <algorithm>
#include <iterator>
#include <set>

namespace graft::host {
namespace {

/// A snapshot needs less than a byte for an actor that has no components. The rest is for a save
/// from which someone has cut actors.
constexpr std::size_t rowsPerByte = 32;
constexpr std::size_t spareRows = std::size_t{1} << 20U;

PrototypePtr readStoredPrototype(Node entry) {
    if (!entry["struct"]) {
        entry.allow({"struct", "parked", "removed"});
        return nullptr;
    }
    const std::shared_ptr<Type> type = readType(entry);
    if (!type) {
        return nullptr;
    }
    if (entry["plain"].flag() && !type->plain) {
        entry["plain"].fail(GRAFT_ERROR_BAD_VALUE, "a type with such fields cannot be plain");
    }
    type->plain = type->plain && entry["plain"].flag();
    return Prototype::keepingDefaults(parkedForm(*type), type->defaults);
}

/// Null after a failure.
ParkedValue::OriginPtr readOrigin(Node node) {
    node.allow({"name", "type", "default", "version", "path"});
    // The type of a nested field has an extra optional for each time that it was split, and where a
    // type holds itself, a copy of it for each level of the value.
    constexpr unsigned nestedLevels = 2 * (Type::mostLevels + Type::mostValueLevels);
    const TypePtr type =
        readType(node.need("type"), node["path"] ? nestedLevels : Type::mostLevels);
    if (!type) {
        return nullptr;
    }
    ParkedValue::Origin origin{
        {}, type, readSavedValue(node["default"], *type), node["version"].count32()};
    node["path"].forEach([&](Node name) { origin.path.emplace_back(name.text()); });
    if (origin.isNested() && !isWellFormed(origin)) {
        node["path"].fail(GRAFT_ERROR_BAD_VALUE,
                          "it does not lead to an optional field of the type");
        return nullptr;
    }
    origin.name = origin.isNested() ? dottedPath(*type, origin.path) : readName(node.need("name"));
    return std::make_shared<const ParkedValue::Origin>(std::move(origin));
}

}  // namespace

SaveReader::SaveReader(Storage& storage, const StateKinds& kinds, SavedTypes& savedTypes,
                       std::size_t size)
    : StateReader(storage, spareRows + rowsPerByte * size),
      kinds_(&kinds),
      // The two formats write these keys themselves.
      keys_{"format", "version", "actors", "cellDetails"},
      savedTypes_(&savedTypes) {
    std::ranges::transform(SaveWriter(storage, SaveWriter::Purpose::json).writeAllKeys(kinds),
                           std::back_inserter(keys_), &Value::Member::name);
}

void SaveReader::begin(Node root) {
    readTypes(root.need("types"));
    readArchetypes(root.need("archetypes"));
    readAttachedTables(root["attachedTables"]);
    for (StateKind* kind : *kinds_) {
        kind->restoreBeforeActors(*this, root);
    }
    root["origins"].forEach([&](Node origin) { origins_.push_back(readOrigin(origin)); });
}

void SaveReader::finish(Node root) {
    for (const auto& [key, content] : root.members()) {
        if (std::ranges::find(keys_, key) == keys_.end()) {
            root.at(content).fail(GRAFT_ERROR_UNKNOWN_FIELD, "there is no such key",
                                  suggestion(key, keys_));
        }
    }
    for (StateKind* kind : *kinds_) {
        kind->restore(*this, root);
    }
    builder().revealNames();
}

void SaveReader::readTypes(Node types) {
    std::vector<TypeEntry> entries;
    for (const auto& [name, content] : types.members()) {
        const Node entry = types.at(content);
        const Manifest::StoredType stored{noType, readStoredPrototype(entry),
                                          entry["parked"].flag(), entry["removed"].flag()};
        if (!checkName("a type", name) || !manifest_.types.emplace(name, stored).second) {
            entry.fail(GRAFT_ERROR_BAD_VALUE, "that is no name for a type, or it is there twice");
        }
        TypeEntry& saved = entries.emplace_back();
        saved.name = name;
        saved.id = graftId(abiText(name));
        saved.prototype = stored.prototype;
        saved.removed = stored.removed;
    }
    const Result<std::vector<TypeIndex>> indices =
        types ? savedTypes_->findOrAdd(entries) : std::vector<TypeIndex>();
    for (std::size_t i = 0; types.check(indices) && i < indices->size(); ++i) {
        manifest_.types.at(entries[i].name).index = (*indices)[i];
    }
}

void SaveReader::readArchetypes(Node archetypes) {
    std::vector<ArchetypeEntry> entries;
    archetypes.forEach([&](Node archetype) {
        archetype.allow({"name", "formerNames", "group", "components", "table"});
        ArchetypeEntry& entry = entries.emplace_back();
        entry.name = archetype["name"].text().empty() ? "" : readName(archetype["name"]);
        entry.formerNames = readNames(archetype["formerNames"]);
        entry.group = static_cast<GraftPhase>(std::max<std::size_t>(
            readChoice(archetype["group"], phaseNames), GRAFT_PHASE_PRE_PHYSICS));
        archetype["components"].forEach([&](Node name) {
            if (entry.declares(typeOf(name))) {
                name.fail(GRAFT_ERROR_BAD_VALUE, "the component is there twice");
            }
            entry.components.push_back({typeOf(name), nullptr});
        });
    });
    const Result<std::vector<ArchetypeIndex>> indices =
        archetypes ? savedTypes_->findOrAdd(entries) : std::vector<ArchetypeIndex>();
    for (std::size_t i = 0; archetypes.check(indices) && archetypes && i < indices->size(); ++i) {
        Manifest::StoredArchetype& stored = manifest_.archetypes.emplace_back(
            Manifest::StoredArchetype{(*indices)[i], std::move(entries[i])});
        const Node table = archetypes.at(archetypes.elements()[i])["table"];
        if (const auto columns = readColumns(table); table) {
            stored.table = &builder().addTable(stored.index, columns);
        }
    }
}

std::vector<ArchetypeEntry::Component> SaveReader::readColumns(Node table) const {
    std::vector<ArchetypeEntry::Component> columns;
    std::set<TypeIndex> seen;
    table.allow({"columns"});
    table["columns"].forEach([&](Node column) {
        column.allow({"type", "defaults"});
        ArchetypeEntry::Component member = memberOf(column, column.need("type").text());
        if (!seen.insert(member.type).second) {
            column.fail(GRAFT_ERROR_BAD_VALUE, "the column is there twice");
        }
        if (const Node defaults = column["defaults"]) {
            member.prototype = Prototype::keepingDefaults(
                member.prototype->sharedType(), readSavedValue(defaults, member.prototype->type()));
        }
        columns.push_back(std::move(member));
    });
    return columns;
}

void SaveReader::readAttachedTables(Node tables) {
    tables.forEach([&](Node table) {
        const auto columns = readColumns(table);
        if (columns.size() != 1 || storage().sparsePool(columns[0].type) != nullptr) {
            table.fail(GRAFT_ERROR_BAD_VALUE, "it needs one column, which no other of these has");
        } else if (table) {
            storage().addSparsePool(columns[0]);
        }
    });
}

const Manifest::StoredType* SaveReader::find(Node place, std::string_view name) const {
    const auto found = manifest_.types.find(name);
    if (found == manifest_.types.end()) {
        place.fail(GRAFT_ERROR_UNKNOWN_TYPE, "\"", name, "\" is not among the save's types");
    }
    return found != manifest_.types.end() ? &found->second : nullptr;
}

TypeIndex SaveReader::typeOf(Node name) const {
    const Manifest::StoredType* stored = find(name, name.text());
    return stored != nullptr ? stored->index : noType;
}

std::optional<TypeIndex> SaveReader::findType(std::string_view name) const {
    const auto found = manifest_.types.find(name);
    return found != manifest_.types.end() ? std::optional(found->second.index) : std::nullopt;
}

std::vector<std::string> SaveReader::namesIn(Node list) const {
    return readNames(list);
}

ArchetypeEntry::Component SaveReader::memberOf(Node place, std::string_view name) const {
    const Manifest::StoredType* stored = find(place, name);
    if (stored == nullptr || !stored->prototype) {
        place.fail(GRAFT_ERROR_UNKNOWN_TYPE, "the save does not describe ", name);
        return {};
    }
    return {stored->index, stored->prototype};
}

ArchetypeIndex SaveReader::archetypeAt(Node position) const {
    if (position.count() >= manifest_.archetypes.size()) {
        position.expected("a position among the save's archetypes");
        return emptyArchetype;
    }
    return manifest_.archetypes[position.count()].index;
}

void SaveReader::readValue(Node value, const Prototype& prototype, void* target) {
    Value exact = readSavedValue(value, prototype.type(), &prototype.defaults());
    if (prototype.type().kind == Kind::boxed) {
        *static_cast<Value*>(target) = std::move(exact);
    } else if (value) {
        value.check(Decoder().decode(prototype.type(), target, exact, {}));
    }
}

void SaveReader::readValueInto(Node value, DenseRows& rows) const {
    const Result<Instance> made = rows.prototype().instance();
    if (value.check(made)) {
        readValue(value, rows.prototype(), made->data());
        value.check(rows.append(made->data()) ? Status()
                                              : valueOperationFailed(rows.prototype().type()));
    }
}

void SaveReader::readDetails(Node details, Cell cell) const {
    if (const Node state = details["state"]) {
        unsigned bits = 0;
        state.forEach([&](Node name) { bits |= 1U << readChoice(name, stateNames); });
        cell.column().restoreState(cell.row(), statesByStoredForm[bits]);
    }
    if (const double missedTime = details["owed"].real();
        missedTime != 0 && cell.column().has(cell.row())) {
        cell.column().pacing(tileOf(cell.row())).setMissedTime(placeOf(cell.row()), missedTime);
    }
    if (cell.column().has(cell.row())) {
        cell.column().parkedFields().add(cell.row(), readParked(details["parkedFields"]));
        readOrders(details["orders"], cell.schema(), cell.write());
    }
}

ParkedValues SaveReader::readParked(Node list) const {
    ParkedValues values;
    list.forEach([&](Node parked) {
        parked.allow({"origin", "value"});
        const std::uint64_t origin = parked.need("origin").count();
        if (origin >= origins_.size() || !origins_[origin]) {
            parked["origin"].expected("a position among the save's origins");
        } else {
            values.push_back(
                {origins_[origin], readSavedValue(parked["value"], *origins_[origin]->type)});
        }
    });
    return values;
}

std::optional<ValueKey> SaveReader::readEntry(Node entry, GraftActor actor) {
    entry.allow({"type", "value", "state", "owed", "parkedFields", "orders", "given"});
    const ArchetypeEntry::Component member = memberOf(entry, entry.need("type").text());
    if (!entry) {
        return std::nullopt;
    }
    const ValueKey key = builder().addValue(member, actor);
    const Cell cell = storage().valueStore()[key];
    readValue(entry.need("value"), *member.prototype, cell.write());
    readDetails(entry, cell);
    // Only a script has a state, and any other value with a state would get hooks.
    cell.column().restoreState(cell.row(), actor != 0 ? cell.state() : ComponentState());
    return entry ? std::optional(key) : std::nullopt;
}

}  // namespace graft::host
