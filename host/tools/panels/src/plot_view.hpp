#pragma once

#include <graft/panels/ui_context.hpp>

#include <optional>

namespace graft::panels {

/// Draws a field's values from the frame `first` on, on the scale of the history's slider. Each
/// number in a value has a line, and any other change a mark. It gives the frame that is clicked.
std::optional<std::uint64_t> drawPlot(UiContext& ui, std::uint64_t first,
                                      std::span<const host::Value> values, float width);

}  // namespace graft::panels
