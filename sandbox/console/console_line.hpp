// The grammar of a console line.
#pragma once

#include <graft/host/result.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace graft::sandbox {

/// Removes the first word from `line`. A word ends at a space, unless it is a JSON string.
host::Result<std::string> takeWord(std::string_view& line);

/// Without the white space around it.
std::string_view trimmed(std::string_view text);

/// Decimal digits and nothing else.
std::optional<std::uint64_t> parseCount(std::string_view text);

/// A decimal number and nothing else.
std::optional<double> parseNumber(std::string_view text);

}  // namespace graft::sandbox
