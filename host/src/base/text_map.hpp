#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>

namespace graft::host {

struct TextMapHash : std::hash<std::string_view> {
    using is_transparent = void;  // NOLINT(readability-identifier-naming): the standard's name
};

/// A hash map that owns its keys, and finds them by a `string_view`.
template <class T>
using TextMap = std::unordered_map<std::string, T, TextMapHash, std::equal_to<>>;

}  // namespace graft::host
