#pragma once

#include "persist/scene_format.hpp"

#include <functional>
#include <optional>
#include <vector>

namespace graft::host {

/// For each entry of `after`, the entry of `before` that it is an edit of, if any.
///
/// Entries match by id, then by a name that is unique, then by saying the same. Of the rest, two
/// match if they follow the same matched entry, have the same name and archetype, and resemble each
/// other. That is a guess, which would lose a new entry if it fell on an actor that is gone, so it
/// holds only where `isAlive(index in before)`.
std::vector<std::optional<std::size_t>> matchEntries(
    const Scene& before, const Scene& after, const std::function<bool(std::size_t)>& isAlive);

/// Whether they are equal but for the order of keys and the spelling of numbers.
bool sayTheSame(Node one, Node other);

}  // namespace graft::host
