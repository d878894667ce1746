#include "scene/scene_references.hpp"

namespace graft::host {

void SceneReferences::add(Node entry, const SceneTree& tree, std::span<const GraftActor> actors) {
    for (std::size_t index = 1; index < tree.members.size(); ++index) {
        const SceneTree::Member& member = tree.members[index];
        const GraftActor actor = actors[index];
        byKey_[{actors[member.parent], member.key}] = actor;
        if (actor != 0) {
            children_.push_back({actor, actors[member.parent], member.position,
                                 member.isInherited() ? member.base : "",
                                 member.isInherited() ? member.key : ""});
        }
        if (member.scope != SceneTree::inScene || member.removed) {
            continue;
        }
        if (!member.id.empty() &&
            (scene_->withId(member.id) || !byId_.emplace(member.id, actor).second)) {
            entry.at(*member.text)["id"].fail(
                GRAFT_ERROR_DUPLICATE, "another actor of the scene has the id \"", member.id, "\"");
        }
        if (!member.name.empty()) {
            const auto [place, isNew] = byName_.emplace(member.name, actor);
            place->second = isNew ? place->second : std::nullopt;
        }
    }
}

Result<GraftActor> SceneReferences::findInScene(std::string_view reference) const {
    if (const auto child = byId_.find(reference); child != byId_.end()) {
        return child->second;
    }
    const Result<std::size_t> entry = scene_->find(reference);
    const auto child = byName_.find(reference);
    if (child == byName_.end() || scene_->withId(reference)) {
        return entry ? Result<GraftActor>((*actors_)[*entry]) : entry.error();
    }
    if (child->second && !entry && entry.error().code == GRAFT_ERROR_UNKNOWN_ACTOR) {
        return *child->second;
    }
    return failure(GRAFT_ERROR_DUPLICATE, "several actors are named \"", reference,
                   R"("; give the one that is meant an "id")");
}

// The text's own ids come first. Then come those of the prefabs that the actor is a part of, the
// nearest first. A prefab may also mean an actor of its scene.
Result<GraftActor> SceneReferences::findWhole(std::string_view reference,
                                              const PlaceInTree& from) const {
    if (from.tree == nullptr || reference.empty()) {
        return findInScene(reference);
    }
    std::optional<Result<std::size_t>> member;
    if (from.tree->members[0].scope != SceneTree::inScene) {
        member = from.tree->find(0, reference);
    } else if (Result<GraftActor> actor = findInScene(reference);
               actor || actor.error().code != GRAFT_ERROR_UNKNOWN_ACTOR) {
        return actor;
    }
    for (std::size_t index = from.index; !member; index = from.tree->members[index].parent) {
        member = from.tree->find(static_cast<std::uint32_t>(index), reference);
        if (!member && index == 0) {
            return findInScene(reference);
        }
    }
    return *member ? Result<GraftActor>(from.actors[**member]) : member->error();
}

std::optional<GraftActor> SceneReferences::childOf(GraftActor parent, std::string_view key,
                                                   const PlaceInTree& from) const {
    if (const std::optional<std::size_t> position = positionBehind(parent);
        position && from.tree != nullptr) {
        for (const std::uint32_t child : from.tree->members[*position].children) {
            if (from.tree->members[child].key == key) {
                return from.actors[child];
            }
        }
    }
    const auto found = byKey_.find({parent, std::string(key)});
    return found != byKey_.end() ? std::optional(found->second) : std::nullopt;
}

Result<GraftActor> SceneReferences::find(std::string_view reference,
                                         const PlaceInTree& from) const {
    Result<GraftActor> whole = findWhole(reference, from);
    std::size_t slash = reference.find('/');
    if (whole || whole.error().code != GRAFT_ERROR_UNKNOWN_ACTOR ||
        slash == std::string_view::npos) {
        return whole;
    }
    Result<GraftActor> actor = findWhole(reference.substr(0, slash), from);
    while (actor && slash != std::string_view::npos) {
        const std::size_t end = reference.find('/', slash + 1);
        const std::string_view key = reference.substr(slash + 1, end - slash - 1);
        const std::optional<GraftActor> child = childOf(*actor, key, from);
        if (!child) {
            return failure(GRAFT_ERROR_UNKNOWN_ACTOR, "\"", reference.substr(0, slash),
                           "\" has no child \"", key, "\"");
        }
        actor = *child;
        slash = end;
    }
    return actor;
}

KnownChildren::KnownChildren(std::span<const SceneChild> children) {
    for (const SceneChild& child : children) {
        if (!child.prefab.empty()) {
            inherited_[{child.parent, child.key}] = child.actor;
        } else if (child.position) {
            written_[{child.parent, *child.position}] = child.actor;
        }
    }
}

std::vector<GraftActor> KnownChildren::actorsOf(const SceneTree& tree, GraftActor root) const {
    const auto lookUp = [](const auto& map, const auto& key) {
        const auto found = map.find(key);
        return found != map.end() ? found->second : 0;
    };
    std::vector<GraftActor> actors{root};
    for (const SceneTree::Member& member : std::span(tree.members).subspan(1)) {
        const GraftActor parent = actors[member.parent];
        actors.push_back(member.removed ? 0
                         : member.isInherited()
                             ? lookUp(inherited_, std::pair(parent, member.key))
                             : lookUp(written_, std::pair(parent, *member.position)));
    }
    return actors;
}

}  // namespace graft::host
