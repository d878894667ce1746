// Reading and editing the flat form of a script's data. docs/standard/lua.md lists its paths.
#pragma once

#include <graft/plugins/lua/data.hpp>

namespace graft::lua {

/// After a path, each says that the entry describes the value there: it is nil in spite of a
/// default; it is the table at the entry's text; it is what the file calls by that text; or it
/// is a copy of that.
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

/// Removes the first step, such as ".name" or "[2]", and gives it.
std::string_view takeStep(std::string_view& path);
std::string withStep(std::string path, std::string_view step);
bool isIndex(std::string_view step);

/// The step for a key that is the table at a path, or what the file calls by a name.
std::string stepFor(std::string_view kind, std::string_view text);

/// Removes the mark at the end, and gives it. Empty if there is none.
std::string_view takeMark(std::string_view& path);

enum class Holding { nothing, nil, value, table };

/// What is at a path that leads through no `sameMark` before its end.
Holding holdingAt(const Data& data, const std::string& path);

/// The path under which the entries of the table at `path` lie.
std::string homeOf(const Data& data, std::string_view path);

/// The entries at `from` and below, with `to` in its place.
Data entriesMoved(const Data& data, const std::string& from, const std::string& to);

/// Makes the changes that lead from `before` to `after`, and leaves all else. A list that has
/// changed is written whole.
void applyChanges(Data& data, const Data& before, const Data& after);

}  // namespace graft::lua
