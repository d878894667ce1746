// Between Lua's values and those of the SDK.
#pragma once

#include "interpreter.hpp"

#include <deque>
#include <vector>

namespace graft::lua {

/// An actor is a light userdata that is its handle, so that it compares and indexes by value. The
/// null actor is nil.
void pushActor(lua_State* state, GraftActor actor);
GraftActor handleAt(lua_State* state, int index);
Actor actorAt(lua_State* state, int index);
/// Such as "#3:1".
std::string textOfHandle(GraftActor actor);

void pushDatum(lua_State* state, const Datum& datum);
void pushVector(lua_State* state, Vec3 vector);
Vec3 vectorAt(lua_State* state, int index);

/// Bounds what one table may become outside Lua, where a string that it holds often is copied as
/// often.
class Allowance {
public:
    /// Raises an error, about `what`, if this value is too many, too large or too deep.
    void take(lua_State* state, std::string_view what, std::size_t bytes, int depth);

private:
    std::size_t values_ = 0;
    std::size_t bytes_ = 0;
};

/// Makes datums, which refer to it and to Lua's strings.
class DatumMaker {
public:
    explicit DatumMaker(lua_State* state) : state_(state) {}

    Datum valueAt(int index) { return describe(lua_absindex(state_, index), 0); }

    /// The same, but nil is an object with no fields.
    Datum fieldsAt(int index) {
        return lua_isnoneornil(state_, index) ? Datum::object() : valueAt(index);
    }

private:
    Datum describe(int index, int depth);
    Datum describeTable(int index, int depth);

    lua_State* state_;
    Allowance allowance_;
    std::deque<std::vector<Datum>> items_;
};

}  // namespace graft::lua
