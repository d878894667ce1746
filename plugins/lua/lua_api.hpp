#pragma once

// Not lua.hpp, which gives every function C linkage. Lua's C++ build has C++ linkage, unless its
// distribution has changed that, and then these headers say so.
#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>

#include <string>
#include <string_view>

namespace graft::lua {

/// Raises a Lua error. This is Lua's C++ build, so destructors run.
[[noreturn]] void raise(lua_State* state, const std::string& message);

inline std::string_view textAt(lua_State* state, int index) {
    std::size_t size = 0;
    const char* text = luaL_checklstring(state, index, &size);
    return {text, size};
}

inline void pushText(lua_State* state, std::string_view text) {
    lua_pushlstring(state, text.data(), text.size());
}

}  // namespace graft::lua
