#include "persist/scene_values.hpp"

#include "dispatch/unparking.hpp"
#include "platform/raised.hpp"
#include "schema/former_places.hpp"
#include "schema/lineage.hpp"
#include "schema/stored_view.hpp"

#include <algorithm>

namespace graft::host {
namespace {

constexpr std::size_t mostAncestors = 64;

}  // namespace

const SceneValues::Part* SceneValues::Recipe::find(TypeIndex type) const {
    const auto found = std::ranges::find(parts, type, &Part::type);
    return found != parts.end() ? &*found : nullptr;
}

SceneValues::SceneValues(Dispatcher& world, const Scene& scene,
                         const std::vector<GraftActor>& actors, AbsentNames& absent,
                         AbsentNames::Accept accept)
    : world_(&world),
      catalog_(&world.storage().catalog()),
      scene_(&scene),
      absent_(&absent),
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
    if (const Prefabs::Prefab* prefab = world_->prefabs().find(name)) {
        return prefab->archetype;
    }
    const auto isNear = [&](const auto& prefab) { return isSlipOf(name, prefab.first); };
    const bool meansPrefab = accept_ != AbsentNames::Accept::all &&
                             (std::ranges::any_of(scene_->prefabs(), isNear) ||
                              std::ranges::any_of(world_->prefabs().all(), isNear));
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
            renamed ? Prefabs::Resolved{*renamed} : world_->prefabs().resolve(name.text());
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

SceneValues::Recipe SceneValues::actor(Node entry) {
    Recipe made = recipe(entry);
    checkRules(entry, made);
    made.disabled = componentsNamed(entry["disabled"], made, &Authored::disabled);
    made.without = componentsNamed(entry["without"], made, &Authored::without);
    if (isParked(*catalog_, made.archetype)) {
        addEarlyParts(entry, made);
    }
    return made;
}

Result<Instance> SceneValues::valueOf(Node entry, TypeIndex type) {
    const TypeEntry& known = catalog_->type(type);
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

/// Those components that can do without the archetype.
void SceneValues::addEarlyParts(Node entry, Recipe& recipe) const {
    std::vector<std::pair<TypeIndex, ParkedPart*>> early;
    for (ParkedPart& part : recipe.parked) {
        const Result<TypeIndex> type = typeNamed(Role::component, part.type);
        if (type && part.isOnlyCopy() && !part.wanted.without &&
            !catalog_->type(*type).behaviour->embedded) {
            early.emplace_back(*type, &part);
        }
    }
    const auto isMissing = [&](TypeIndex needed) {
        return catalog_->type(needed).is(Role::component) &&
               std::ranges::none_of(early, [&](const auto& each) { return each.first == needed; });
    };
    const auto lacksSomething = [&](const auto& each) {
        return std::ranges::any_of(catalog_->type(each.first).requirements, isMissing);
    };
    for (auto each = early.begin();
         (each = std::ranges::find_if(early, lacksSomething)) != early.end();) {
        early.erase(each);
    }
    for (const auto& [type, part] : early) {
        const Prototype& prototype = *catalog_->type(type).prototype;
        const Node place =
            entry["components"][part->type] ? entry["components"][part->type] : entry;
        const auto meet = [&](const Error& error) {
            return place.reading().meetUnknownKey(error, *place.value()) ? Status() : error;
        };
        Result<Instance> value = prototype.instance();
        if (place.check(value) &&
            place.check(decodeExcerpts(prototype.type(), value->data(), part->wanted, meet))) {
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

Excerpt SceneValues::excerptOf(Node content) const {
    return makeExcerpt(*content.value(), [&](std::string_view text) {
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
    // Even a Reading that forgives a cycle or a long chain has to come to an end.
    const auto [place, isNew] = prefabs_.try_emplace(name);
    if (isNew && ancestors_ <= mostAncestors) {
        const Raised deeper(ancestors_);
        place->second = recipe(scene_->prefabs().at(name));
    }
    return place->second;
}

SceneValues::Recipe SceneValues::recipe(Node entry) {
    Recipe made{archetypeOf(entry["archetype"])};
    inherit(entry["archetype"], made);
    const Node components = entry["components"];
    std::vector<MovedFields::Found> moved = movedFields_.in(components);
    std::erase_if(moved, [&](const MovedFields::Found& each) {
        return isParked(*catalog_, made.archetype) ||
               !(catalog_->archetype(made.archetype).declares(each.type) ||
                 made.find(each.type) != nullptr || components[catalog_->type(each.type).name]);
    });
    std::vector<const Value*> movedAway;
    std::ranges::transform(moved, std::back_inserter(movedAway), &MovedFields::Found::value);
    for (const auto& [name, content] : components.members()) {
        addComponent(entry.at(content), name, made, movedAway);
    }
    for (const auto& [type, move, value] : moved) {
        if (Part* part = partOf(entry.at(*value), type, made)) {
            const Field field =
                flattened(chainOf(catalog_->type(type).prototype->type(), move->field));
            entry.at(*value).decode(*field.type, offsetBy(part->value.data(), field.offset),
                                    findActor_);
            part->given.add(move->field.front());
        }
    }
    return made;
}

void SceneValues::inherit(Node name, Recipe& recipe) {
    if (SceneValues* owner = ownerOf(name.text())) {
        const Recipe& parent = owner->prefab(name.text());
        recipe.parked = parent.parked;
        for (const Part& part : parent.parts) {
            inheritValue(name, part.type, part.value.data(), part.given, recipe);
        }
    } else if (const Prefabs::Prefab* known = world_->prefabs().find(name.text())) {
        recipe.parked = world_->prefabs().parkedPartsOf(*known);
        for (const Prefabs::Part& part : known->parts) {
            if (!world_->prefabs().isOutOfUse(*known, part)) {
                inheritValue(name, part.value.type, world_->storage().stash()[part.value].value(),
                             part.given, recipe);
            }
        }
    }
}

void SceneValues::inheritValue(Node name, TypeIndex type, const void* value,
                               const Prefabs::Given& given, Recipe& recipe) const {
    Result<Instance> copy = Instance::make(catalog_->type(type).prototype->sharedType(), value);
    if (name.check(copy)) {
        recipe.parts.push_back({type, std::move(*copy), given});
    }
}

Result<TypeIndex> SceneValues::typeNamed(Role role, std::string_view name) const {
    Result<TypeIndex> type = catalog_->usable(role, name);
    const std::optional<TypeIndex> renamed = type ? std::nullopt : catalog_->findRenamedType(name);
    return renamed ? catalog_->usable(role, catalog_->type(*renamed).name) : type;
}

void SceneValues::addComponent(Node content, std::string_view name, Recipe& recipe,
                               std::span<const Value* const> movedAway) {
    const Result<TypeIndex> type = typeNamed(Role::component, name);
    if (!type && content && isMadeOf(*content.value(), movedAway)) {
        return;
    }
    if (staysParked(recipe, type, name)) {
        ensurePart(recipe.parked, name).wanted.excerpts.push_back(excerptOf(content));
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
    const Type& type = catalog_->type(part.type).prototype->type();
    const Result<bool> decoded = runDecoder(type, part.value.data(), *content.value(), findActor_);
    if (!content.check(decoded) || *decoded) {
        part.given.all = true;
    } else if (content.decode(type, part.value.data(), findActor_, movedAway)) {
        part.given.addKeys(type, *content.value());
    }
}

void SceneValues::checkRules(Node entry, const Recipe& recipe) const {
    const auto declares = [&](TypeIndex type) {
        return catalog_->archetype(recipe.archetype).declares(type);
    };
    for (const Part& part : recipe.parts) {
        const TypeEntry& type = catalog_->type(part.type);
        const Node place = entry["components"][type.name];
        // With no archetype, the components that an actor is built from are its declaration.
        if (recipe.archetype != emptyArchetype && !declares(part.type)) {
            place.check(world_->errors().status(world_->requirements().checkAttachable(part.type)));
        }
        for (const TypeIndex needed : type.requirements) {
            if (catalog_->type(needed).is(Role::component) && !declares(needed) &&
                recipe.find(needed) == nullptr) {
                place.fail(GRAFT_ERROR_MISSING_REQUIREMENT, type.name, " requires ",
                           catalog_->type(needed).name, ", which the actor lacks");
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
            made.parked.push_back({name, {{excerptOf(content)}}});
            continue;
        }
        if (!content.check(type)) {
            continue;
        }
        const Cell current = base == Base::world ? world_->storage().resource(*type) : Cell();
        Result<Instance> copy = Instance::make(catalog_->type(*type).prototype->sharedType(),
                                               current ? current.value() : nullptr);
        if (content.check(copy)) {
            made.parts.push_back({*type, std::move(*copy)});
            decode(content, made.parts.back());
        }
    }
    return made;
}

}  // namespace graft::host
