#pragma once

#include "persist/scene_format.hpp"

#include <optional>
#include <vector>

namespace graft::host {

/// For each entry of `after`, the entry of `before` that it is an edit of, if any.
///
/// Entries match by id, then by a name that is unique, then by being equal. Those that are left
/// match in their order, if they have the same name, which may be none, and archetype.
std::vector<std::optional<std::size_t>> matchEntries(const Scene& before, const Scene& after);

}  // namespace graft::host
