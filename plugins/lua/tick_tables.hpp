#pragma once

#include "interpreter.hpp"

namespace graft::lua {

/// Makes the argument of `update`, `fixedUpdate` and `lateUpdate`.
class TickTables {
public:
    /// Hooks that only read its fields get one table between them, which never changes.
    void push(lua_State* state, const Tick& tick, bool isOnlyRead);

private:
    /// In Lua's registry.
    int shared_ = LUA_NOREF;
    Tick sharedTick_;
};

}  // namespace graft::lua
