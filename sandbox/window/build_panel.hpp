#pragma once

#include "desk.hpp"

namespace graft::sandbox {

/// How the last build went, and the first MiB that it printed.
void drawBuildPanel(Desk& desk);

}  // namespace graft::sandbox
