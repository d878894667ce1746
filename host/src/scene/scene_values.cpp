#include "scene/scene_values.hpp"

#include "base/scoped_count.hpp"
#include "types/field_mapping.hpp"
#include "types/former_places.hpp"
#include "types/stored_view.hpp"
#include "world/unparking.hpp"

#include <algorithm>

namespace graft::host {
namespace {

constexpr std::size_t mostAncestors = 64;

}  // namespace

const SceneValues::Part* SceneValues::Recipe::find(TypeIndex type) const {
    const auto found = std::ranges::find(parts, type, &Part::type);
    return found != parts.end() ? &*found : nullptr;
}

SceneValues::SceneValues(const SceneSubsystems& world, const Scene& scene,
                         const std::vector<GraftActor>& actors, AbsentNames& absentNames,
                         AbsentNames::Accept accept)
    : Subsystem(world.base),
      world_(&world),
      scene_(&scene),
      absent_(&absentNames),
      accept_(accept),
      findActor_([&scene, &actors](std::string_view reference) -> Result<GraftActor> {
          const Result<std::size_t> entry = scene.find(reference);
          return entry ? Result<GraftActor>(actors[*entry]) : entry.error();
      }) {
    for (const auto& [name, entry] : scene.prefabs()) {
        if (catalog_->findRenamedArchetype(name)) {
            entry.fail(GRAFT_ERROR_DUPLICATE, "an archetype has that name");
        }
    }
}

SceneValues* SceneValues::ownerOf(std::string_view prefab) {
    const auto defines = [&](const SceneValues* each) {
        return each->scene_->prefabs().contains(prefab);
    };
    if (defines(this)) {
        return this;
    }
    const auto found = std::ranges::find_if(others_, defines);
    return found != others_.end() && !catalog_->findRenamedArchetype(prefab) ? *found : nullptr;
}

std::optional<ArchetypeIndex> SceneValues::findParkedArchetype(std::string_view name) const {
    if (const Prefabs::Prefab* prefab = world_->prefabs.find(name)) {
        return prefab->archetype;
    }
    const auto isNear = [&](const auto& prefab) { return isTypoOf(name, prefab.first); };
    const bool meansPrefab =
        accept_ != AbsentNames::Accept::all && (std::ranges::any_of(scene_->prefabs(), isNear) ||
                                                std::ranges::any_of(world_->prefabs.all(), isNear));
    return absent_->findArchetype(name, meansPrefab ? AbsentNames::Accept::known : accept_);
}

ArchetypeIndex SceneValues::archetypeOf(Node name) {
    const Node first = name;
    SceneValues* reader = this;
    for (std::size_t steps = 0; steps <= mostAncestors; ++steps) {
        if (SceneValues* owner = reader->ownerOf(name.text())) {
            name = owner->scene_->prefabs().at(name.text())["archetype"];
            reader = owner;
            continue;
        }
        const std::optional<ArchetypeIndex> renamed = catalog_->findRenamedArchetype(name.text());
        const Result<Prefabs::Resolved> known =
            renamed ? Prefabs::Resolved{*renamed} : world_->prefabs.resolve(name.text());
        if (const std::optional<ArchetypeIndex> parked =
                known ? std::nullopt : reader->findParkedArchetype(name.text())) {
            return *parked;
        }
        if (!known) {
            std::vector<std::string> names;
            for (const auto& [prefab, entry] : scene_->prefabs()) {
                names.emplace_back(prefab);
            }
            const bool hasHint = known.error().message.ends_with("?)");
            name.fail(known.error().code, known.error().message,
                      hasHint ? "" : suggestion(name.text(), names));
        }
        return known ? known->archetype : emptyArchetype;
    }
    first.fail(GRAFT_ERROR_OVER_LIMIT, "its prefabs form a cycle, or a chain of more than ",
               mostAncestors);
    return emptyArchetype;
}

std::optional<Prefabs::Resolved> SceneValues::player() {
    const Node name = scene_->root()["player"];
    if (name.text().empty()) {
        return std::nullopt;
    }
    return Prefabs::Resolved{archetypeOf(name), world_->prefabs.find(name.text())};
}

SceneValues::Recipe SceneValues::actor(Node entry) {
    Recipe made = recipe(entry);
    checkRules(entry, made);
    made.disabled = componentsNamed(entry["disabled"], made, &Authored::disabled);
    made.without = componentsNamed(entry["without"], made, &Authored::without);
    if (isParked(*catalog_, made.archetype)) {
        addStandaloneParts(entry, made);
    }
    return made;
}

Result<Instance> SceneValues::valueOf(Node entry, TypeIndex type) {
    const TypeEntry& known = entryOf(type);
    const Recipe made = actor(entry);
    if (const Part* part = made.find(type)) {
        return Instance::make(known.prototype->sharedType(), part->value.data());
    }
    Result<Instance> value = catalog_->prototypeIn(made.archetype, type).instance();
    if (const Node content = entry["components"][known.name]; value && content) {
        content.decode(known.prototype->type(), value->data(), findActor_);
    }
    return value;
}

/// For an actor whose archetype is parked: adds the components that work without the archetype.
void SceneValues::addStandaloneParts(Node entry, Recipe& recipe) const {
    std::vector<std::pair<TypeIndex, ParkedPart*>> standalone;
    for (ParkedPart& part : recipe.parked) {
        const Result<TypeIndex> type = typeNamed(Role::component, part.type);
        if (type && part.isOnlyCopy() && !part.wanted.without &&
            !entryOf(*type).behaviour->embedded) {
            standalone.emplace_back(*type, &part);
        }
    }
    const auto isMissing = [&](TypeIndex needed) {
        return entryOf(needed).is(Role::component) &&
               std::ranges::none_of(standalone,
                                    [&](const auto& each) { return each.first == needed; });
    };
    const auto lacksSomething = [&](const auto& each) {
        return std::ranges::any_of(entryOf(each.first).requirements, isMissing);
    };
    for (auto each = standalone.begin();
         (each = std::ranges::find_if(standalone, lacksSomething)) != standalone.end();) {
        standalone.erase(each);
    }
    for (const auto& [type, part] : standalone) {
        const Prototype& prototype = *entryOf(type).prototype;
        const Node place =
            entry["components"][part->type] ? entry["components"][part->type] : entry;
        const auto onUnknownKey = [&](const Error& error) {
            return place.reading().reportUnknownKey(error, *place.value()) ? Status() : error;
        };
        Result<Instance> value = prototype.instance();
        if (place.check(value) && place.check(decodeFragments(prototype.type(), value->data(),
                                                              part->wanted, onUnknownKey))) {
            recipe.parts.push_back({type, std::move(*value)});
            recipe.disabled.insert(recipe.disabled.end(), part->wanted.disabled ? 1 : 0, type);
            part->applied = part->wanted;
        }
    }
}

bool SceneValues::staysParked(const Recipe& recipe, const Result<TypeIndex>& type,
                              std::string_view name) const {
    return type ? isParked(*catalog_, recipe.archetype) : absent_->hasType(name, accept_);
}

SceneFragment SceneValues::fragmentOf(Node content) const {
    return makeFragment(*content.value(), [&](std::string_view text) {
        return scene_->withId(text) || scene_->withName(text) ? *findActor_(text) : 0;
    });
}

std::vector<TypeIndex> SceneValues::componentsNamed(Node names, Recipe& recipe,
                                                    bool Authored::*flag) const {
    std::vector<TypeIndex> types;
    names.forEach([&](Node name) {
        const Result<TypeIndex> type = typeNamed(Role::component, name.text());
        if (staysParked(recipe, type, name.text())) {
            ensurePart(recipe.parked, name.text()).wanted.*flag = true;
            return;
        }
        if (!name.check(type)) {
            return;
        }
        if (!catalog_->archetype(recipe.archetype).declares(*type) &&
            recipe.find(*type) == nullptr) {
            name.fail(GRAFT_ERROR_ABSENT, "the actor has no ", name.text());
        } else if (std::ranges::count(types, *type) == 0) {
            types.push_back(*type);
        }
    });
    return types;
}

const std::map<std::string_view, SceneValues::Recipe>& SceneValues::prefabs() {
    for (const auto& [name, entry] : scene_->prefabs()) {
        prefab(name);
    }
    return prefabs_;
}

const SceneValues::Recipe& SceneValues::prefab(std::string_view name) {
    // Even a Reading that ignores a cycle or a long chain has to come to an end.
    const auto [place, isNew] = prefabs_.try_emplace(name);
    if (isNew && ancestors_ <= mostAncestors) {
        const ScopedCount deeper(ancestors_);
        place->second = recipe(scene_->prefabs().at(name));
    }
    return place->second;
}

SceneValues::Recipe SceneValues::recipe(Node entry) {
    const Node kind = entry["archetype"];
    Recipe made{archetypeOf(kind)};
    inherit(kind, made);
    const Node components = entry["components"];
    made.parts.reserve(made.parts.size() + components.members().size());
    std::vector<MovedFields::Found> moved = movedFields_.in(components);
    std::erase_if(moved, [&](const MovedFields::Found& each) {
        return isParked(*catalog_, made.archetype) ||
               !(catalog_->archetype(made.archetype).declares(each.type) ||
                 made.find(each.type) != nullptr || components[entryOf(each.type).name]);
    });
    std::vector<const Value*> movedAway;
    std::ranges::transform(moved, std::back_inserter(movedAway), &MovedFields::Found::value);
    for (const auto& [name, content] : components.members()) {
        addComponent(entry.at(content), name, made, movedAway);
    }
    for (const auto& [type, move, value] : moved) {
        if (Part* part = partOf(entry.at(*value), type, made)) {
            const Field field = flattened(chainOf(entryOf(type).prototype->type(), move->field));
            entry.at(*value).decode(*field.type, offsetBy(part->value.data(), field.offset),
                                    findActor_);
            part->given.add(move->field.front());
        }
    }
    return made;
}

void SceneValues::inherit(Node name, Recipe& recipe) {
    const auto addCopy = [&](TypeIndex type, const void* value, const Prefabs::Given& given) {
        Result<Instance> copy = Instance::make(entryOf(type).prototype->sharedType(), value);
        if (name.check(copy)) {
            recipe.parts.push_back({type, std::move(*copy), given});
        }
    };
    if (SceneValues* owner = ownerOf(name.text())) {
        const Recipe& parent = owner->prefab(name.text());
        recipe.parked = parent.parked;
        for (const Part& part : parent.parts) {
            addCopy(part.type, part.value.data(), part.given);
        }
    } else if (const Prefabs::Prefab* known = world_->prefabs.find(name.text())) {
        recipe.parked = world_->prefabs.parkedPartsOf(*known);
        for (const Prefabs::Part& part : known->parts) {
            if (!world_->prefabs.isOutOfUse(*known, part)) {
                addCopy(part.value.type, storage_->valueStore()[part.value].value(), part.given);
            }
        }
    }
}

Result<TypeIndex> SceneValues::typeNamed(Role role, std::string_view name) const {
    Result<TypeIndex> type = catalog_->usable(role, name);
    const std::optional<TypeIndex> renamed = type ? std::nullopt : catalog_->findRenamedType(name);
    return renamed ? catalog_->usable(role, entryOf(*renamed).name) : type;
}

void SceneValues::addComponent(Node content, std::string_view name, Recipe& recipe,
                               std::span<const Value* const> movedAway) {
    const Result<TypeIndex> type = typeNamed(Role::component, name);
    if (!type && content && isMadeOf(*content.value(), movedAway)) {
        return;
    }
    if (staysParked(recipe, type, name)) {
        ensurePart(recipe.parked, name).wanted.fragments.push_back(fragmentOf(content));
        return;
    }
    if (Part* part = content.check(type) ? partOf(content, *type, recipe) : nullptr) {
        decode(content, *part, movedAway);
    }
}

SceneValues::Part* SceneValues::partOf(Node place, TypeIndex type, Recipe& recipe) const {
    if (const auto part = std::ranges::find(recipe.parts, type, &Part::type);
        part != recipe.parts.end()) {
        return &*part;
    }
    Result<Instance> fresh = catalog_->prototypeIn(recipe.archetype, type).instance();
    return place.check(fresh) ? &recipe.parts.emplace_back(Part{type, std::move(*fresh)}) : nullptr;
}

void SceneValues::decode(Node content, Part& part, std::span<const Value* const> movedAway) const {
    const Type& type = entryOf(part.type).prototype->type();
    const Result<bool> decoded = runDecoder(type, part.value.data(), *content.value(), findActor_);
    if (!content.check(decoded) || *decoded) {
        part.given.all = true;
    } else if (content.decode(type, part.value.data(), findActor_, movedAway) && ancestors_ > 0) {
        part.given.addKeys(type, *content.value());
    }
}

void SceneValues::checkRules(Node entry, const Recipe& recipe) const {
    const auto declares = [&](TypeIndex type) {
        return catalog_->archetype(recipe.archetype).declares(type);
    };
    for (const Part& part : recipe.parts) {
        const TypeEntry& type = entryOf(part.type);
        const auto place = [&] { return entry["components"][type.name]; };
        // With no archetype, the components that an actor is built from are its declaration.
        if (recipe.archetype != emptyArchetype && !declares(part.type)) {
            place().check(errors_->status(world_->requirements.checkAttachable(part.type)));
        }
        for (const TypeIndex needed : type.requirements) {
            if (entryOf(needed).is(Role::component) && !declares(needed) &&
                recipe.find(needed) == nullptr) {
                place().fail(GRAFT_ERROR_MISSING_REQUIREMENT, type.name, " requires ",
                             entryOf(needed).name, ", which the actor lacks");
            }
        }
    }
}

SceneValues::Recipe SceneValues::resources(Base base) {
    Recipe made;
    for (const auto& [name, value] : scene_->root()["resources"].members()) {
        const Node content = scene_->root().at(value);
        const Result<TypeIndex> type = typeNamed(Role::resource, name);
        if (staysParked(made, type, name)) {
            made.parked.push_back({name, {{fragmentOf(content)}}});
            continue;
        }
        if (!content.check(type)) {
            continue;
        }
        const Cell current = base == Base::world ? storage_->resource(*type) : Cell();
        Result<Instance> copy = Instance::make(entryOf(*type).prototype->sharedType(),
                                               current ? current.value() : nullptr);
        if (content.check(copy)) {
            made.parts.push_back({*type, std::move(*copy)});
            decode(content, made.parts.back());
        }
    }
    return made;
}

}  // namespace graft::host
