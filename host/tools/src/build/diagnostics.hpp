#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace graft::tools {

struct Diagnostic {
    /// Empty and zero if the tool has named no place.
    std::string file{};
    unsigned line = 0;
    std::string message{};

    /// Such as "game.cpp:12: expected ';'".
    std::string text() const;
};

/// The errors of compilers, linkers and CMake in a failed build's output, or else its last
/// informative line. An error in a header of the SDK or of the system gets the place in the user's
/// code that led there.
std::vector<Diagnostic> errorsIn(std::string_view output);

std::vector<std::string_view> linesOf(std::string_view text);

/// Without the sequences that colour a terminal's text.
std::string withoutColours(std::string_view output);

}  // namespace graft::tools
