#pragma once

#include "cli/options.hpp"

namespace graft::sandbox {

/// Writes the starter project, and prints the command that runs it.
ExitStatus newProject(const NewOptions& options);

}  // namespace graft::sandbox
