// An actor's place in the tree that a prefab or a scene's entry describes.
#pragma once

#include <graft/host/scene_child.hpp>
#include "value/handle.hpp"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace graft::host {

/// All but the values of its components. A tree lists its root first, and each member directly
/// before its descendants.
struct TreeMember {
    /// The position of its parent.
    std::uint32_t parent = 0;
    /// The position of the instance in whose prefab its id was given.
    std::uint32_t scope = 0;
    /// What an instance overrides it by. No sibling has the same.
    std::string key{};
    std::string id{};
    std::string name{};
    /// Without one it is in its parent's layer.
    std::optional<std::string> layer{};
    /// The archetype or the prefab that its entry names.
    std::string kind{};
    /// As JSON. Empty if it has none.
    std::string data{};
    std::vector<std::string> disabled{};
    std::vector<std::string> without{};
    bool active = true;
    /// It keeps its position, but no actor is made of it.
    bool removed = false;
};

/// A prefab's child is kept as a prefab of its own.
inline std::string childNameOf(std::string_view parent, std::string_view key) {
    return std::string(parent).append(1, childSeparator).append(key);
}

inline bool isChildName(std::string_view prefab) {
    return prefab.find(childSeparator) != std::string_view::npos;
}

inline std::string_view keyInName(std::string_view child) {
    return child.substr(child.rfind(childSeparator) + 1);
}

/// A prefab's values refer to the members of its tree by handles that no actor has.
constexpr GraftActor placeholderFor(std::size_t position) {
    return handleOf(static_cast<std::uint32_t>(position + 1), 0);
}

/// Nothing for any other handle.
constexpr std::optional<std::size_t> positionBehind(GraftActor actor) {
    return actor != 0 && generationOf(actor) == 0 ? std::optional<std::size_t>(indexOf(actor) - 1)
                                                  : std::nullopt;
}

class Node;
class Value;

/// For a save.
Value writeMember(const TreeMember& member);
TreeMember readMember(Node saved);

}  // namespace graft::host
