#pragma once

#include <graft/host/result.hpp>
#include <graft/host/value.hpp>

#include <string>
#include <string_view>

namespace graft::host {

/// Reads JSON in UTF-8 or UTF-16, which may have a byte order mark, comments and trailing commas.
/// It refuses a duplicate key, nesting beyond 128 levels, and more than 1 GiB.
Result<Value> parseJson(std::string_view text);

/// Writes one line of JSON. Handles become strings, and the null handle null. Numbers that JSON
/// lacks become "NaN", "Infinity" and "-Infinity". Bytes that are not UTF-8 become U+FFFD.
std::string toJson(const Value& value);

}  // namespace graft::host
