#pragma once

#include "game/options.hpp"

namespace graft::sandbox {

ExitStatus inspect(const InspectOptions& options);

}  // namespace graft::sandbox
