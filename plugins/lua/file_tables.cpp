#include "file_tables.hpp"

#include "file_names.hpp"
#include "key_index.hpp"

#include <cmath>
#include <set>

namespace graft::lua {
namespace {

// In the table of names.

/// For each table, a copy of the entries and the metatable that the file gave it.
constexpr lua_Integer recordsKey = 2;
/// The set of the tables that data holds by name.
constexpr lua_Integer byNameKey = 3;
/// The tables that have been checked, by their addresses.
constexpr lua_Integer checkedKey = 4;

// In the hidden metatable of a copy.
constexpr lua_Integer originalKey = 1;
constexpr lua_Integer ownMetatableKey = 2;
constexpr char copyTag = 0;

/// Pushes `names[key][table]`, and returns its type.
int pushFor(lua_State* state, int names, lua_Integer key, int table) {
    lua_rawgeti(state, names, key);
    lua_pushvalue(state, table);
    const int type = lua_rawget(state, -2);
    lua_remove(state, -2);
    return type;
}

/// Pushes nothing if the table is no copy.
bool pushOfCopy(lua_State* state, int table, lua_Integer key) {
    if (lua_getmetatable(state, table) == 0) {
        return false;
    }
    if (lua_rawgetp(state, -1, &copyTag) == LUA_TNIL) {
        lua_pop(state, 2);
        return false;
    }
    lua_rawgeti(state, -2, key);
    lua_replace(state, -3);
    lua_pop(state, 1);
    return true;
}

int haveSameOriginal(lua_State* state) {
    for (const int side : {1, 2}) {
        if (!pushOriginal(state, side)) {
            lua_pushvalue(state, side);
        }
    }
    lua_pushboolean(state, lua_rawequal(state, -1, -2));
    return 1;
}

/// Copies the metatable too.
void copyEntries(lua_State* state, int from, int to) {
    for (lua_pushnil(state); lua_next(state, from) != 0;) {
        lua_pushvalue(state, -2);
        lua_insert(state, -2);
        lua_rawset(state, to);
    }
    if (!KeyIndex::pushMetatable(state, from)) {
        lua_pushnil(state);
    }
    lua_setmetatable(state, to);
}

/// For the key and the value at the top.
bool isOwnIndex(lua_State* state, int table) {
    return lua_rawequal(state, -1, table) != 0 && lua_type(state, -2) == LUA_TSTRING &&
           textAt(state, -2) == "__index";
}

/// Calls `visit(index)` for the tables that the record leads to, up to the first difference.
template <class Visit>
bool isAsRecorded(lua_State* state, int table, int record, Visit visit) {
    const int top = lua_gettop(state);
    int surplus = 0;
    bool isSame = true;
    for (lua_pushnil(state); isSame && lua_next(state, table) != 0; lua_settop(state, top + 1)) {
        const bool mayBeNew = isOwnIndex(state, table);
        lua_pushvalue(state, top + 1);
        if (const int type = lua_rawget(state, record); type != LUA_TNIL || !mayBeNew) {
            ++surplus;
            isSame = lua_rawequal(state, -1, -2) != 0 ||
                     (std::isnan(lua_tonumber(state, -1)) && std::isnan(lua_tonumber(state, -2)));
            visit(top + 3);
        }
    }
    lua_settop(state, top);
    for (lua_pushnil(state); lua_next(state, record) != 0; lua_pop(state, 1)) {
        --surplus;
    }
    for (const int each : {table, record}) {
        if (!KeyIndex::pushMetatable(state, each)) {
            lua_pushnil(state);
        }
    }
    isSame = isSame && surplus == 0 && lua_rawequal(state, -1, -2) != 0;
    visit(top + 2);
    lua_settop(state, top);
    return isSame;
}

/// Returns whether the table had changed.
template <class Visit>
bool undoChanges(lua_State* state, int names, int table, Visit visit) {
    pushFor(state, names, recordsKey, table);
    const int record = lua_gettop(state);
    const bool isChanged = !isAsRecorded(state, table, record, visit);
    if (isChanged) {
        KeyIndex::forget(state, table);
        for (lua_pushnil(state); lua_next(state, table) != 0; lua_settop(state, record + 1)) {
            if (!isOwnIndex(state, table)) {
                lua_pushvalue(state, -2);
                lua_pushnil(state);
                lua_rawset(state, table);
            }
        }
        copyEntries(state, record, table);
    }
    lua_pop(state, 1);
    return isChanged;
}

void visitNothing(int /*index*/) {}

/// Adds the table to the set if it holds a function, and adds each key that is a table. Returns the
/// number of entries.
int findHeldByName(lua_State* state, int table, int set) {
    int entries = 0;
    for (lua_pushnil(state); lua_next(state, table) != 0; lua_pop(state, 1), ++entries) {
        const int key = lua_gettop(state) - 1;
        for (const int held :
             {lua_isfunction(state, -1) ? table : 0, lua_istable(state, key) ? key : 0}) {
            if (held != 0) {
                lua_pushvalue(state, held);
                lua_pushboolean(state, 1);
                lua_rawset(state, set);
            }
        }
    }
    return entries;
}

}  // namespace

void rememberFileTables(lua_State* state, int names) {
    // No data could hold a copy of a larger table, and its record would take much memory.
    constexpr int mostEntries = 1 << 16;
    const int records = lua_gettop(state) + 1;
    const int byName = records + 1;
    const int table = byName + 1;
    lua_newtable(state);
    lua_newtable(state);
    for (lua_pushnil(state); lua_next(state, names) != 0; lua_settop(state, table)) {
        if (lua_istable(state, table) && findHeldByName(state, table, byName) <= mostEntries) {
            lua_pushvalue(state, table);
            lua_newtable(state);
            copyEntries(state, table, lua_gettop(state));
            lua_rawset(state, records);
        }
    }
    lua_rawseti(state, names, byNameKey);
    lua_rawseti(state, names, recordsKey);
    lua_newtable(state);
    lua_rawseti(state, names, checkedKey);
}

bool canReachDeclaredData(lua_State* state, int names) {
    pushDeclaredData(state, names);
    const bool hasRecord = pushFor(state, names, recordsKey, lua_gettop(state)) == LUA_TTABLE;
    lua_pop(state, 2);
    return hasRecord;
}

bool isHeldByName(lua_State* state, int names, int table) {
    const bool isHeld = pushFor(state, names, byNameKey, table) != LUA_TNIL;
    lua_pop(state, 1);
    return isHeld;
}

bool hasGainedIndex(lua_State* state, int names, int table) {
    const int top = lua_gettop(state);
    bool hasGained = false;
    if (pushFor(state, names, recordsKey, table) == LUA_TTABLE) {
        lua_pushliteral(state, "__index");
        lua_pushvalue(state, -1);
        lua_rawget(state, table);
        lua_insert(state, -2);
        hasGained = lua_rawget(state, top + 1) == LUA_TNIL && lua_rawequal(state, -2, table) != 0;
    }
    lua_settop(state, top);
    return hasGained;
}

void restoreGainedIndex(lua_State* state, int table) {
    lua_pushliteral(state, "__index");
    if (lua_rawget(state, table) == LUA_TNIL) {
        KeyIndex::forget(state, table);
        lua_pushliteral(state, "__index");
        lua_pushvalue(state, table);
        lua_rawset(state, table);
    }
    lua_pop(state, 1);
}

void setOriginal(lua_State* state, int copy, int original) {
    lua_createtable(state, 2, 2);
    const int hidden = lua_gettop(state);
    lua_pushcfunction(state, haveSameOriginal);
    lua_setfield(state, hidden, "__eq");
    if (lua_getmetatable(state, copy) != 0) {
        for (lua_pushnil(state); lua_next(state, hidden + 1) != 0; lua_settop(state, hidden + 2)) {
            if (lua_type(state, -2) == LUA_TSTRING && textAt(state, -2).starts_with("__")) {
                lua_pushvalue(state, -2);
                lua_insert(state, -2);
                lua_rawset(state, hidden);
            }
        }
        lua_rawseti(state, hidden, ownMetatableKey);
        Interpreter::of(state).noteMetatable(hidden);
    }
    lua_pushvalue(state, original);
    lua_rawseti(state, hidden, originalKey);
    lua_pushboolean(state, 1);
    lua_rawsetp(state, hidden, &copyTag);
    lua_setmetatable(state, copy);
}

bool pushOriginal(lua_State* state, int copy) {
    return pushOfCopy(state, copy, originalKey);
}

bool pushScriptMetatable(lua_State* state, int table) {
    if (!pushOfCopy(state, table, ownMetatableKey)) {
        return KeyIndex::pushMetatable(state, table);
    }
    const bool hasOne = lua_istable(state, -1);
    lua_pop(state, hasOne ? 0 : 1);
    return hasOne;
}

void FileTableCheck::add(int table, std::vector<const void*>& list) {
    if (!lua_istable(state_, table)) {
        return;
    }
    if (pushFor(state_, names_, recordsKey, table) == LUA_TTABLE) {
        list.push_back(lua_topointer(state_, table));
        lua_rawgeti(state_, names_, checkedKey);
        lua_pushvalue(state_, table);
        lua_rawsetp(state_, -2, list.back());
        lua_pop(state_, 1);
    }
    lua_pop(state_, 1);
}

void FileTableCheck::addDeclaredData() {
    luaL_checkstack(state_, 8, nullptr);
    pushDeclaredData(state_, names_);
    addShared(lua_gettop(state_));
    lua_pop(state_, 1);
}

void FileTableCheck::finish() {
    if (copied_.empty() && shared_.empty()) {
        return;
    }
    luaL_checkstack(state_, 16, nullptr);
    lua_rawgeti(state_, names_, checkedKey);
    const int table = lua_gettop(state_) + 1;
    for (const void* const address : copied_) {
        lua_rawgetp(state_, table - 1, address);
        undoChanges(state_, names_, table, visitNothing);
        lua_pop(state_, 1);
    }
    for (std::set<const void*> seen; !shared_.empty(); lua_pop(state_, 1)) {
        const void* const address = shared_.back();
        shared_.pop_back();
        lua_rawgetp(state_, table - 1, address);
        if (seen.insert(address).second &&
            undoChanges(state_, names_, table, [&](int inner) { addShared(inner); })) {
            lua_rawget(state_, names_);
            raise(state_, "a hook has changed " + std::string(textAt(state_, -1)) +
                              ", a table of the file that the data refers to, and the World cannot "
                              "keep that; keep what changes in a table of data's own");
        }
    }
    lua_pop(state_, 1);
}

void FileTableCheck::undoAll(lua_State* state, int names) {
    luaL_checkstack(state, 16, nullptr);
    lua_rawgeti(state, names, checkedKey);
    for (lua_pushnil(state); lua_next(state, -2) != 0; lua_pop(state, 1)) {
        undoChanges(state, names, lua_gettop(state), visitNothing);
    }
    lua_pop(state, 1);
}

}  // namespace graft::lua
