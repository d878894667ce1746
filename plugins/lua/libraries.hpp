#pragma once

#include "interpreter.hpp"

namespace graft::lua {

/// Pushes a table of what a script may use of Lua's own libraries. Nothing in it reaches files,
/// processes or bytecode, runs beyond the limits, or differs from run to run, apart from the
/// addresses that `tostring` shows.
void pushLibraries(lua_State* state);

/// Raises an error unless a script may use the table as a metatable. The index is absolute.
void checkMetatable(lua_State* state, int metatable);

/// Exchanges the table at the top with the one in which strings find their methods. It raises no
/// error.
void swapStringMethods(lua_State* state);

}  // namespace graft::lua
