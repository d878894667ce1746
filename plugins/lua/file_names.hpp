// Names for the functions and tables that a file's own statements have made. Data refers to code by
// them, and so finds the new code after a reload. Each index into the stack is absolute.
#pragma once

#include "interpreter.hpp"

namespace graft::lua {

/// Names all that the globals and the locals from `Interpreter::callFile` lead to, as in
/// "Enemy.attack". A value that has several names is known by all of them together.
void nameFileValues(lua_State* state, int globals, int locals);

/// Pushes a table that maps each value to its names, joined in one text, and each such text back.
void pushFileNames(lua_State* state, int globals);

/// Pushes the file's current value for names from any version of the file. If the value is missing
/// or ambiguous, it pushes nil and returns the reason.
std::string pushNamedValue(lua_State* state, int names, std::string_view text);

/// Pushes the file's own `data`, or nil.
void pushDeclaredData(lua_State* state, int names);

}  // namespace graft::lua
