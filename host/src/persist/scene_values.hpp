#pragma once

#include "dispatch/dispatcher.hpp"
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
    };

    /// `actors` are those of the scene's entries, for references. They are not read before a recipe
    /// is asked for.
    SceneValues(Dispatcher& world, const Scene& scene, const std::vector<GraftActor>& actors);

    /// The archetype behind a name, which may be a prefab's: the scene's, or else the World's.
    ArchetypeIndex archetypeOf(Node name) const;

    Recipe actor(Node entry);
    /// All of the scene's.
    const std::map<std::string_view, Recipe>& prefabs();

    /// Each of the scene's resources, over its value in the World or over its default.
    enum class Base { world, defaults };
    std::vector<Part> resources(Base base);

private:
    Recipe recipe(Node entry);
    const Recipe& prefab(std::string_view name);
    void inherit(Node name, Recipe& recipe);
    void addComponent(Node content, std::string_view name, Recipe& recipe);
    void decode(Node content, Part& part) const;
    void checkRules(Node entry, const Recipe& recipe) const;
    std::vector<TypeIndex> componentsNamed(Node names, const Recipe& recipe) const;
    Result<TypeIndex> typeNamed(Role role, std::string_view name) const;

    Dispatcher* world_;
    const Catalog* catalog_;
    const Scene* scene_;
    FindActor findActor_;
    std::map<std::string_view, Recipe> prefabs_;
    /// The prefabs whose recipes are being worked out.
    unsigned ancestors_ = 0;
};

}  // namespace graft::host
