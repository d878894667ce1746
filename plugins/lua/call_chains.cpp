#include "call_chains.hpp"

namespace graft::lua {
namespace {

/// Its address is the key of the weak set of metatables, in the registry.
constexpr char watchedKey = 0;

void pushWeakSet(lua_State* state) {
    lua_newtable(state);
    lua_newtable(state);
    lua_pushliteral(state, "k");
    lua_setfield(state, -2, "__mode");
    lua_setmetatable(state, -2);
}

int refuseCall(lua_State* state) {
    raise(state, "a chain of __call is too long, or leads back to itself");
}

/// Counts up to `most` links, from the metatable at the top. `name` is the index of "__call".
std::size_t countLinks(lua_State* state, int name, std::size_t most) {
    const int top = lua_gettop(state);
    std::size_t links = 0;
    lua_pushvalue(state, name);
    for (int metatable = top; links < most && lua_rawget(state, metatable) == LUA_TTABLE &&
                              lua_getmetatable(state, -1) != 0;
         metatable = top + 1, ++links) {
        lua_replace(state, top + 1);
        lua_settop(state, top + 1);
        lua_pushvalue(state, name);
    }
    lua_settop(state, top);
    return links;
}

/// Pushes the field `name` of the table at the top, and returns whether it is a table.
bool pushesTable(lua_State* state, const char* name) {
    lua_pushstring(state, name);
    return lua_rawget(state, -2) == LUA_TTABLE;
}

/// Whether a table is the `__call` of the value at the top, of its metatable, or of a table that
/// gets its assignments. It pops the value.
bool popIsNearLink(lua_State* state) {
    constexpr int mostForwards = 4;
    const int below = lua_gettop(state) - 1;
    bool isNear = false;
    for (int forwards = 0; !isNear && lua_istable(state, -1); ++forwards) {
        isNear = forwards == mostForwards || pushesTable(state, "__call");
        if (isNear || lua_getmetatable(state, below + 1) == 0) {
            break;
        }
        isNear = pushesTable(state, "__call");
        lua_pop(state, 1);
        pushesTable(state, "__newindex");
        lua_replace(state, below + 1);
        lua_settop(state, below + 1);
    }
    lua_settop(state, below);
    return isNear;
}

}  // namespace

void watchForCallChains(lua_State* state, int metatable) {
    if (lua_rawgetp(state, LUA_REGISTRYINDEX, &watchedKey) == LUA_TNIL) {
        lua_pop(state, 1);
        pushWeakSet(state);
        lua_pushvalue(state, -1);
        lua_rawsetp(state, LUA_REGISTRYINDEX, &watchedKey);
    }
    lua_pushvalue(state, metatable);
    lua_pushboolean(state, 1);
    lua_rawset(state, -3);
    lua_pop(state, 1);
}

void finaliseEachCycle(lua_State* state, lua_CFunction finaliser) {
    lua_newtable(state);
    lua_newtable(state);
    lua_pushcfunction(state, finaliser);
    lua_setfield(state, -2, "__gc");
    lua_setmetatable(state, -2);
    lua_pop(state, 1);
}

void keepFinalising(lua_State* state) {
    lua_getmetatable(state, 1);
    lua_setmetatable(state, 1);
}

void hurryCollector(lua_State* state, bool hurries) {
    // The logarithms of a step's size: more than any heap, and Lua's default.
    constexpr int wholeCycle = 40;
    constexpr int usualStep = 13;
    lua_gc(state, LUA_GCINC, 0, 0, hurries ? wholeCycle : usualStep);
    if (hurries) {
        lua_gc(state, LUA_GCRESTART);
    }
}

// An assignment leaves its table in a register or an upvalue. `rawset` and `setmetatable` return
// theirs. A hook runs in the function's own frame, so its stack begins with those registers.
bool mayHaveLinkedCalls(lua_State* state, lua_Debug& frame) {
    const int registers = lua_gettop(state);
    bool isNear = false;
    for (int place = 1; !isNear && place <= registers; ++place) {
        lua_pushvalue(state, place);
        isNear = popIsNearLink(state);
    }
    lua_getinfo(state, "f", &frame);
    for (int place = 1; !isNear && lua_getupvalue(state, registers + 1, place) != nullptr;
         ++place) {
        isNear = popIsNearLink(state);
    }
    lua_settop(state, registers);
    return isNear;
}

std::size_t cutCallChains(lua_State* state) {
    constexpr std::size_t mostLinks = 100;
    lua_pushliteral(state, "__call");
    const int name = lua_gettop(state);
    std::size_t read = 0;
    lua_rawgetp(state, LUA_REGISTRYINDEX, &watchedKey);
    for (lua_pushnil(state); lua_next(state, name + 1) != 0;) {
        lua_pop(state, 1);
        const std::size_t links = countLinks(state, name, mostLinks);
        if (links == mostLinks) {
            lua_pushvalue(state, name);
            lua_pushcfunction(state, refuseCall);
            lua_rawset(state, -3);
        }
        read += 1 + links;
    }
    lua_settop(state, name - 1);
    return read;
}

void compactWatchedMetatables(lua_State* state) {
    pushWeakSet(state);
    lua_rawgetp(state, LUA_REGISTRYINDEX, &watchedKey);
    for (lua_pushnil(state); lua_next(state, -2) != 0;) {
        lua_pushvalue(state, -2);
        lua_insert(state, -2);
        lua_rawset(state, -5);
    }
    lua_pop(state, 1);
    lua_rawsetp(state, LUA_REGISTRYINDEX, &watchedKey);
}

}  // namespace graft::lua
