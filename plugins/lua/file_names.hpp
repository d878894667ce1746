// Names for the functions and tables that a file's own statements have made. Data refers to code by
// them, and so finds the new code after a reload. Each index into the stack is absolute.
#pragma once

#include "interpreter.hpp"

namespace graft::lua {

/// Names all that the globals and the locals from `Interpreter::callFile` lead to, as in
/// "Enemy.attack". A value that has several names is known by all of them together.
void nameFileValues(lua_State* state, int globals, int locals);

/// Pushes a table that gives the names of each value as one text, and the value of each such text.
void pushFileNames(lua_State* state, int globals);

/// Pushes what the file now has for the names that any version of it gave. If there is nothing, or
/// if there is doubt, it pushes nil and gives the reason.
std::string pushNamedValue(lua_State* state, int names, std::string_view text);

/// Pushes the file's own `data`, or nil.
void pushDeclaredData(lua_State* state, int names);

}  // namespace graft::lua
