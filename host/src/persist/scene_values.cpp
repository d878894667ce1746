#include "persist/scene_values.hpp"

#include "platform/raised.hpp"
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
                         const std::vector<GraftActor>& actors)
    : world_(&world),
      catalog_(&world.storage().catalog()),
      scene_(&scene),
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

ArchetypeIndex SceneValues::archetypeOf(Node name) const {
    const Node first = name;
    for (std::size_t steps = 0; steps <= mostAncestors; ++steps) {
        const auto found = scene_->prefabs().find(name.text());
        if (found != scene_->prefabs().end()) {
            name = found->second["archetype"];
            continue;
        }
        const std::optional<ArchetypeIndex> renamed = catalog_->findRenamedArchetype(name.text());
        const Result<Prefabs::Resolved> known =
            renamed ? Prefabs::Resolved{*renamed} : world_->prefabs().resolve(name.text());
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
    made.disabled = componentsNamed(entry["disabled"], made);
    made.without = componentsNamed(entry["without"], made);
    return made;
}

std::vector<TypeIndex> SceneValues::componentsNamed(Node names, const Recipe& recipe) const {
    std::vector<TypeIndex> types;
    names.forEach([&](Node name) {
        const Result<TypeIndex> type = typeNamed(Role::component, name.text());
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

    for (const auto& [name, content] : entry["components"].members()) {
        addComponent(entry.at(content), name, made);
    }
    return made;
}

void SceneValues::inherit(Node name, Recipe& recipe) {
    const auto add = [&](TypeIndex type, const void* value, const Prefabs::Given& given) {
        Result<Instance> copy = Instance::make(catalog_->type(type).prototype->sharedType(), value);
        if (name.check(copy)) {
            recipe.parts.push_back({type, std::move(*copy), given});
        }
    };
    if (scene_->prefabs().contains(name.text())) {
        for (const Part& part : prefab(name.text()).parts) {
            add(part.type, part.value.data(), part.given);
        }
    } else if (const Prefabs::Prefab* known = world_->prefabs().find(name.text())) {
        for (const Prefabs::Part& part : known->parts) {
            if (catalog_->type(part.value.type).is(Role::component)) {
                add(part.value.type, world_->storage().stash()[part.value].value(), part.given);
            }
        }
    }
}

Result<TypeIndex> SceneValues::typeNamed(Role role, std::string_view name) const {
    Result<TypeIndex> type = catalog_->usable(role, name);
    const std::optional<TypeIndex> renamed = type ? std::nullopt : catalog_->findRenamedType(name);
    return renamed ? catalog_->usable(role, catalog_->type(*renamed).name) : type;
}

void SceneValues::addComponent(Node content, std::string_view name, Recipe& recipe) {
    const Result<TypeIndex> type = typeNamed(Role::component, name);
    if (!content.check(type)) {
        return;
    }
    auto part = std::ranges::find(recipe.parts, *type, &Part::type);
    if (part == recipe.parts.end()) {
        Result<Instance> fresh = catalog_->prototypeIn(recipe.archetype, *type).instance();
        if (!content.check(fresh)) {
            return;
        }
        recipe.parts.push_back({*type, std::move(*fresh)});
        part = std::prev(recipe.parts.end());
    }
    decode(content, *part);
}

void SceneValues::decode(Node content, Part& part) const {
    const Type& type = catalog_->type(part.type).prototype->type();
    const Result<bool> decoded = runDecoder(type, part.value.data(), *content.value(), findActor_);
    if (!content.check(decoded) || *decoded) {
        part.given.all = true;
    } else if (content.decode(type, part.value.data(), findActor_)) {
        for (const auto& [key, value] : content.members()) {
            if (const Field* field = findFieldOrFormer(type, key)) {
                part.given.add(field->name);
            }
        }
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

std::vector<SceneValues::Part> SceneValues::resources(Base base) {
    std::vector<Part> parts;
    for (const auto& [name, value] : scene_->root()["resources"].members()) {
        const Node content = scene_->root().at(value);
        const Result<TypeIndex> type = typeNamed(Role::resource, name);
        if (!content.check(type)) {
            continue;
        }
        const Cell current = base == Base::world ? world_->storage().resource(*type) : Cell();
        Result<Instance> copy = Instance::make(catalog_->type(*type).prototype->sharedType(),
                                               current ? current.value() : nullptr);
        if (content.check(copy)) {
            parts.push_back({*type, std::move(*copy)});
            decode(content, parts.back());
        }
    }
    return parts;
}

}  // namespace graft::host
