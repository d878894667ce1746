#pragma once

#include "cli/options.hpp"

namespace graft::sandbox {

/// Fills the options that are still empty from a project's config file. Its paths are relative to
/// its own folder, where its build command runs too.
host::Status readConfig(const std::filesystem::path& file, RunOptions& options);

}  // namespace graft::sandbox
