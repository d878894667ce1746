#pragma once

#include "desk.hpp"

namespace graft::sandbox {

/// How the last build went, and all that it printed.
void drawBuildPanel(Desk& desk);

}  // namespace graft::sandbox
