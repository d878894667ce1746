#pragma once

#include "cli/options.hpp"

namespace graft::sandbox {

/// Reserves the files that the options name, before the first of them is written. It fails if an
/// output would replace an input, another output, or a file of another kind.
host::Status reserveFiles(host::World& world, const RunOptions& options);

}  // namespace graft::sandbox
