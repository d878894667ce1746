// Reading and editing the flat form of a script's data. docs/standard/lua.md lists its paths.
#pragma once

#include <graft/plugins/lua/data.hpp>

namespace graft::lua {

/// Suffixes of a path, which say what the value there is. `nilMark`: nil in spite of a default.
/// `sameMark`: the table at the path in the entry's text. `namedMark`: the file's value with the
/// name in that text. `fromMark`: a copy of such a value.
using detail::nilMark;
inline constexpr std::string_view sameMark = "[same]";
inline constexpr std::string_view namedMark = "[named]";
inline constexpr std::string_view fromMark = "[from]";

/// After the names of a table of the file: a hook has made it its own `__index`.
inline constexpr std::string_view ownIndexNote = " [own index]";

inline constexpr std::string_view metatableStep = "[metatable]";
/// With a number and a bracket, it is the path of a table that is held only as a key.
inline constexpr std::string_view keyStep = "[key ";

/// As a script would write it, for messages.
std::string shownPath(std::string_view path);

/// Removes and returns the first step, such as ".name" or "[2]".
std::string_view takeStep(std::string_view& path);
std::string withStep(std::string path, std::string_view step);
bool isIndex(std::string_view step);

/// The start of the text, up to the first dot, opening bracket or backslash.
inline std::string_view plainNameAt(std::string_view text) {
    std::size_t size = 0;
    while (size < text.size() && text[size] != '.' && text[size] != '[' && text[size] != '\\') {
        ++size;
    }
    return {text.data(), size};
}

/// The step for a key that is the table at a path, or what the file calls by a name.
std::string stepFor(std::string_view kind, std::string_view text);

/// Removes and returns the mark at the end. Empty if there is none.
std::string_view takeMark(std::string_view& path);

enum class Content { nothing, nil, value, table };

/// What is at a path that leads through no `sameMark` before its end.
Content contentAt(const Data& data, const std::string& path);

/// The path under which the entries of the table at `path` lie.
std::string resolvePath(const Data& data, std::string_view path);

/// The entries at `from` and below, with the prefix `from` replaced by `to`.
Data entriesMoved(const Data& data, const std::string& from, const std::string& to);

/// Makes the changes that lead from `before` to `after`, and leaves all else. A list that has
/// changed is written whole.
void applyChanges(Data& data, const Data& before, const Data& after);

}  // namespace graft::lua
