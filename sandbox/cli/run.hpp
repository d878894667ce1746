#pragma once

#include "cli/options.hpp"

namespace graft::sandbox {

ExitStatus run(RunOptions options);

}  // namespace graft::sandbox
