#pragma once

#include "options.hpp"

#include <variant>

namespace graft::sandbox {

/// An ExitStatus means that the call is dealt with: help or an error has been printed.
using Request =
    std::variant<ExitStatus, RunOptions, InspectOptions, CheckOptions, VerifyOptions, NewOptions>;

Request parseCommandLine(const std::vector<std::string>& words);

}  // namespace graft::sandbox
