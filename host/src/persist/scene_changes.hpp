#pragma once

#include "persist/scene_values.hpp"

#include <array>
#include <functional>

namespace graft::host {

/// Takes actors and resources from what one text of a scene makes of them to what the next does.
/// What the game refuses is a warning.
class SceneChanges {
public:
    using Recipe = SceneValues::Recipe;

    /// An actor that both texts have an entry for.
    struct Kept {
        GraftActor actor;
        Node oldEntry;
        Node entry;
        Recipe old;
        Recipe next;
    };

    SceneChanges(Dispatcher& world, std::string source)
        : world_(&world), source_(std::move(source)) {}

    /// Judges those new values whose verdict cannot depend on the rest of the edit: they refer to
    /// no actor, and theirs keeps its components.
    void validate(const Kept& kept) const;

    /// What the game has destroyed or removed stays so.
    void editActor(Kept& kept);
    /// `texts` are the old and the new "resources".
    void editResources(Recipe& old, const Recipe& next, std::array<Node, 2> texts);
    /// Tries once more what was refused.
    void finish();

    /// Counts a change that was asked for.
    void note(const Status& status);
    std::size_t count() const { return count_; }
    void warnUnless(const Status& status) const;

private:
    const Catalog& catalog() const { return world_->storage().catalog(); }
    bool has(GraftActor actor, TypeIndex type) const;
    bool gives(const Recipe& recipe, TypeIndex type) const;
    Status tryTwice(const std::function<Status()>& change);

    template <class Write>
    void editFields(Cell cell, const Recipe& old, const Recipe& next, std::array<Node, 2> texts,
                    Write write);
    GraftStatus add(GraftActor actor, TypeIndex type, const void* value, const Value* entry);
    void addAndRemove(const Kept& kept, std::vector<TypeIndex> types);
    void editSwitches(const Kept& kept);
    void editPlace(const Kept& kept);
    void editParked(const Kept& kept);
    /// A part that stayed parked when its plugin came was never applied, so `old` loses it too.
    void dropMisfits(ParkedParts& parked, Recipe& old) const;

    Dispatcher* world_;
    std::string source_;
    std::vector<std::function<Status()>> secondTries_;
    std::size_t count_ = 0;
};

}  // namespace graft::host
