#pragma once

#include "console/commands.hpp"

#include <iosfwd>

namespace graft::tools {

/// Runs one command. The console and the window both come through here. In Play, the handles of the
/// reply are strings.
Reply runLine(Game& game, std::string_view line);

/// Answers each line of `input` with one line of JSON, until the input ends or a stop is requested.
void runConsole(Game& game, std::istream& input, std::ostream& output);

/// As `runConsole`, for standard input while frames run. It never waits for input.
class NonBlockingConsole {
public:
    /// Answers the lines that have come. False once the input has ended.
    bool answer(Game& game, std::ostream& output);

private:
    std::string pending_;
};

}  // namespace graft::tools
