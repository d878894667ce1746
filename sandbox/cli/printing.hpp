// Keeps what plugins print out of standard output, when that is data for other programs.
#pragma once

#include <ostream>
#include <string>
#include <string_view>

namespace graft::sandbox {

/// Call it before any plugin is loaded. From then on, `std::cout` and `printf` lead to standard
/// error, and only `dataOutput` leads to standard output.
void beginDataOutput();

/// It writes when it is flushed.
std::ostream& dataOutput();

/// A message may hold a plugin's own words, which must not forge a line or steer the terminal.
void printLine(std::string_view label, std::string text);

}  // namespace graft::sandbox
