// `sequence(state, steps)` for scripts. The state is a table in the slot's data.
#pragma once

#include "interpreter.hpp"

namespace graft::lua {

int runSequence(lua_State* state);

/// Tells the sequences in the data that wait for a message, or a signal, of that name.
void tellSequences(Data& data, std::string_view message);

}  // namespace graft::lua
