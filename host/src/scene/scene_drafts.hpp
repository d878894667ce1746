#pragma once

#include "scene/scene_version.hpp"

#include <vector>

namespace graft::host {

/// The new actors of a scene, from their drafts to their creation. Unless they are committed, they
/// vanish with this object, and their handles are given out again.
class SceneDrafts : Subsystem {
public:
    SceneDrafts(const SceneSubsystems& world, SceneVersion& version)
        : Subsystem(world.base), world_(&world), scene_(&version.scene), values_(&version.values) {}
    SceneDrafts(const SceneDrafts&) = delete;
    SceneDrafts& operator=(const SceneDrafts&) = delete;
    ~SceneDrafts();

    /// Gives the draft for an entry, or zero if the Reading has failed.
    GraftActor begin(std::size_t index);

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
    };

    std::uint32_t positionOf(std::string_view name);
    void checkLayers() const;
    void removeComponents(Node names, GraftActor draft, const std::vector<TypeIndex>& types) const;

    const SceneSubsystems* world_;
    const Scene* scene_;
    SceneValues* values_;
    std::vector<GraftActor> actors_;
    /// For each of `actors_`.
    std::vector<Planned> planned_;
    TextMap<std::uint32_t> positions_;
    std::vector<std::string_view> names_;
};

}  // namespace graft::host
