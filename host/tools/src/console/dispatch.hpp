// From a line to the built-in command that it names.
#pragma once

#include "console/commands.hpp"

namespace graft::tools {

/// Takes the name from the front of `line`, and before it the word `also`, if that is there.
host::Result<std::string> takeName(std::string_view& line, Invocation& invocation);

/// The first word of a usage.
std::string_view nameIn(std::string_view usage);

/// Null if there is none.
const BuiltInCommand* findBuiltIn(std::string_view name);

/// Checks the rest of a line against a usage.
host::Status readArguments(const Game& game, std::string_view usage, bool isAboutPast,
                           std::string_view line, Invocation& invocation);

/// In Play, the handles of the reply are strings.
Reply runBuiltIn(Game& game, const BuiltInCommand& command, Invocation invocation);

/// All of those steps, for a command that is made of others. The line has to name a built-in one.
Reply runLine(Game& game, std::string_view line);

}  // namespace graft::tools
