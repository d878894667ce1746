#include "libraries.hpp"

#include "ordering.hpp"
#include "pattern_cost.hpp"

#include <algorithm>
#include <cmath>

namespace graft::lua {
namespace {

double numberAt(lua_State* state, int index, lua_Integer otherwise) {
    return static_cast<double>(luaL_optinteger(state, index, otherwise));
}

double sizeAt(lua_State* state, int index) {
    return static_cast<double>(textAt(state, index).size());
}

// What the functions that loop in C are charged, in instructions.

double costOfList(lua_State* state) {
    return static_cast<double>(plainLength(state, 1)) / 8;
}

double costOfInsert(lua_State* state) {
    const double all = costOfList(state);
    return lua_gettop(state) > 2 ? all : 0;
}

double costOfRemove(lua_State* state) {
    const double all = costOfList(state);
    return lua_gettop(state) > 1 ? all : 0;
}

template <int first>
double costOfRange(lua_State* state) {
    return numberAt(state, first + 1, plainLength(state, 1)) - numberAt(state, first, 1);
}

double costOfRep(lua_State* state) {
    return numberAt(state, 2, 0) / 16;
}

/// Real texts come nowhere near the worst case, so that is charged at a discount.
double costOfPattern(lua_State* state) {
    constexpr double discount = 200;
    const std::string_view pattern = textAt(state, 2);
    Interpreter::of(state).charge(static_cast<double>(pattern.size()));
    return worstStepsOf(pattern, textAt(state, 1).size()) / discount;
}

double costOfFind(lua_State* state) {
    return lua_toboolean(state, 4) != 0 ? sizeAt(state, 1) * (sizeAt(state, 2) + 16) / 1024
                                        : costOfPattern(state);
}

/// Its upvalue is the library's own function.
template <double (*cost)(lua_State*)>
int charged(lua_State* state) {
    Interpreter::of(state).charge(std::max(0.0, cost(state)));
    return lua_tocfunction(state, lua_upvalueindex(1))(state);
}

/// A finaliser would run outside the limits, and a weak table shows when the collector has run.
double checkMetatable(lua_State* state) {
    for (const char* key : {"__gc", "__mode"}) {
        lua_pushstring(state, key);
        if (lua_istable(state, 2) && lua_rawget(state, 2) != LUA_TNIL) {
            raise(state, std::string("a script's metatable cannot have ") + key);
        }
        lua_pop(state, 1);
    }
    return 0;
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

void pushLibraries(lua_State* state) {
    open(state, LUA_GNAME, luaopen_base);
    // The handler of an xpcall would run outside the limits.
    erase(state, {"_G", "collectgarbage", "dofile", "load", "loadfile", "warn", "xpcall"});
    wrap(state, "next", orderedNext);
    wrap(state, "pairs", orderedPairs);
    wrap(state, "print", printToLog);
    wrap(state, "setmetatable", charged<checkMetatable>);

    open(state, LUA_MATHLIBNAME, luaopen_math);
    erase(state, {"randomseed"});
    wrap(state, "random", worldRandom);

    open(state, LUA_TABLIBNAME, luaopen_table);
    wrap(state, "concat", charged<costOfRange<3>>);
    wrap(state, "insert", charged<costOfInsert>);
    wrap(state, "move", charged<costOfRange<2>>);
    wrap(state, "remove", charged<costOfRemove>);
    wrap(state, "sort", stableSort);
    wrap(state, "unpack", charged<costOfRange<2>>);

    open(state, LUA_STRLIBNAME, luaopen_string);
    erase(state, {"dump"});
    wrap(state, "find", charged<costOfFind>);
    wrap(state, "rep", charged<costOfRep>);
    for (const char* name : {"gmatch", "gsub", "match"}) {
        wrap(state, name, charged<costOfPattern>);
    }
    // All scripts share the metatable of strings, so it is hidden.
    lua_pushliteral(state, "");
    lua_getmetatable(state, -1);
    lua_pushboolean(state, 0);
    lua_setfield(state, -2, "__metatable");

    open(state, LUA_UTF8LIBNAME, luaopen_utf8);
    lua_pop(state, 6);
}

}  // namespace graft::lua
