#pragma once

#include "dispatch/dispatcher.hpp"
#include "persist/absent_names.hpp"
#include "persist/moved_fields.hpp"
#include "persist/scene_format.hpp"

#include <map>
#include <span>
#include <vector>

namespace graft::host {

/// Works out the values that a scene gives, without touching the World. A mistake fails the scene's
/// Reading.
class SceneValues {
public:
    /// A whole value: the defaults of its place, with what prefabs and the entry say over them.
    struct Part {
        TypeIndex type;
        Instance value;
        Prefabs::Given given{};
    };

    /// What an actor or a prefab is made from.
    struct Recipe {
        /// Null if it has none.
        const Part* find(TypeIndex type) const;

        ArchetypeIndex archetype = emptyArchetype;
        /// Those components that it or its prefabs mention, in that order.
        std::vector<Part> parts{};
        /// An actor's components that are switched off, and those that are left out.
        std::vector<TypeIndex> disabled{};
        std::vector<TypeIndex> without{};
        /// What it says of absent types. With a parked archetype that is all that it says, and
        /// those of an actor's components that are among `parts` too count as applied.
        ParkedParts parked{};
    };

    /// `actors` are those of the scene's entries, for references. They are not read before a recipe
    /// is asked for.
    SceneValues(Dispatcher& world, const Scene& scene, const std::vector<GraftActor>& actors,
                AbsentNames& absent, AbsentNames::Accept accept);

    /// For a prefab that the scene does not define: the first of these that does goes before the
    /// World.
    void consult(std::vector<SceneValues*> others) { others_ = std::move(others); }

    /// The archetype behind a name, which may be a prefab's: the scene's, or else the World's.
    ArchetypeIndex archetypeOf(Node name);

    Recipe actor(Node entry);
    /// One of an entry's values. The type may also be that of a resource.
    Result<Instance> valueOf(Node entry, TypeIndex type);
    /// All of the scene's.
    const std::map<std::string_view, Recipe>& prefabs();

    /// Each of the scene's resources, over its value in the World or over its default.
    enum class Base { world, defaults };
    Recipe resources(Base base);

private:
    Recipe recipe(Node entry);
    const Recipe& prefab(std::string_view name);
    void inherit(Node name, Recipe& recipe);
    void inheritValue(Node name, TypeIndex type, const void* value, const Prefabs::Given& given,
                      Recipe& recipe) const;
    /// Null if no scene defines the prefab.
    SceneValues* ownerOf(std::string_view prefab);
    std::optional<ArchetypeIndex> findParkedArchetype(std::string_view name) const;
    bool staysParked(const Recipe& recipe, const Result<TypeIndex>& type,
                     std::string_view name) const;
    Excerpt excerptOf(Node content) const;
    void addEarlyParts(Node entry, Recipe& recipe) const;
    void addComponent(Node content, std::string_view name, Recipe& recipe,
                      std::span<const Value* const> movedAway);
    /// Null after a failure.
    Part* partOf(Node place, TypeIndex type, Recipe& recipe) const;
    void decode(Node content, Part& part, std::span<const Value* const> movedAway = {}) const;
    void checkRules(Node entry, const Recipe& recipe) const;
    std::vector<TypeIndex> componentsNamed(Node names, Recipe& recipe, bool Authored::*flag) const;
    Result<TypeIndex> typeNamed(Role role, std::string_view name) const;

    Dispatcher* world_;
    const Catalog* catalog_;
    const Scene* scene_;
    AbsentNames* absent_;
    AbsentNames::Accept accept_;
    std::vector<SceneValues*> others_;
    FindActor findActor_;
    MovedFields movedFields_{*catalog_};
    std::map<std::string_view, Recipe> prefabs_;
    /// The prefabs whose recipes are being worked out.
    unsigned ancestors_ = 0;
};

}  // namespace graft::host
