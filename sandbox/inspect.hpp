#pragma once

#include "options.hpp"

namespace graft::sandbox {

/// `graft-sandbox inspect`.
ExitStatus inspect(const InspectOptions& options);

}  // namespace graft::sandbox
