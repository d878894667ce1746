#pragma once

#include <algorithm>
#include <iostream>
#include <string>
#include <string_view>

namespace graft::sandbox {

/// A message may hold a plugin's own words, which must not forge a line or steer the terminal.
inline void printLine(std::string_view label, std::string text) {
    std::replace_if(
        text.begin(), text.end(), [](unsigned char byte) { return byte < ' ' || byte == 0x7f; },
        '?');
    std::cout << label << text << '\n';
}

}  // namespace graft::sandbox
