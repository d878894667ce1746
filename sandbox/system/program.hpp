// What this process has got from the system that started it.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace graft::sandbox {

/// Gives the words of the command line, the program's name first. They are UTF-8, and from now on
/// the standard streams are too, with no translation of line ends.
std::vector<std::string> beginProgram(int argc, const char* const* argv);

/// Empty if it is not known.
std::filesystem::path programFile();

/// Nothing unless standard output is a terminal that can redraw a line. Zero if it does not say.
std::optional<unsigned> columnsOfTerminal();

/// What standard input has at hand, which may be no text. Nothing at its end.
std::optional<std::string> waitingInput();

}  // namespace graft::sandbox
