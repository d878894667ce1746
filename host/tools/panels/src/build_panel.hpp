#pragma once

#include <graft/panels/panels.hpp>
#include <graft/panels/ui_context.hpp>

namespace graft::panels {

/// How the last build went, and the first MiB that it printed.
void drawBuildPanel(UiContext& ui, const Settings& settings);

/// An error of the command `builds`, such as "game.cpp:12: expected ';'".
std::string describeBuildError(const host::Value& error, bool withFolder);

}  // namespace graft::panels
