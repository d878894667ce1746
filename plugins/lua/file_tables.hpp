// Checks the file's own tables that data refers to. All slots share them and no save has them, so
// they must stay as the file left them. Stack indices are absolute. `names` is the index of the
// table from `pushFileNames`.
#pragma once

#include "interpreter.hpp"

#include <vector>

namespace graft::lua {

/// Records the current content of each named table.
void rememberFileTables(lua_State* state, int names);

/// Whether the file keeps its declared `data` in a variable too, so that a hook can change it.
bool canReachDeclaredData(lua_State* state, int names);

/// Whether data holds the table itself and no copy: it has a function, or the file uses it as a
/// key.
bool isHeldByName(lua_State* state, int names, int table);

/// Whether a hook has made the table its own `__index`, as many constructors do with their class.
/// No other change is kept.
bool hasGainedIndex(lua_State* state, int names, int table);
void restoreGainedIndex(lua_State* state, int table);

/// Makes a slot's copy `==` to the file's table, by a metatable that no script sees.
void setOriginal(lua_State* state, int copy, int original);
/// Pushes nothing if the table is no such copy.
bool pushOriginal(lua_State* state, int copy);

/// As `lua_getmetatable`, but it ignores the plugin's hidden metatables.
bool pushScriptMetatable(lua_State* state, int table);

/// Finds what a hook has changed in the file's tables that its data refers to.
class FileTableCheck {
public:
    FileTableCheck(lua_State* state, int names) : state_(state), names_(names) {}

    /// The slot has a copy of the table with the changes, so they are undone without an error.
    void addCopied(int table) { add(table, copied_); }
    /// A change to the table, or to a table that it leads to, is an error.
    void addShared(int table) { add(table, shared_); }

    /// For a file whose hooks can reach its declared `data`.
    void addDeclaredData();

    void finish();

    /// After a hook has failed: undoes the changes to each table that was ever checked.
    static void undoAll(lua_State* state, int names);

private:
    void add(int table, std::vector<const void*>& list);

    lua_State* state_;
    int names_;
    std::vector<const void*> copied_;
    std::vector<const void*> shared_;
};

}  // namespace graft::lua
