// Converts between a script's `data` table and the flat form in which the World keeps it. Stack
// indices are absolute. `names` is the index of the table from `pushFileNames`.
#pragma once

#include "file_tables.hpp"

namespace graft::lua {

/// Removes the entries and the metatable of the table at `table`.
void clearTable(lua_State* state, int table);

/// The table at `table` has to be empty.
void restoreData(lua_State* state, const Data& data, int table, int names);

/// The data with the names that the file now gives to its keys, so that it has the paths of the
/// file's defaults.
Data withCurrentKeys(lua_State* state, const Data& data, int names);

/// Adds to `check` each of the file's tables that the data refers to.
Data dataAt(lua_State* state, int table, int names, FileTableCheck& check);

/// For the script of another file, where this file's functions and metatables mean nothing.
Data plainDataAt(lua_State* state, int table);

}  // namespace graft::lua
