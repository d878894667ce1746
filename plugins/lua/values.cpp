#include "values.hpp"

#include <algorithm>
#include <bit>
#include <vector>

namespace graft::lua {

void pushActor(lua_State* state, GraftActor actor) {
    actor != 0 ? lua_pushlightuserdata(state, std::bit_cast<void*>(actor)) : lua_pushnil(state);
}

GraftActor handleAt(lua_State* state, int index) {
    luaL_argexpected(state, lua_islightuserdata(state, index), index, "actor");
    return std::bit_cast<GraftActor>(lua_touserdata(state, index));
}

Actor actorAt(lua_State* state, int index) {
    return {Interpreter::of(state).caller().self.world().context(), handleAt(state, index)};
}

std::string textOfHandle(GraftActor actor) {
    return "#" + std::to_string(static_cast<std::uint32_t>(actor)) + ":" +
           std::to_string(actor >> 32U);
}

void pushDatum(lua_State* state, const Datum& datum) {
    switch (datum.kind()) {
        case GRAFT_DATUM_NULL:
            return lua_pushnil(state);
        case GRAFT_DATUM_BOOL:
            return lua_pushboolean(state, static_cast<int>(datum.integer()));
        case GRAFT_DATUM_INTEGER:
            return lua_pushinteger(state, datum.integer());
        case GRAFT_DATUM_REAL:
            return lua_pushnumber(state, datum.number());
        case GRAFT_DATUM_ACTOR:
            return pushActor(state, datum.handle());
        case GRAFT_DATUM_LIST:
        case GRAFT_DATUM_OBJECT:
            break;
        default:
            return pushText(state, datum.text());
    }
    luaL_checkstack(state, 4, nullptr);
    const bool isList = datum.kind() == GRAFT_DATUM_LIST;
    lua_createtable(state, 0, isList ? 0 : static_cast<int>(datum.size()));
    for (std::uint32_t i = 0; i < datum.size(); ++i) {
        const Datum item = datum[i];
        isList ? lua_pushinteger(state, lua_Integer{i} + 1) : pushText(state, item.name());
        pushDatum(state, item);
        lua_rawset(state, -3);
    }
    Interpreter::of(state).charge(datum.size());
}

void pushVector(lua_State* state, Vec3 vector) {
    const Datum parts[] = {Datum(vector.x).named("x"), Datum(vector.y).named("y"),
                           Datum(vector.z).named("z")};
    pushDatum(state, Datum::object(parts, 3));
}

Vec3 vectorAt(lua_State* state, int index) {
    luaL_checktype(state, index, LUA_TTABLE);
    luaL_argcheck(state, lua_rawlen(state, index) == 0, index,
                  "a point has x, y and z, and is no list");
    const auto part = [&](const char* name) {
        const bool isNumber = lua_getfield(state, index, name) == LUA_TNUMBER;
        luaL_argcheck(state, isNumber || lua_isnil(state, -1), index, "x, y and z must be numbers");
        const auto value = static_cast<float>(lua_tonumber(state, -1));
        lua_pop(state, 1);
        return value;
    };
    return {part("x"), part("y"), part("z")};
}

void SizeLimit::refuse(lua_State* state, std::string_view what, int depth) {
    raise(state, std::string(what) + (depth > mostLevels
                                          ? " nests more than 16 tables"
                                          : " has more than 65,536 values or 4 MiB of text"));
}

Datum DatumMaker::describe(int index, int depth) {
    const int type = lua_type(state_, index);
    sizeLimit_.take(state_, "the value", type == LUA_TSTRING ? lua_rawlen(state_, index) : 0,
                    depth);
    Interpreter::of(state_).charge(1);
    switch (type) {
        case LUA_TNONE:
        case LUA_TNIL:
            return {};
        case LUA_TBOOLEAN:
            return lua_toboolean(state_, index) != 0;
        case LUA_TNUMBER:
            return lua_isinteger(state_, index) != 0 ? Datum(lua_tointeger(state_, index))
                                                     : Datum(lua_tonumber(state_, index));
        case LUA_TSTRING:
            return textAt(state_, index);
        case LUA_TLIGHTUSERDATA:
            return Actor(nullptr, handleAt(state_, index));
        case LUA_TTABLE:
            return describeTable(index, depth);
        default:
            raise(state_, std::string("no field can hold a ") + lua_typename(state_, type));
    }
}

Datum DatumMaker::describeTable(int index, int depth) {
    constexpr std::size_t usualItems = 4;
    luaL_checkstack(state_, 4, nullptr);
    // It needs no destructor, and lasts as long as the arena.
    auto& items = *std::pmr::polymorphic_allocator<>(&items_).new_object<std::pmr::vector<Datum>>();
    items.reserve(usualItems);
    const auto length = static_cast<lua_Integer>(lua_rawlen(state_, index));
    for (lua_Integer i = 1; i <= length; ++i, lua_pop(state_, 1)) {
        lua_rawgeti(state_, index, i);
        items.push_back(describe(lua_gettop(state_), depth + 1));
    }
    for (lua_pushnil(state_); lua_next(state_, index) != 0; lua_pop(state_, 1)) {
        if (length == 0 && lua_type(state_, -2) == LUA_TSTRING) {
            const std::string_view name = textAt(state_, -2);
            sizeLimit_.take(state_, "the value", name.size(), depth);
            items.push_back(describe(lua_gettop(state_), depth + 1).named(name));
        } else if (lua_isinteger(state_, -2) == 0 || lua_tointeger(state_, -2) < 1 ||
                   lua_tointeger(state_, -2) > length) {
            raise(state_, "a table for a field is either a list, or has only names as keys");
        }
    }
    if (length == 0) {
        std::sort(items.begin(), items.end(),
                  [](const Datum& one, const Datum& other) { return one.name() < other.name(); });
    }
    const auto count = static_cast<std::uint32_t>(items.size());
    return length != 0 ? Datum::list(items.data(), count) : Datum::object(items.data(), count);
}

}  // namespace graft::lua
