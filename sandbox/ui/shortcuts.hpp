#pragma once

#include <graft/panels/panels.hpp>

namespace graft::sandbox {

/// Gives the toolbar's tips their keys.
void nameShortcuts(panels::Panels& panels);

/// Call it in each frame of Dear ImGui.
void followShortcuts(panels::Panels& panels);

}  // namespace graft::sandbox
