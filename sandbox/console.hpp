#pragma once

#include "commands.hpp"

#include <iosfwd>

namespace graft::sandbox {

/// Answers each line of `input` with one line of JSON, until the input ends or a stop is requested.
void runConsole(Game& game, std::istream& input, std::ostream& output);

}  // namespace graft::sandbox
