// Stand-ins for the functions whose order Lua leaves to addresses and to the clock.
#pragma once

#include "interpreter.hpp"

namespace graft::lua {

/// Numbers come first, then strings, booleans and actors, each kind in rising order. Tables and
/// functions follow in the order of their making.
int orderedPairs(lua_State* state);
int orderedNext(lua_State* state);

/// Equal elements keep their order.
int stableSort(lua_State* state);

/// The length of the table, which must not have one of its own making.
lua_Integer plainLength(lua_State* state, int index);

}  // namespace graft::lua
