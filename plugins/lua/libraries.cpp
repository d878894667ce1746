#include "libraries.hpp"

#include "file_tables.hpp"
#include "key_index.hpp"
#include "ordering.hpp"
#include "searching.hpp"

#include <algorithm>
#include <cmath>

namespace graft::lua {
namespace {

double numberAt(lua_State* state, int index, lua_Integer otherwise) {
    return static_cast<double>(luaL_optinteger(state, index, otherwise));
}

// What the functions that loop in C are charged, in instructions.

/// `table.insert` and `table.remove` shift the elements from their position on. They take one if
/// they have so many arguments, and refuse one that lies outside the list.
template <int arguments>
double costOfShift(lua_State* state) {
    const auto length = static_cast<double>(plainLength(state, 1));
    const double position = lua_gettop(state) >= arguments ? numberAt(state, 2, 0) : 0;
    return position >= 1 ? (length - position) / 8 : 0;
}

template <int first>
double costOfRange(lua_State* state) {
    return numberAt(state, first + 1, plainLength(state, 1)) - numberAt(state, first, 1);
}

double costOfRep(lua_State* state) {
    return numberAt(state, 2, 0) / 16;
}

/// For a stand-in whose upvalue is the library's own function.
int callOriginal(lua_State* state) {
    return lua_tocfunction(state, lua_upvalueindex(1))(state);
}

template <double (*cost)(lua_State*)>
int charged(lua_State* state) {
    Interpreter::of(state).charge(std::max(0.0, cost(state)));
    return callOriginal(state);
}

int getMetatable(lua_State* state) {
    if (!lua_istable(state, 1) || luaL_getmetafield(state, 1, "__metatable") != LUA_TNIL) {
        return callOriginal(state);
    }
    if (!pushScriptMetatable(state, 1)) {
        lua_pushnil(state);
    }
    return 1;
}

int setMetatable(lua_State* state) {
    if (lua_istable(state, 2)) {
        checkMetatable(state, 2);
    }
    luaL_checktype(state, 1, LUA_TTABLE);
    KeyIndex::forget(state, 1);
    return callOriginal(state);
}

int setRaw(lua_State* state) {
    luaL_checktype(state, 1, LUA_TTABLE);
    luaL_checkany(state, 3);
    lua_settop(state, 3);
    lua_pushvalue(state, 2);
    lua_insert(state, 3);
    lua_rawset(state, 1);
    KeyIndex::noteKey(state, 1, 2);
    lua_settop(state, 1);
    return 1;
}

int worldRandom(lua_State* state) {
    const Random random = Interpreter::of(state).caller().self.world().random();
    if (lua_gettop(state) == 0) {
        lua_pushnumber(state, random.unit());
        return 1;
    }
    const auto low =
        static_cast<std::uint64_t>(lua_gettop(state) > 1 ? luaL_checkinteger(state, 1) : 1);
    const lua_Integer high = luaL_checkinteger(state, lua_gettop(state) > 1 ? 2 : 1);
    luaL_argcheck(state, static_cast<lua_Integer>(low) <= high, 1, "interval is empty");
    const std::uint64_t span = static_cast<std::uint64_t>(high) - low + 1;
    const std::uint64_t bits = random.bits();
    const std::uint64_t drawn = low + (span != 0 ? bits % span : bits);
    lua_pushinteger(state, static_cast<lua_Integer>(drawn));
    return 1;
}

int printToLog(lua_State* state) {
    std::string line;
    for (int index = 1, count = lua_gettop(state);
         index <= count && line.size() < Interpreter::longestLine; ++index) {
        luaL_tolstring(state, index, nullptr);
        line.append(index > 1 ? " " : "")
            .append(textAt(state, -1).substr(0, Interpreter::longestLine));
        lua_pop(state, 1);
    }
    Interpreter::of(state).log({}, line);
    return 0;
}

/// Each concerns the table at the top.
void wrap(lua_State* state, const char* name, lua_CFunction wrapper) {
    lua_getfield(state, -1, name);
    lua_pushcclosure(state, wrapper, 1);
    lua_setfield(state, -2, name);
}

void erase(lua_State* state, std::initializer_list<const char*> names) {
    for (const char* name : names) {
        lua_pushnil(state);
        lua_setfield(state, -2, name);
    }
}

void open(lua_State* state, const char* name, lua_CFunction library) {
    luaL_requiref(state, name, library, 1);
}

}  // namespace

// A finaliser would run outside the limits, and a weak table shows when the collector has run.
void checkMetatable(lua_State* state, int metatable) {
    for (const char* key : {"__gc", "__mode"}) {
        lua_pushstring(state, key);
        if (lua_rawget(state, metatable) != LUA_TNIL) {
            raise(state, std::string("a script's metatable cannot have ") + key);
        }
        lua_pop(state, 1);
    }
}

void swapStringMethods(lua_State* state) {
    lua_pushliteral(state, "__index");
    lua_getmetatable(state, -1);
    lua_getfield(state, -1, "__index");
    lua_pushvalue(state, -4);
    lua_setfield(state, -3, "__index");
    lua_replace(state, -4);
    lua_pop(state, 2);
}

void pushLibraries(lua_State* state) {
    open(state, LUA_GNAME, luaopen_base);
    // The handler of an xpcall would run outside the limits.
    erase(state, {"_G", "collectgarbage", "dofile", "load", "loadfile", "warn", "xpcall"});
    wrap(state, "getmetatable", getMetatable);
    wrap(state, "next", orderedNext);
    wrap(state, "pairs", orderedPairs);
    wrap(state, "print", printToLog);
    wrap(state, "rawset", setRaw);
    wrap(state, "setmetatable", setMetatable);

    open(state, LUA_MATHLIBNAME, luaopen_math);
    erase(state, {"randomseed"});
    wrap(state, "random", worldRandom);

    open(state, LUA_TABLIBNAME, luaopen_table);
    wrap(state, "concat", charged<costOfRange<3>>);
    wrap(state, "insert", charged<costOfShift<3>>);
    wrap(state, "move", charged<costOfRange<2>>);
    wrap(state, "remove", charged<costOfShift<2>>);
    wrap(state, "sort", stableSort);
    wrap(state, "unpack", charged<costOfRange<2>>);

    open(state, LUA_STRLIBNAME, luaopen_string);
    erase(state, {"dump"});
    wrap(state, "find", stringFind);
    wrap(state, "gmatch", stringGmatch);
    wrap(state, "gsub", stringGsub);
    wrap(state, "match", stringMatch);
    wrap(state, "rep", charged<costOfRep>);
    // All scripts share the metatable of strings, so it is hidden.
    lua_pushliteral(state, "");
    lua_getmetatable(state, -1);
    lua_pushboolean(state, 0);
    lua_setfield(state, -2, "__metatable");

    open(state, LUA_UTF8LIBNAME, luaopen_utf8);
    lua_pop(state, 6);
}

}  // namespace graft::lua
