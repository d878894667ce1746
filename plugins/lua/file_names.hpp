// Names for the functions and tables that a file's own statements have made. Data refers to code by
// them, and so finds the new code after a reload.
#pragma once

#include "interpreter.hpp"

namespace graft::lua {

/// Names all that the globals lead to: by the name of a global or of a local that a function uses,
/// and from there by fields, as in "Enemy.attack".
void nameFileValues(lua_State* state, int globals);

/// Pushes a table that gives the value of each name, and the name of each value.
void pushFileNames(lua_State* state, int globals);

}  // namespace graft::lua
