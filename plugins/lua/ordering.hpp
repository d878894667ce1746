// Replacements for the functions whose order Lua leaves to addresses and to the clock.
#pragma once

#include "interpreter.hpp"

namespace graft::lua {

/// Numbers come first, then strings, booleans and actors, each kind in rising order. Tables and
/// functions follow in creation order.
int orderedPairs(lua_State* state);
int orderedNext(lua_State* state);

/// Equal elements keep their order.
int stableSort(lua_State* state);

/// The table's length. Raises an error if the table has `__len`.
lua_Integer plainLength(lua_State* state, int index);

}  // namespace graft::lua
