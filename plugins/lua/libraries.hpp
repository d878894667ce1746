#pragma once

#include "interpreter.hpp"

namespace graft::lua {

/// Pushes a table of what a script may use of Lua's own libraries. Nothing in it reaches files,
/// processes or bytecode, runs beyond the limits, or differs from run to run, apart from the
/// addresses that `tostring` shows.
void pushLibraries(lua_State* state);

}  // namespace graft::lua
