#pragma once

#include "interpreter.hpp"

namespace graft::lua {

/// In the library `math`, which is at the top, replaces the functions that the C library would
/// round in its own way.
void usePortableMath(lua_State* state);

}  // namespace graft::lua
