#pragma once

#include "scene/scene_trees.hpp"

#include <graft/host/scene_child.hpp>

#include <map>
#include <span>
#include <vector>

namespace graft::host {

/// One member of a tree whose actors are known. In a prefab the actors are placeholders.
struct PlaceInTree {
    const SceneTree::Member& member() const { return tree->members[index]; }

    const SceneTree* tree = nullptr;
    std::span<const GraftActor> actors{};
    std::size_t index = 0;
};

/// Finds the actor that a scene's text means by an id, a name, or a path such as "turret/head".
class SceneReferences {
public:
    /// `actors` has the actor of each entry. It is not read before `find`.
    SceneReferences(const Scene& scene, const std::vector<GraftActor>& actors)
        : scene_(&scene), actors_(&actors) {}

    /// Notes the actor of each member of an entry's tree.
    void add(Node entry, const SceneTree& tree, std::span<const GraftActor> actors);
    const std::vector<SceneChild>& children() const { return children_; }

    /// For the text of that member, or for other text if `from` has no tree.
    Result<GraftActor> find(std::string_view reference, const PlaceInTree& from) const;

private:
    Result<GraftActor> findInScene(std::string_view reference) const;
    Result<GraftActor> findWhole(std::string_view reference, const PlaceInTree& from) const;
    std::optional<GraftActor> childOf(GraftActor parent, std::string_view key,
                                      const PlaceInTree& from) const;

    const Scene* scene_;
    const std::vector<GraftActor>* actors_;
    std::vector<SceneChild> children_;
    std::map<std::pair<GraftActor, std::string>, GraftActor> byKey_;
    /// Of the children that the scene's entries have given. A name that several have leads to
    /// nothing.
    TextMap<GraftActor> byId_;
    TextMap<std::optional<GraftActor>> byName_;
};

/// Finds the actors of a tree among the children that a loaded scene remembers.
class KnownChildren {
public:
    explicit KnownChildren(std::span<const SceneChild> children);

    /// An actor for each member, or zero.
    std::vector<GraftActor> actorsOf(const SceneTree& tree, GraftActor root) const;

private:
    std::map<std::pair<GraftActor, std::string>, GraftActor> inherited_;
    std::map<std::pair<GraftActor, std::size_t>, GraftActor> written_;
};

}  // namespace graft::host
