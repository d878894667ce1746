#pragma once

#include "cli/options.hpp"

#include <variant>

namespace graft::sandbox {

/// An ExitStatus means that nothing is left to do: help or an error has been printed.
using Request = std::variant<ExitStatus, RunOptions, AttachOptions, InspectOptions, CheckOptions,
                             VerifyOptions, NewOptions>;

Request parseCommandLine(const std::vector<std::string>& words);

}  // namespace graft::sandbox
