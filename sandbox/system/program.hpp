// What this process has got from the system that started it.
#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace graft::sandbox {

/// Returns the words of the command line, the program's name first. They are UTF-8, and from now on
/// the standard streams are too, with no translation of line ends.
std::vector<std::string> beginProgram(int argc, const char* const* argv);

/// From now on standard output is reached only by `writeReservedOutput`. What any other code or a
/// program that it starts writes there goes to standard error, with no buffer.
void reserveStandardOutput();
bool writeReservedOutput(std::string_view bytes);

/// Sets an environment variable for later commands, unless it is set already. Call it before any
/// thread starts.
void setDefaultVariable(const char* variable, const std::filesystem::path& value);

/// Empty if it is not known.
std::filesystem::path programFile();

/// Nothing unless standard output is a terminal that can redraw a line. Zero if unknown.
std::optional<unsigned> columnsOfTerminal();

/// Waits for standard input, and gives what has come, which may be empty. Nothing at its end.
std::optional<std::string> readInput(std::chrono::milliseconds timeout);

}  // namespace graft::sandbox
