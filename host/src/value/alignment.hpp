// Which items of a list or an object are edits of which earlier items.
#pragma once

#include <graft/host/value.hpp>

#include <optional>
#include <vector>

namespace graft::host {

/// For each item of `after`, the position of its item in `before`, if any. The positions rise. Both
/// are lists, or both are objects.
std::vector<std::optional<std::size_t>> alignItems(const Value& before, const Value& after);

}  // namespace graft::host
