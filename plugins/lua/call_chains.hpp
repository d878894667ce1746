// A table's `__call` may be another table. Lua 5.4 follows such a chain in one loop that calls no
// hook, and moves all arguments up the stack for each link. Only the end of the stack stops it, and
// any assignment can make a chain, so chains are looked for and cut:
//
// - While the stack is large, after each instruction that may have made a link.
// - When a chain outgrows a small stack, by a finaliser. The loop lets the collector run each time
//   the stack grows. Refusing that memory would not do: Lua would then follow the chain again for
//   each pending `__close`.
#pragma once

#include "lua_api.hpp"

namespace graft::lua {

/// Adds the table at the absolute index `metatable` to the set that is checked for chains.
void watchForCallChains(lua_State* state, int metatable);

/// From now on, each cycle of the collector ends with a call of `finaliser`, which has to call
/// `keepFinalising`.
void finaliseEachCycle(lua_State* state, lua_CFunction finaliser);
void keepFinalising(lua_State* state);

/// Makes the collector's next step come at once and finish its cycle, or undoes that. It only sets
/// numbers, so the allocator may call it.
void hurryCollector(lua_State* state, bool hurries);

/// For a hook: whether the last instruction of the running function, or the function in C that is
/// returning, may have made a link. It reads only the tables which that function holds.
bool mayHaveLinkedCalls(lua_State* state, lua_Debug& frame);

/// Replaces the start of each long chain with a function that raises an error. Raises no error
/// itself. Returns the number of tables read.
std::size_t cutCallChains(lua_State* state);

/// After a collection: shrinks the set of watched metatables to fit the survivors.
void compactWatchedMetatables(lua_State* state);

}  // namespace graft::lua
