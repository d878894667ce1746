#pragma once

#include "scene/scene_version.hpp"

#include <map>
#include <vector>

namespace graft::host {

/// The new actors of a scene, from their drafts to their creation. Unless they are committed, they
/// vanish with this object, and their handles are given out again.
class SceneDrafts : Subsystem {
public:
    SceneDrafts(const SceneSubsystems& world, SceneVersion& version)
        : Subsystem(world.base),
          world_(&world),
          version_(&version),
          scene_(&version.scene),
          values_(&version.values) {}
    SceneDrafts(const SceneDrafts&) = delete;
    SceneDrafts& operator=(const SceneDrafts&) = delete;
    ~SceneDrafts();

    /// Begins the drafts for an entry. Gives its own, or zero if the Reading has failed.
    GraftActor begin(std::size_t index);
    /// For the tree of an entry, or with none of a player. `kept` has the actor of each member that
    /// stays, and otherwise zero. Gives the actor of each member.
    std::vector<GraftActor> beginTree(std::optional<std::size_t> entry, const SceneTree& tree,
                                      std::vector<GraftActor> kept);

    std::size_t size() const { return actors_.size(); }
    /// Gives the drafts their values. Call it once every entry has its actor.
    void fill();

    /// Asks the `validate` hooks now, which `commit` would do one actor at a time.
    void validate() const;

    /// Whether each draft has all that its components require, even if the Reading ignores
    /// mistakes.
    Status checkComplete() const;

    /// Adds the scene's prefabs to the World, except the prefabs that the `later` scenes define
    /// again.
    Status definePrefabs(std::span<const Scene* const> later = {});
    /// These are for a first load. An edit applies only what differs.
    Status setResources(const SceneValues::Recipe& resources);
    Status setLayers();

    /// If an `awake` fails, only its actor is lost, and its error is the result.
    Status commit();

private:
    struct Planned {
        std::uint32_t entry;
        /// Positions in `names_`, so that `commit` need not read the entry again.
        std::uint32_t layer;
        std::uint32_t archetype;
        /// For a member of a tree: one more than its tree's position in `trees_`, and its own in
        /// the tree.
        std::uint32_t tree = 0;
        std::uint32_t member = 0;
    };

    struct PlannedTree {
        std::optional<std::size_t> entry;
        std::vector<GraftActor> actors;
    };

    /// What `commit` needs of a child.
    struct Child {
        GraftActor parent;
        Value entry;
        /// It is a player's, and has no layer of its own.
        bool followsParent;
    };

    GraftActor beginDraft(Node entry, ArchetypeIndex archetype, Spawn spawn,
                          const Planned& planned);
    /// Calls `visit(draft, entry, place)`. The place of a single actor has no tree.
    template <class Visitor>
    void forEachDraft(Visitor visit) const;
    void fillDraft(GraftActor draft, Node entry, const PlaceInTree& place);
    Status definePrefab(std::string_view name, const std::vector<SceneValues::Recipe>& recipes);

    std::uint32_t positionOf(std::string_view name);
    void checkLayers() const;
    void removeComponents(Node names, GraftActor draft, const std::vector<TypeIndex>& types) const;

    const SceneSubsystems* world_;
    const SceneVersion* version_;
    const Scene* scene_;
    SceneValues* values_;
    std::vector<GraftActor> actors_;
    /// For each of `actors_`.
    std::vector<Planned> planned_;
    std::vector<PlannedTree> trees_;
    std::map<GraftActor, Child> children_;
    TextMap<std::uint32_t> positions_;
    std::vector<std::string_view> names_;
};

}  // namespace graft::host
