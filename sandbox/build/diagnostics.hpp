#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace graft::sandbox {

struct Diagnostic {
    /// Empty and zero if the tool has named no place.
    std::string file{};
    unsigned line = 0;
    std::string message{};

    /// Such as "game.cpp:12: expected ';'".
    std::string text() const;
};

/// The errors in what a failed build has printed: those of compilers, linkers and CMake, or else
/// its last line.
std::vector<Diagnostic> errorsIn(std::string_view output);

/// Without the sequences that colour a terminal's text.
std::string withoutColours(std::string_view output);

}  // namespace graft::sandbox
