#include "tick_tables.hpp"

#include <utility>

namespace graft::lua {
namespace {

constexpr int membersOfTick = 5;

bool isSameTick(const Tick& one, const Tick& other) {
    return one.frame == other.frame && one.time == other.time && one.dt == other.dt &&
           one.alpha == other.alpha && one.unscaledDt == other.unscaledDt;
}

void pushNewTick(lua_State* state, const Tick& tick) {
    lua_createtable(state, 0, membersOfTick);
    for (const auto& [name, value] : {std::pair<const char*, double>("dt", tick.dt),
                                      {"time", tick.time},
                                      {"alpha", tick.alpha},
                                      {"unscaledDt", tick.unscaledDt}}) {
        lua_pushnumber(state, value);
        lua_setfield(state, -2, name);
    }
    lua_pushinteger(state, static_cast<lua_Integer>(tick.frame));
    lua_setfield(state, -2, "frame");
}

}  // namespace

void TickTables::push(lua_State* state, const Tick& tick, bool isOnlyRead) {
    if (!isOnlyRead) {
        pushNewTick(state, tick);
    } else {
        if (shared_ == LUA_NOREF || !isSameTick(tick, sharedTick_)) {
            pushNewTick(state, tick);
            luaL_unref(state, LUA_REGISTRYINDEX,
                       std::exchange(shared_, luaL_ref(state, LUA_REGISTRYINDEX)));
            sharedTick_ = tick;
        }
        lua_rawgeti(state, LUA_REGISTRYINDEX, shared_);
    }
    Interpreter::of(state).charge(membersOfTick);
}

}  // namespace graft::lua
