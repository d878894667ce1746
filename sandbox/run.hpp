#pragma once

#include "options.hpp"

namespace graft::sandbox {

/// `graft-sandbox run`.
ExitStatus run(const RunOptions& options);

}  // namespace graft::sandbox
