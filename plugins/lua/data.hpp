// Between a script's `data` table and the flat form in which the World keeps it. Each index into
// the stack is absolute, and `names` is that of the table from `pushFileNames`.
#pragma once

#include "file_tables.hpp"

namespace graft::lua {

/// Replaces all that the table at `table` has.
void restoreData(lua_State* state, const Data& data, int table, int names);

/// The data with the names that the file now gives to its keys, so that it has the paths of the
/// file's defaults.
Data withCurrentKeys(lua_State* state, const Data& data, int names);

/// Tells `check` of the file's tables that it meets.
Data dataAt(lua_State* state, int table, int names, FileTableCheck& check);

/// For the script of another file, where this one's functions and metatables mean nothing.
Data plainDataAt(lua_State* state, int table);

}  // namespace graft::lua
