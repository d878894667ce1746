// What a script can do to its World.
#pragma once

#include "values.hpp"

namespace graft::lua {

/// Gives all actors their methods.
void bindActors(lua_State* state);

/// Pushes the table that scripts know as `world`.
void pushWorld(lua_State* state);

/// What a function returns for a call: true; or nil and the message for a failure that a game may
/// meet, such as an actor that is gone. A mistake raises an error about `subject`.
int outcomeOf(lua_State* state, const Result& result, std::string_view subject);

inline std::string_view optionalTextAt(lua_State* state, int index) {
    return lua_isnoneornil(state, index) ? std::string_view() : textAt(state, index);
}

inline int pushTruth(lua_State* state, bool truth) {
    lua_pushboolean(state, truth ? 1 : 0);
    return 1;
}

inline bool truthAt(lua_State* state, int index) {
    luaL_checktype(state, index, LUA_TBOOLEAN);
    return lua_toboolean(state, index) != 0;
}

/// For `get(name [, path])` from the argument `first` on.
template <class Reader>
int readFrom(lua_State* state, const Reader& reader, int first) {
    Datum datum;
    const Result result =
        reader.read(textAt(state, first), optionalTextAt(state, first + 1), datum);
    return result ? (pushDatum(state, datum), 1) : outcomeOf(state, result, textAt(state, first));
}

/// For `set(name, [path,] value)`.
template <class Writer>
int writeTo(lua_State* state, const Writer& writer, int first) {
    const bool hasPath = lua_gettop(state) > first + 1;
    luaL_checkany(state, first + 1);
    DatumMaker maker(state);
    const std::string_view name = textAt(state, first);
    return outcomeOf(state,
                     writer.write(name, hasPath ? textAt(state, first + 1) : std::string_view(),
                                  maker.valueAt(first + (hasPath ? 2 : 1))),
                     name);
}

}  // namespace graft::lua
