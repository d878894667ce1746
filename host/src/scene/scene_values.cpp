#include "scene/scene_values.hpp"

#include "base/scope_exit.hpp"
#include "base/scoped_count.hpp"
#include "lifecycle/child_index.hpp"
#include "scene/list_resets.hpp"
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
      trees_(*this, scene, world.prefabs),
      references_(scene, actors),
      findActor_(
          [this](std::string_view reference) { return references_.find(reference, place_); }) {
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

void SceneValues::finishActor(Node entry, std::array<Node, 2> switches, Recipe& made) {
    checkRules(entry, made);
    made.disabled = componentsNamed(switches[0], made, &Authored::disabled);
    made.without = componentsNamed(switches[1], made, &Authored::without);
    if (isParked(*catalog_, made.archetype)) {
        addStandaloneParts(entry, made);
    }
}

SceneValues::Recipe SceneValues::actor(Node entry) {
    Recipe made = recipe(entry, {});
    finishActor(entry, {entry["disabled"], entry["without"]}, made);
    return made;
}

/// A member that only a prefab has gets no text, but the line of its nearest ancestor that has.
Node SceneValues::textOf(const PlaceInTree& place) const {
    return {scene_->root().reading(), place.member().text, place.tree->nearestText(place.index)};
}

SceneValues::Recipe SceneValues::actor(const PlaceInTree& place) {
    const Node entry = textOf(place);
    Recipe made = recipe(entry, place);
    const Value disabled =
        Value::List(place.member().disabled.begin(), place.member().disabled.end());
    const Value without = Value::List(place.member().without.begin(), place.member().without.end());
    finishActor(entry,
                {entry["disabled"] ? entry["disabled"] : entry.at(disabled),
                 entry["without"] ? entry["without"] : entry.at(without)},
                made);
    return made;
}

Result<Instance> SceneValues::valueOf(Node entry, TypeIndex type, const PlaceInTree& place) {
    const TypeEntry& known = entryOf(type);
    Recipe made = recipe(entry, place);
    finishActor(entry, {entry["disabled"], entry["without"]}, made);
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
        const Result<GraftActor> actor = findActor_(text);
        return actor ? *actor : 0;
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

const std::map<std::string_view, std::vector<SceneValues::Recipe>>& SceneValues::prefabs() {
    for (const auto& [name, entry] : scene_->prefabs()) {
        prefab(name);
    }
    return prefabs_;
}

const std::vector<SceneValues::Recipe>& SceneValues::prefab(std::string_view name) {
    // Even a Reading that ignores a cycle or a long chain has to come to an end.
    const auto [key, entry] = *scene_->prefabs().find(name);
    const auto [found, isNew] = prefabs_.try_emplace(key);
    const SceneTree* const tree = isNew && ancestors_ <= mostAncestors + SceneTrees::mostLevels
                                      ? trees_.ofPrefab(entry, name)
                                      : nullptr;
    if (tree == nullptr) {
        return found->second;
    }
    const ScopedCount deeper(ancestors_);
    std::vector<GraftActor> placeholders;
    while (placeholders.size() < tree->members.size()) {
        placeholders.push_back(placeholderFor(placeholders.size()));
    }
    std::vector<Recipe> recipes;
    for (PlaceInTree place{tree, placeholders}; place.index < placeholders.size(); ++place.index) {
        const Node text = textOf(place);
        Recipe& made = recipes.emplace_back(recipe(text, place));
        if (place.index != 0) {
            componentsNamed(text["disabled"], made, &Authored::disabled);
            componentsNamed(text["without"], made, &Authored::without);
        }
    }
    return found->second = std::move(recipes);
}

const SceneValues::Recipe* SceneValues::findRecipe(std::string_view name) {
    SceneValues* const owner = ownerOf(rootNameOf(name));
    if (owner == nullptr) {
        return nullptr;
    }
    static const Recipe none;
    const std::vector<Recipe>& recipes = owner->prefab(rootNameOf(name));
    std::size_t index = 0;
    for (std::size_t at = name.find(childSeparator);
         !recipes.empty() && at != std::string_view::npos; at = name.find(childSeparator, at + 1)) {
        const SceneTree& tree = *owner->trees_.ofPrefab(scene_->root(), rootNameOf(name));
        const std::vector<std::uint32_t>& children = tree.members[index].children;
        const auto child = std::ranges::find(
            children, rootNameOf(name.substr(at + 1)),
            [&](std::uint32_t each) -> std::string_view { return tree.members[each].key; });
        if (child == children.end()) {
            return &none;
        }
        index = *child;
    }
    return recipes.empty() ? &none : &recipes[index];
}

SceneValues::Recipe SceneValues::recipe(Node entry, const PlaceInTree& place) {
    const Node kind = entry["archetype"];
    Recipe made{place.tree != nullptr ? place.member().archetype : archetypeOf(kind)};
    inherit(kind, place.tree != nullptr ? place.member().base : kind.text(), made);
    const PlaceInTree outer = std::exchange(place_, place);
    const ScopeExit leave([&] { place_ = outer; });
    if (place.tree != nullptr) {
        resolvePlaceholders(entry, place, made);
    }
    if (place.index != 0 && !place.member().isInherited()) {
        addParent(entry, place.actors[place.member().parent], made);
    }
    addComponents(entry, made);
    return made;
}

void SceneValues::resolvePlaceholders(Node entry, const PlaceInTree& place, Recipe& recipe) const {
    const std::vector<std::uint32_t>& places = place.tree->members[place.member().instance].places;
    const ActorMapping mapping = [&](GraftActor actor) -> GraftActor {
        const std::optional<std::size_t> position = positionBehind(actor);
        if (!position) {
            return actor;
        }
        return *position < places.size() && places[*position] < place.actors.size()
                   ? place.actors[places[*position]]
                   : 0;
    };
    for (Part& part : recipe.parts) {
        entry.check(mapActors(entryOf(part.type).prototype->type(), part.value.data(), mapping));
    }
    mapActors(recipe.parked, mapping);
}

void SceneValues::addParent(Node entry, GraftActor parent, Recipe& recipe) {
    const Value noFields = Value::Object{};
    const Value link = Value::Object{{std::string(parentField), Value::Handle{parent}}};
    addComponent(entry.at(noFields), transformComponent, recipe, {});
    addComponent(entry.at(link), parentComponent, recipe, {});
}

void SceneValues::addComponents(Node entry, Recipe& made) {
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
}

void SceneValues::inherit(Node place, std::string_view name, Recipe& recipe) {
    const auto addCopy = [&](TypeIndex type, const void* value, const Prefabs::Given& given) {
        Result<Instance> copy = Instance::make(entryOf(type).prototype->sharedType(), value);
        if (place.check(copy)) {
            recipe.parts.push_back({type, std::move(*copy), given});
        }
    };
    if (const Recipe* parent = findRecipe(name)) {
        recipe.parked = parent->parked;
        for (const Part& part : parent->parts) {
            addCopy(part.type, part.value.data(), part.given);
        }
    } else if (const Prefabs::Prefab* known = world_->prefabs.find(name)) {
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
    if (const Part* inherited = type && content ? recipe.find(*type) : nullptr) {
        warnOfListResets(content, *inherited);
    }
    if (Part* part = content.check(type) ? partOf(content, *type, recipe) : nullptr) {
        decode(content, *part, movedAway);
    }
}

void SceneValues::warnOfListResets(Node content, const Part& part) {
    constexpr std::size_t mostWarnings = 20;
    const auto warnOnce = [&](const Value& list, const std::string& text) {
        if (warnings_.insert(text).second) {
            warn(content.reading().document().locate({GRAFT_OK, text}, std::array{&list}).message);
        }
    };
    if (accept_ != AbsentNames::Accept::all && warnings_.size() < mostWarnings) {
        findListResets(entryOf(part.type).prototype->type(), part.value.data(), *content.value(),
                       warnOnce);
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
