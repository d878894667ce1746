// Replacements for the string functions that search. They are charged for the steps that they take.
#pragma once

#include "interpreter.hpp"

namespace graft::lua {

int stringFind(lua_State* state);
int stringMatch(lua_State* state);
int stringGmatch(lua_State* state);
int stringGsub(lua_State* state);

}  // namespace graft::lua
