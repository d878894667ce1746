#pragma once

#include "options.hpp"

namespace graft::sandbox {

/// `graft-sandbox run`.
ExitStatus run(RunOptions options);

}  // namespace graft::sandbox
