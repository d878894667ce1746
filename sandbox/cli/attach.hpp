#pragma once

#include "cli/options.hpp"

namespace graft::sandbox {

ExitStatus attach(const AttachOptions& options);

}  // namespace graft::sandbox
