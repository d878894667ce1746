#pragma once

#include "scene/scene_trees.hpp"

#include <functional>
#include <optional>
#include <vector>

namespace graft::host {

/// For each entry of `after`, the entry of `before` that it is an edit of, if any.
/// Entries match by id, then by a unique name, then by equal content. Two remaining entries match
/// if they follow the same matched entry, have the same name and archetype, and are similar. That
/// last rule is a guess, so it needs `isAlive(index in before)`: matching a destroyed actor would
/// lose the new entry.
std::vector<std::optional<std::size_t>> matchEntries(
    const Scene& before, const Scene& after, const std::function<bool(std::size_t)>& isAlive);

/// For each member of `after`, the member of `before` that keeps its actor for it, if any. The
/// roots match, and the children of two that match are matched like entries.
std::vector<std::optional<std::size_t>> matchMembers(
    const SceneTree& before, const SceneTree& after,
    const std::function<bool(std::size_t)>& isAlive);

/// Whether the two are equal, apart from the order of keys and the spelling of numbers.
bool haveSameContent(Node one, Node other);

}  // namespace graft::host
