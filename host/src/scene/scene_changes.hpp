#pragma once

#include "scene/scene_subsystems.hpp"
#include "scene/scene_values.hpp"

#include <array>
#include <functional>

namespace graft::host {

/// Applies the differences between two texts of a scene to its actors, resources and layers. A
/// change that the game refuses is a warning.
class SceneChanges : Subsystem {
public:
    using Recipe = SceneValues::Recipe;

    /// An actor that both texts have an entry for.
    struct KeptActor {
        GraftActor actor;
        Node oldEntry;
        Node entry;
        Recipe old;
        Recipe next;
        /// For a child: the prefab that it is made from now, if any.
        std::optional<std::string> prefab{};
    };

    SceneChanges(const SceneSubsystems& world, std::string source)
        : Subsystem(world.base), world_(&world), source_(std::move(source)) {}

    /// Runs `validate` on the new values that cannot depend on the rest of the edit. Such a value
    /// refers to no actor, and its own actor gains and loses no component.
    void validate(const KeptActor& kept) const;

    /// An actor or a component that the game has destroyed is not brought back.
    void editActor(KeptActor& kept);
    /// `texts` are the old and the new "resources".
    void editResources(Recipe& old, const Recipe& next, std::array<Node, 2> texts);
    /// Tries once more what was refused.
    void finish();

    /// Counts a change that was asked for.
    void note(const Status& status);
    std::size_t count() const { return count_; }
    void warnUnless(const Status& status) const;
    /// Hides and presents the layers in which the two texts differ.
    void editLayers(const Scene& old, const Scene& next);

private:
    const Catalog& catalog() const { return storage_->catalog(); }
    bool isAlive(GraftActor actor) const { return storage_->actors().isAlive(actor); }
    bool has(GraftActor actor, TypeIndex type) const {
        return isAlive(actor) && storage_->find(actor, type);
    }
    bool includes(const Recipe& recipe, TypeIndex type) const;
    Status tryOrRetryLater(const std::function<Status()>& change);

    template <class Write>
    void editFields(Cell cell, const Recipe& old, const Recipe& next, std::array<Node, 2> texts,
                    Write write);
    GraftStatus add(GraftActor actor, TypeIndex type, const void* value, const Value* entry);
    void addAndRemove(const KeptActor& kept, std::vector<TypeIndex> types);
    void editSwitches(const KeptActor& kept);
    void editActorKeys(const KeptActor& kept);
    void editParked(const KeptActor& kept);
    /// A part that stayed parked when its plugin came was never applied, so `old` loses it too.
    void dropUnapplied(ParkedParts& parked, Recipe& old) const;

    const SceneSubsystems* world_;
    std::string source_;
    std::vector<std::function<Status()>> retries_;
    std::size_t count_ = 0;
};

}  // namespace graft::host
