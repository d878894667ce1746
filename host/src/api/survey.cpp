#include "api/world_impl.hpp"
#include "types/encode.hpp"
#include "types/public_schema.hpp"
#include "world/sampling.hpp"

#include <graft/host/json.hpp>
#include <graft/host/survey.hpp>

#include <algorithm>

namespace graft::host {
namespace {

WorldImpl::Contents surveyed(const World* world) {
    return WorldImpl::of(*world).contents();
}

bool containsInAnyCase(std::string_view whole, std::string_view part) {
    const auto isSame = [](char a, char b) { return lowerCaseOf(a) == lowerCaseOf(b); };
    return part.empty() ||
           std::search(whole.begin(), whole.end(), part.begin(), part.end(), isSame) != whole.end();
}

void addParked(const Catalog& catalog, Cell cell, bool isParked,
               std::vector<Survey::ParkedData>& found) {
    const std::string& type = catalog.type(cell.type()).name;
    if (const Result<Value> value = isParked ? encode(cell.schema(), cell.value()) : Value();
        isParked && value) {
        found.push_back({type, {}, *value});
    }
    for (const ParkedValue& field : cell.column().parkedFields().copyOf(cell.row())) {
        // A field of a container's elements has a value for each.
        Value::List values;
        std::ranges::transform(valuesIn(field), std::back_inserter(values),
                               [](const Value* each) { return *each; });
        found.push_back(
            {type, field.origin->name, values.size() == 1 ? values.front() : Value(values)});
    }
}

}  // namespace

std::vector<GraftActor> Survey::search(std::string_view text,
                                       std::optional<std::string_view> layer) const {
    const WorldImpl::Contents world = surveyed(world_);
    const Storage& storage = world.storage;
    std::vector<GraftActor> found =
        layer ? storage.layers().actorsOf(*layer) : storage.actors().living();
    if (text.empty()) {
        return found;
    }
    std::vector<bool> named(storage.actors().indexLimit());
    storage.names().forEach([&](GraftActor actor, std::string_view name) {
        named[indexOf(actor)] = containsInAnyCase(name, text);
    });
    // Consecutive actors mostly have the same archetype or prefab.
    std::string_view kind;
    bool kindMatches = false;
    std::erase_if(found, [&](GraftActor actor) {
        if (const std::string_view next = world.prefabs.kindOf(actor); next.data() != kind.data()) {
            kind = next;
            kindMatches = containsInAnyCase(kind, text);
        }
        return !named[indexOf(actor)] && !kindMatches &&
               !(text.starts_with('#') && formatHandle(actor).starts_with(text));
    });
    return found;
}

Result<Survey::ActorInfo> Survey::describe(GraftActor actor) const {
    const Storage& storage = surveyed(world_).storage;
    if (!storage.actors().isAlive(actor)) {
        return failure(GRAFT_ERROR_STALE_HANDLE, formatHandle(actor), " does not exist any more");
    }
    const ActorRecord& record = storage.actors()[actor];
    return ActorInfo{storage.names().of(actor),
                     surveyed(world_).prefabs.kindOf(actor),
                     storage.layers()[record.layer].name,
                     record.active,
                     storage.isLive(actor),
                     parentOf(storage, actor)};
}

std::vector<Survey::ParkedData> Survey::parkedOn(GraftActor actor) const {
    const HostSide hostSide;
    const Storage& storage = surveyed(world_).storage;
    std::vector<ParkedData> found;
    if (!storage.actors().isAlive(actor)) {
        return found;
    }
    storage.forEachStored(actor, [&](Cell cell) {
        const Cell present = storage.find(actor, cell.type());
        addParked(storage.catalog(), cell, !present || &present.column() != &cell.column(), found);
    });
    for (const Slots::Slot* slot = storage.slots().after(actor, 0); slot != nullptr;
         slot = storage.slots().after(actor, slot->id)) {
        addParked(storage.catalog(), storage.valueStore()[slot->data], storage.isParked(*slot),
                  found);
    }
    const ParkedEntries::Entry* entry = surveyed(world_).prefabs.parkedEntries().of(actor);
    for (std::size_t i = 0; entry != nullptr && i < entry->parts.size(); ++i) {
        const ParkedPart& part = entry->parts[i];
        for (std::size_t each = 0; part.isOnlyCopy() && each < part.wanted.fragments.size();
             ++each) {
            const Result<Value> value = parseJson(part.wanted.fragments[each].json);
            found.push_back({part.type, {}, value ? *value : Value()});
        }
    }
    return found;
}

std::vector<Survey::LayerInfo> Survey::layers() const {
    const Storage& storage = surveyed(world_).storage;
    std::vector<LayerInfo> found;
    for (const LayerIndex layer : storage.layers().inOrder()) {
        found.push_back({storage.layers()[layer].name, storage.layers()[layer].presented});
    }
    const std::vector<LayerIndex> positions = storage.layers().positions();
    for (const GraftActor actor : storage.actors().living()) {
        ++found[positions[storage.actors()[actor].layer]].actors;
    }
    std::erase_if(found, [](const LayerInfo& layer) {
        return layer.actors == 0 && layer.presented && !layer.name.empty();
    });
    for (const std::string& name : storage.layers().freedWithheld()) {
        found.push_back({name, false});
    }
    return found;
}

std::vector<Survey::SceneInfo> Survey::scenes() const {
    std::vector<SceneInfo> found;
    for (const auto& [id, scene] : surveyed(world_).scenes.all()) {
        found.push_back(
            {scene.source, scene.file, scene.text, scene.actors, scene.children, scene.onDisk});
    }
    return found;
}

std::vector<std::shared_ptr<const std::string>> Survey::sceneTexts() const {
    std::vector<std::shared_ptr<const std::string>> texts;
    for (const auto& [id, scene] : surveyed(world_).scenes.all()) {
        texts.push_back(scene.text);
    }
    return texts;
}

std::string_view Survey::presentName(std::string_view type) const {
    const Catalog& catalog = surveyed(world_).storage.catalog();
    const std::optional<TypeIndex> index = catalog.findRenamedType(type);
    return index ? catalog.type(*index).name : type;
}

Survey::Names Survey::names() const {
    const Catalog& catalog = surveyed(world_).storage.catalog();
    Names names;
    for (const TypeEntry& type : catalog.types()) {
        for (const auto& [role, list] : {std::pair(Role::component, &names.components),
                                         {Role::resource, &names.resources},
                                         {Role::swarm, &names.swarms}}) {
            if (type.is(role)) {
                list->push_back(type.name);
            }
        }
    }
    for (const ArchetypeEntry& archetype : catalog.archetypes()) {
        if (archetype.owner != noPlugin && !archetype.successor) {
            names.archetypes.push_back(archetype.name);
        }
    }
    for (const auto& [name, prefab] : surveyed(world_).prefabs.all()) {
        if (!prefab.isChild()) {
            names.archetypes.push_back(name);
        }
    }
    for (auto* list : {&names.archetypes, &names.components, &names.resources, &names.swarms}) {
        std::sort(list->begin(), list->end());
    }
    return names;
}

std::vector<std::string> Survey::componentsOf(std::string_view archetype) const {
    const Catalog& catalog = surveyed(world_).storage.catalog();
    const std::optional<ArchetypeIndex> renamed = catalog.findRenamedArchetype(archetype);
    const Result<Prefabs::Resolved> kind =
        renamed ? Prefabs::Resolved{*renamed} : surveyed(world_).prefabs.resolve(archetype);
    std::vector<std::string> names;
    if (!kind) {
        return names;
    }
    for (const ArchetypeEntry::Component& component :
         catalog.archetype(kind->archetype).components) {
        names.push_back(catalog.type(component.type).name);
    }
    for (std::size_t i = 0; kind->prefab != nullptr && i < kind->prefab->parts.size(); ++i) {
        if (const TypeIndex type = kind->prefab->parts[i].value.type;
            !catalog.archetype(kind->archetype).declares(type)) {
            names.push_back(catalog.type(type).name);
        }
    }
    return names;
}

Result<Schema> Survey::schemaOf(std::string_view type) const {
    const Catalog& catalog = surveyed(world_).storage.catalog();
    const std::optional<TypeIndex> index = catalog.findType(type);
    if (!index || catalog.type(*index).owner == noPlugin) {
        return failure(GRAFT_ERROR_UNKNOWN_TYPE, "no loaded plugin declares ", type);
    }
    return publicSchema(catalog.type(*index).prototype->type());
}

void Survey::sample(std::string_view type, std::span<const Quantity> quantities, Samples& into,
                    Moment changedSince) const {
    sampleNumbers(surveyed(world_).storage, type, quantities, changedSince.value, into);
}

}  // namespace graft::host
