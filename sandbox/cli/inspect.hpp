#pragma once

#include "cli/options.hpp"

namespace graft::sandbox {

ExitStatus inspect(const InspectOptions& options);

}  // namespace graft::sandbox
