// Between a script's `data` table and the flat form in which the World keeps it.
#pragma once

#include "interpreter.hpp"

namespace graft::lua {

void pushData(lua_State* state, const Data& data);
Data dataAt(lua_State* state, int index);

}  // namespace graft::lua
