#pragma once

#include "cli/options.hpp"

namespace graft::sandbox {

/// Runs a game twice, once with a reload before every frame, and prints where the two first differ.
ExitStatus verify(const VerifyOptions& options);

}  // namespace graft::sandbox
