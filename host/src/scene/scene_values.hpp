#pragma once

#include "lifecycle/requirements.hpp"
#include "scene/absent_names.hpp"
#include "scene/moved_fields.hpp"
#include "scene/scene_format.hpp"
#include "scene/scene_references.hpp"
#include "scene/scene_subsystems.hpp"
#include "storage/prefabs.hpp"

#include <map>
#include <set>
#include <span>
#include <vector>

namespace graft::host {

/// Works out the values that a scene gives, without touching the World. A mistake fails the scene's
/// Reading.
class SceneValues : Subsystem {
public:
    /// A whole value: the defaults of its place, with what prefabs and the entry say over them.
    struct Part {
        TypeIndex type;
        Instance value;
        /// Complete only for a prefab.
        Prefabs::Given given{};
    };

    /// What an actor or a prefab is made from.
    struct Recipe {
        /// Null if it has none.
        const Part* find(TypeIndex type) const;

        ArchetypeIndex archetype = emptyArchetype;
        /// The components that it or its prefabs mention, in the order of mention.
        std::vector<Part> parts{};
        /// An actor's components that are switched off, and those that are left out.
        std::vector<TypeIndex> disabled{};
        std::vector<TypeIndex> without{};
        /// What it gives for absent types. If the archetype is parked, every component is here. A
        /// component that is among `parts` too counts as applied.
        ParkedParts parked{};
    };

    /// `actors` has the actor of each entry, for references. It is not read before a recipe
    /// is asked for.
    SceneValues(const SceneSubsystems& world, const Scene& scene,
                const std::vector<GraftActor>& actors, AbsentNames& absentNames,
                AbsentNames::Accept accept);
    SceneValues(const SceneValues&) = delete;
    SceneValues& operator=(const SceneValues&) = delete;
    ~SceneValues() = default;

    /// A prefab that the scene does not define is looked for in `others`, in order, and then in the
    /// World.
    void findPrefabsIn(std::vector<SceneValues*> others) { others_ = std::move(others); }

    /// The archetype behind a name, which may be a prefab's: the scene's, or else the World's.
    ArchetypeIndex archetypeOf(Node name);

    /// What the scene spawns as its player, if anything. Its prefabs must be in the World by now.
    std::optional<Prefabs::Resolved> player();

    SceneTrees& trees() { return trees_; }
    SceneReferences& references() { return references_; }
    /// Null if no scene defines the prefab.
    SceneValues* ownerOf(std::string_view prefab);

    /// For an entry that is no tree, and for a member of an entry's tree.
    Recipe actor(Node entry);
    Recipe actor(const PlaceInTree& place);
    /// One of an entry's values. The type may also be that of a resource.
    /// With a `place`, the entry stands for that member's own.
    Result<Instance> valueOf(Node entry, TypeIndex type, const PlaceInTree& place = {});
    /// All prefabs of the scene, each with a recipe for each member of its tree.
    const std::map<std::string_view, std::vector<Recipe>>& prefabs();

    /// Each of the scene's resources, over its value in the World or over its default.
    enum class Base { world, defaults };
    Recipe resources(Base base);

private:
    Recipe recipe(Node entry, const PlaceInTree& place);
    void addComponents(Node entry, Recipe& made);
    void finishActor(Node entry, std::array<Node, 2> switches, Recipe& made);
    Node textOf(const PlaceInTree& place) const;
    const std::vector<Recipe>& prefab(std::string_view name);
    /// Null if no scene defines it. `name` may be a child's.
    const Recipe* findRecipe(std::string_view name);
    void inherit(Node place, std::string_view name, Recipe& recipe);
    void resolvePlaceholders(Node entry, const PlaceInTree& place, Recipe& recipe) const;
    void addParent(Node entry, GraftActor parent, Recipe& recipe);
    void warnOfListResets(Node content, const Part& part);
    std::optional<ArchetypeIndex> findParkedArchetype(std::string_view name) const;
    bool staysParked(const Recipe& recipe, const Result<TypeIndex>& type,
                     std::string_view name) const;
    SceneFragment fragmentOf(Node content) const;
    void addStandaloneParts(Node entry, Recipe& recipe) const;
    void addComponent(Node content, std::string_view name, Recipe& recipe,
                      std::span<const Value* const> movedAway);
    /// Null after a failure.
    Part* partOf(Node place, TypeIndex type, Recipe& recipe) const;
    void decode(Node content, Part& part, std::span<const Value* const> movedAway = {}) const;
    void checkRules(Node entry, const Recipe& recipe) const;
    std::vector<TypeIndex> componentsNamed(Node names, Recipe& recipe, bool Authored::*flag) const;
    Result<TypeIndex> typeNamed(Role role, std::string_view name) const;

    const SceneSubsystems* world_;
    const Catalog* catalog_ = &storage_->catalog();
    const Scene* scene_;
    AbsentNames* absent_;
    AbsentNames::Accept accept_;
    std::vector<SceneValues*> others_;
    SceneTrees trees_;
    SceneReferences references_;
    /// The member whose text is being read.
    PlaceInTree place_;
    FindActor findActor_;
    std::set<std::string> warnings_;
    MovedFields movedFields_{*catalog_};
    std::map<std::string_view, std::vector<Recipe>> prefabs_;
    /// How many prefabs' recipes are being worked out.
    unsigned ancestors_ = 0;
};

}  // namespace graft::host
