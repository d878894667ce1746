#pragma once

#include "options.hpp"

namespace graft::sandbox {

/// Fills those of the options that are empty from a project's config file. Its paths start from its
/// own folder, where its build command runs too.
host::Status readConfig(const std::filesystem::path& file, RunOptions& options);

}  // namespace graft::sandbox
