// Which actors an entry stands for: its own, its children's, and those that its prefabs bring.
#pragma once

#include "scene/scene_format.hpp"
#include "storage/prefabs.hpp"

#include <limits>
#include <map>
#include <vector>

namespace graft::host {

class SceneValues;

/// The members of an entry or a prefab, without the values of their components.
struct SceneTree {
    /// The scope of an id that a scene's entry has given.
    static constexpr std::uint32_t inScene = std::numeric_limits<std::uint32_t>::max();

    struct Member : TreeMember {
        ArchetypeIndex archetype = emptyArchetype;
        /// What its values begin from: its kind, or else the name of a prefab's child.
        std::string base;
        /// The entry that has made it or that overrides it, or null; and the place of that entry
        /// among its siblings.
        const Value* text = nullptr;
        std::optional<std::size_t> position;
        /// `text`, or else its entry in a prefab's text, or null.
        const Value* latestText = nullptr;
        /// The member that is the instance of the prefab to which `base` belongs.
        std::uint32_t instance = 0;
        /// For such an instance: where each member of its prefab's tree is in this tree.
        std::vector<std::uint32_t> places;
        std::vector<std::uint32_t> children;

        bool isInherited() const { return isChildName(base); }
    };

    /// Its own layer, or else its nearest ancestor's.
    std::string_view layerOf(std::size_t member) const;
    /// Its own text, or else its nearest ancestor's, which gives a line for messages.
    const Value* nearestText(std::size_t member) const;
    /// An entry that says all of the member but its children.
    Value entryOf(std::size_t member) const;
    /// The member of that scope with this id, or else with this name. Nothing if there is none.
    std::optional<Result<std::size_t>> find(std::uint32_t scope, std::string_view reference) const;

    std::vector<Member> members;
};

/// Works out trees. A mistake fails the scene's Reading.
class SceneTrees {
public:
    static constexpr std::size_t mostLevels = 100;
    static constexpr std::size_t mostInPrefab = 4096;
    /// How many members a scene's prefabs, and its entries, may take from other prefabs.
    static constexpr std::size_t mostInheritedByPrefabs = std::size_t{1} << 18U;
    static constexpr std::size_t mostInheritedByEntries = std::size_t{1} << 22U;

    SceneTrees(SceneValues& values, const Scene& scene, const Prefabs& known)
        : values_(&values), scene_(&scene), known_(&known) {}

    /// Whether the entry needs a tree. Most are one actor.
    bool isTree(Node entry);
    /// It points into the entry.
    SceneTree ofEntry(Node entry);
    /// Counts a tree against the limit for entries. Call it once for each.
    void count(Node entry, const SceneTree& tree);
    /// Of a prefab of any scene, or of the World. Null if there is none, or if it contains itself.
    const SceneTree* ofPrefab(Node place, std::string_view name);

private:
    class Builder;

    const SceneTree* ofOwnPrefab(Node place, std::string_view name);

    SceneValues* values_;
    const Scene* scene_;
    const Prefabs* known_;
    /// A tree is empty while it is being worked out.
    std::map<std::string, SceneTree, std::less<>> own_;
    std::map<std::string, SceneTree, std::less<>> ofWorld_;
    std::size_t inheritedByPrefabs_ = 0;
    std::size_t inheritedByEntries_ = 0;
    /// How many members are being worked out, one inside the other.
    unsigned nesting_ = 0;
};

}  // namespace graft::host
