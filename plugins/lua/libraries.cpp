#include "libraries.hpp"

#include "file_tables.hpp"
#include "key_index.hpp"
#include "mathematics.hpp"
#include "ordering.hpp"
#include "searching.hpp"
#include "sequences.hpp"

#include <algorithm>
#include <cmath>

namespace graft::lua {
namespace {

double numberAt(lua_State* state, int index, lua_Integer otherwise) {
    return static_cast<double>(luaL_optinteger(state, index, otherwise));
}

// What the functions that loop in C are charged, in instructions.

/// `table.insert` and `table.remove` shift the elements from a position on. A call with `arguments`
/// arguments has a position. They refuse a position outside the list.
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

constexpr double bytesReadAnInstruction = 64;

/// For a function that reads all of its strings.
double costOfText(lua_State* state) {
    double bytes = 0;
    for (int index = lua_gettop(state); index > 0; --index) {
        bytes += lua_type(state, index) == LUA_TSTRING
                     ? static_cast<double>(lua_rawlen(state, index))
                     : 0;
    }
    return bytes / bytesReadAnInstruction;
}

/// `string.unpack` reads its format, and may read little of its data.
double costOfFormat(lua_State* state) {
    return static_cast<double>(textAt(state, 1).size()) / bytesReadAnInstruction;
}

/// For a function that reads a string between two positions. Without the second position, it reads
/// to the end or only at the first.
template <bool readsToTheEnd>
double costOfPart(lua_State* state) {
    const auto size = static_cast<double>(textAt(state, 1).size());
    const auto placeOf = [&](double position) {
        return std::clamp(position < 0 ? size + position : position, 0.0, size);
    };
    const double first = numberAt(state, 2, 1);
    const double last =
        lua_isnoneornil(state, 3) && !readsToTheEnd ? first : numberAt(state, 3, -1);
    return (placeOf(last) - placeOf(first)) / bytesReadAnInstruction;
}

double costOfOffset(lua_State* state) {
    return std::min(std::abs(numberAt(state, 2, 0)), static_cast<double>(textAt(state, 1).size())) /
           bytesReadAnInstruction;
}

/// How many tables an element that the argument lacks may be looked for in.
double linksBehind(lua_State* state, int argument) {
    constexpr int mostLinks = 2000;  // Lua's own limit.
    int links = 0;
    for (const char* event : {"__index", "__newindex"}) {
        lua_pushvalue(state, argument);
        for (int type = LUA_TTABLE; type == LUA_TTABLE && links < mostLinks;) {
            type = luaL_getmetafield(state, -1, event);
            if (type != LUA_TNIL) {
                lua_remove(state, -2);
                ++links;
            }
        }
        lua_pop(state, 1);
    }
    return links;
}

/// For a function of `table`, each of whose steps may follow chains of `__index` and `__newindex`.
/// `other` is the argument that may be a second table.
template <double (*cost)(lua_State*), int other = 0>
double withChains(lua_State* state) {
    constexpr double linksAnInstruction = 8;
    const double steps = cost(state);
    const double links = linksBehind(state, 1) +
                         (other != 0 && lua_gettop(state) >= other ? linksBehind(state, other) : 0);
    return steps * (1 + std::floor(links / linksAnInstruction));
}

/// For a wrapper whose upvalue is the library's own function.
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
        Interpreter::of(state).noteMetatable(2);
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

/// `wrap` and `erase` change the table at the top.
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
    wrap(state, "tonumber", charged<costOfText>);
    lua_pushcfunction(state, runSequence);
    lua_setfield(state, -2, "sequence");

    open(state, LUA_MATHLIBNAME, luaopen_math);
    erase(state, {"randomseed"});
    wrap(state, "random", worldRandom);
    usePortableMath(state);

    open(state, LUA_TABLIBNAME, luaopen_table);
    wrap(state, "concat", charged<withChains<costOfRange<3>>>);
    wrap(state, "insert", charged<withChains<costOfShift<3>>>);
    wrap(state, "move", charged<withChains<costOfRange<2>, 5>>);
    wrap(state, "remove", charged<withChains<costOfShift<2>>>);
    wrap(state, "sort", stableSort);
    wrap(state, "unpack", charged<withChains<costOfRange<2>>>);

    open(state, LUA_STRLIBNAME, luaopen_string);
    erase(state, {"dump"});
    wrap(state, "find", stringFind);
    wrap(state, "gmatch", stringGmatch);
    wrap(state, "gsub", stringGsub);
    wrap(state, "match", stringMatch);
    wrap(state, "rep", charged<costOfRep>);
    wrap(state, "byte", charged<costOfPart<false>>);
    wrap(state, "unpack", charged<costOfFormat>);
    for (const char* name : {"format", "lower", "pack", "packsize", "reverse", "upper"}) {
        wrap(state, name, charged<costOfText>);
    }
    // All scripts share the metatable of strings, so it is hidden.
    lua_pushliteral(state, "");
    lua_getmetatable(state, -1);
    lua_pushboolean(state, 0);
    lua_setfield(state, -2, "__metatable");

    open(state, LUA_UTF8LIBNAME, luaopen_utf8);
    wrap(state, "codepoint", charged<costOfPart<false>>);
    wrap(state, "len", charged<costOfPart<true>>);
    wrap(state, "offset", charged<costOfOffset>);
    lua_pop(state, 6);
}

}  // namespace graft::lua
