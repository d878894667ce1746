#pragma once

#include "ui/ui_context.hpp"

namespace graft::sandbox {

/// How the last build went, and the first MiB that it printed.
void drawBuildPanel(UiContext& ui);

}  // namespace graft::sandbox
