// What this process has got from the system that started it.
#pragma once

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

/// Empty if it is not known.
std::filesystem::path programFile();

/// Nothing unless standard output is a terminal that can redraw a line. Zero if unknown.
std::optional<unsigned> columnsOfTerminal();

/// The input that can be read without waiting, which may be empty. Nothing at the end of input.
std::optional<std::string> waitingInput();

}  // namespace graft::sandbox
