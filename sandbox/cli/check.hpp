#pragma once

#include "cli/options.hpp"

namespace graft::sandbox {

/// Prints what a reload would do, and fails if it would or could be refused.
ExitStatus check(const CheckOptions& options);

}  // namespace graft::sandbox
