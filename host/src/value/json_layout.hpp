#pragma once

#include <graft/host/value.hpp>

#include <optional>
#include <string>
#include <string_view>

namespace graft::host {

inline constexpr std::size_t jsonLineWidth = 100;

/// A value that begins at `column`. If it does not fit that line, each further line begins with
/// `lineStart`, which is a line break and an indentation. With no `lineStart` it is one line.
std::string laidOut(const Value& value, std::optional<std::string_view> lineStart,
                    std::size_t column);

}  // namespace graft::host
