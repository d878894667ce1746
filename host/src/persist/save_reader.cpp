#include "persist/save_reader.hpp"

#include "persist/conformer.hpp"
#include "persist/save_writer.hpp"
#include "persist/spelling.hpp"
#include "persist/stored_types.hpp"
#include "schema/extraction.hpp"
#include "schema/name.hpp"

#include <bit>
#include <set>

namespace graft::host {
namespace {

/// A snapshot needs less than a byte for an actor that has no components. The rest is for a save
/// from which someone has cut actors.
constexpr std::size_t rowsPerByte = 32;
constexpr std::size_t spareRows = std::size_t{1} << 20U;

template <class Number, class Read>
std::vector<Number> readNumbers(Node numbers, Read read) {
    std::vector<Number> all;
    const std::string* bytes = numbers ? numbers.value()->as<std::string>() : nullptr;
    if (bytes != nullptr && bytes->size() % sizeof(Number) == 0) {
        all.resize(bytes->size() / sizeof(Number));
        bytes->copy(reinterpret_cast<char*>(all.data()), bytes->size());
    } else {
        numbers.forEach([&](Node number) { all.push_back(read(number)); });
    }
    return all;
}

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
    return Prototype::remembering(parkedForm(*type), type->defaults);
}

/// Null after a failure.
ParkedValue::OriginPtr readOrigin(Node node) {
    node.allow({"name", "type", "default", "version", "path"});
    // That of a nested field has an extra optional for each time that it was split.
    const TypePtr type = readType(node.need("type"), (node["path"] ? 2 : 1) * Type::mostLevels);
    if (!type) {
        return nullptr;
    }
    ParkedValue::Origin origin{
        {}, type, conform(node["default"], *type), node["version"].count32()};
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

std::size_t readChoice(Node node, std::span<const std::string_view> names) {
    const auto found = std::ranges::find(names, node.text());
    if (found == names.end()) {
        std::vector<std::string> known(names.begin(), names.end());
        std::erase(known, "");
        node.expected(concat("one of ", join(known, ", ")));
        return 0;
    }
    return static_cast<std::size_t>(found - names.begin());
}

SaveReader::SaveReader(Dispatcher& world, Guests& guests, std::size_t size)
    : world_(&world), guests_(&guests), builder_(world.storage(), spareRows + rowsPerByte * size) {}

void SaveReader::begin(Node root) {
    readTypes(root.need("types"));
    readArchetypes(root.need("archetypes"));
    readOthers(root);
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
        TypeEntry& guest = entries.emplace_back();
        guest.name = name;
        guest.id = graftId(abiText(name));
        guest.prototype = stored.prototype;
        guest.removed = stored.removed;
    }
    const Result<std::vector<TypeIndex>> indices =
        types ? guests_->admit(entries) : std::vector<TypeIndex>();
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
        archetypes ? guests_->admit(entries) : std::vector<ArchetypeIndex>();
    for (std::size_t i = 0; archetypes.check(indices) && archetypes && i < indices->size(); ++i) {
        Manifest::StoredArchetype& stored = manifest_.archetypes.emplace_back(
            Manifest::StoredArchetype{(*indices)[i], std::move(entries[i])});
        const Node table = archetypes.at(archetypes.elements()[i])["table"];
        if (const auto columns = readColumns(table); table) {
            stored.table = tables_.emplace_back(&builder_.addTable(stored.index, columns));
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
            member.prototype = Prototype::remembering(member.prototype->sharedType(),
                                                      conform(defaults, member.prototype->type()));
        }
        columns.push_back(std::move(member));
    });
    return columns;
}

void SaveReader::readOthers(Node root) {
    Storage& storage = world_->storage();
    root["attachedTables"].forEach([&](Node table) {
        const auto columns = readColumns(table);
        if (columns.size() != 1 || storage.sparsePool(columns[0].type) != nullptr) {
            table.fail(GRAFT_ERROR_BAD_VALUE, "it needs one column, which no other of these has");
        } else if (table) {
            tables_.push_back(&builder_.addSparsePool(columns[0]));
        }
    });
    root["swarms"].forEach([&](Node swarm) {
        const ArchetypeEntry::Component member = memberOf(swarm, swarm.need("type").text());
        if (storage.findSwarm(member.type) != nullptr) {
            swarm.fail(GRAFT_ERROR_BAD_VALUE, "the swarm is there twice");
        } else if (swarm) {
            swarms_.push_back(&builder_.addSwarm(member));
        }
    });
    std::size_t position = 0;
    root["layers"].forEach([&](Node layer) {
        layer.allow({"name", "presented"});
        const std::optional<LayerIndex> index = storage.layers().ensure(readText(layer["name"]));
        if (index != position++) {
            layer.fail(GRAFT_ERROR_BAD_VALUE, "the layer is there twice, or is one too many");
        }
        storage.layers()[index.value_or(0)].presented = layer["presented"].flag(true);
    });
    root["origins"].forEach([&](Node origin) { origins_.push_back(readOrigin(origin)); });
}

void SaveReader::finish(Node root) {
    root["freeHandles"].check(builder_.setFreeHandles(readHandles(root["freeHandles"])));
    builder_.revealNames();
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

GraftActor SaveReader::actorOf(Node handle) const {
    const GraftActor actor = readHandle(handle);
    if (world_->storage().actors().find(actor) == nullptr) {
        handle.fail(GRAFT_ERROR_STALE_HANDLE, "the save has no actor ", formatHandle(actor));
        return 0;
    }
    return actor;
}

void SaveReader::readValue(Node value, const Prototype& prototype, void* target) {
    Value exact = conform(value, prototype.type(), &prototype.defaults());
    if (prototype.type().kind == Kind::boxed) {
        *static_cast<Value*>(target) = std::move(exact);
    } else if (value) {
        value.check(Decoder().decode(prototype.type(), target, exact, {}));
    }
}

void SaveReader::readValueInto(Node value, DenseRows& rows) {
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
        cell.column().restoreState(cell.row(),
                                   std::bit_cast<ComponentState>(static_cast<std::uint8_t>(bits)));
    }
    if (const double owed = details["owed"].real(); owed != 0 && cell.column().has(cell.row())) {
        cell.column().pacing(tileOf(cell.row())).owe(placeOf(cell.row()), owed);
    }
    if (cell.column().has(cell.row())) {
        cell.column().parkedFields().add(cell.row(), readParked(details["parkedFields"]));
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
            values.push_back({origins_[origin], conform(parked["value"], *origins_[origin]->type)});
        }
    });
    return values;
}

std::optional<Stashed> SaveReader::readEntry(Node entry, GraftActor actor) {
    entry.allow({"type", "value", "state", "owed", "parkedFields", "given"});
    const ArchetypeEntry::Component member = memberOf(entry, entry.need("type").text());
    if (!entry) {
        return std::nullopt;
    }
    const Stashed stashed = builder_.stash(member, actor);
    const Cell cell = world_->storage().stash()[stashed];
    readValue(entry.need("value"), *member.prototype, cell.value());
    readDetails(entry, cell);
    // Only a script has a state, and with one it would be told things.
    cell.state() = actor != 0 ? cell.state() : ComponentState();
    return entry ? std::optional(stashed) : std::nullopt;
}

std::vector<Row> SaveReader::readRows(Node numbers) {
    return readNumbers<Row>(numbers, [](Node number) { return number.count32(); });
}

std::vector<GraftActor> SaveReader::readHandles(Node numbers) {
    return readNumbers<GraftActor>(numbers, readHandle);
}

}  // namespace graft::host
