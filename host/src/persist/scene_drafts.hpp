#pragma once

#include "persist/scene_values.hpp"

#include <vector>

namespace graft::host {

/// The new actors of a scene, from their drafts to their creation. Unless they are committed, they
/// vanish with this object, and their handles are given out again.
class SceneDrafts {
public:
    SceneDrafts(Dispatcher& world, const Scene& scene, SceneValues& values)
        : world_(&world), scene_(&scene), values_(&values) {}
    SceneDrafts(const SceneDrafts&) = delete;
    SceneDrafts& operator=(const SceneDrafts&) = delete;
    ~SceneDrafts();

    /// Gives the draft for an entry, or zero if the Reading has failed.
    GraftActor begin(Node entry);

    /// Gives all their values, once every entry has its actor. That is the last thing that can fail
    /// the Reading.
    void fill();

    /// Asks the `validate` hooks now, which `commit` would do one actor at a time.
    void validate() const;

    /// Whether each has all that its components require, whatever the Reading has forgiven.
    Status checkComplete() const;

    /// Adds the scene's prefabs to the World, but for those that later scenes have defined again.
    Status definePrefabs(std::span<const Scene* const> later = {});

    /// A failed `awake` costs only its actor, and is the result.
    Status commit();

private:
    void checkLayers() const;
    void leaveOut(Node names, GraftActor draft, const std::vector<TypeIndex>& types) const;

    Dispatcher* world_;
    const Scene* scene_;
    SceneValues* values_;
    std::vector<GraftActor> drafts_;
    std::vector<const Value*> entries_;
};

}  // namespace graft::host
