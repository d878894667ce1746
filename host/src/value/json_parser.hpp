#pragma once

#include <graft/host/result.hpp>
#include <graft/host/value.hpp>

#include <cstdint>
#include <string_view>
#include <vector>

namespace graft::host {

struct ParsedJson {
    Status status;
    /// Zero if the failure has no line.
    std::uint32_t failedLine = 0;
    Value root{};
    /// The line of each value, in the order in which the values begin.
    std::vector<std::uint32_t> lines{};
};

/// The parser behind `parseJson` and `Document::parse`.
ParsedJson parseWithLines(std::string_view bytes);

/// For a text that parses.
bool hasComments(std::string_view bytes);

}  // namespace graft::host
