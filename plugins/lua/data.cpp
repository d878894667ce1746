#include "data.hpp"

#include "values.hpp"

#include <charconv>

namespace graft::lua {
namespace {

std::string shown(const std::string& path) {
    return "data" + std::string(path.empty() || path.starts_with('[') ? "" : ".") + path;
}

/// Pushes the first key of `rest`, and removes it from there. False if it is malformed.
bool pushKey(lua_State* state, std::string_view& rest) {
    if (rest.starts_with('[')) {
        lua_Integer index = 0;
        const auto [end, error] =
            std::from_chars(rest.data() + 1, rest.data() + rest.size(), index);
        rest.remove_prefix(static_cast<std::size_t>(end - rest.data()));
        lua_pushinteger(state, index);
        const bool closed = error == std::errc() && rest.starts_with(']');
        rest.remove_prefix(closed ? 1 : 0);
        return closed;
    }
    std::string key;
    for (rest.remove_prefix(rest.starts_with('.') ? 1 : 0);
         !rest.empty() && rest.front() != '.' && rest.front() != '['; rest.remove_prefix(1)) {
        rest.remove_prefix(rest.front() == '\\' && rest.size() > 1 ? 1 : 0);
        key += rest.front();
    }
    pushText(state, key);
    return true;
}

struct ScalarPusher {
    lua_State* state;
    void operator()(std::monostate /*table*/) const { lua_newtable(state); }
    void operator()(bool truth) const { lua_pushboolean(state, truth ? 1 : 0); }
    void operator()(std::int64_t number) const { lua_pushinteger(state, number); }
    void operator()(double number) const { lua_pushnumber(state, number); }
    void operator()(const std::string& text) const { pushText(state, text); }
    void operator()(ActorRef actor) const { pushActor(state, actor.handle()); }
};

/// Puts the value into the table at the top, making the tables on its way.
void insert(lua_State* state, const std::string& path, const Scalar& value) {
    lua_pushvalue(state, -1);
    for (std::string_view rest = path;; lua_replace(state, -3), lua_pop(state, 1)) {
        if (!lua_istable(state, -1) || !pushKey(state, rest)) {
            raise(state, shown(path) + " is no path that the data can have");
        }
        if (rest.empty()) {
            break;
        }
        lua_pushvalue(state, -1);
        if (lua_rawget(state, -3) == LUA_TNIL) {
            lua_pop(state, 1);
            lua_newtable(state);
            lua_pushvalue(state, -2);
            lua_pushvalue(state, -2);
            lua_rawset(state, -5);
        }
    }
    std::visit(ScalarPusher{state}, value);
    lua_rawset(state, -3);
    lua_pop(state, 1);
}

class Flattener {
public:
    explicit Flattener(lua_State* state) : state_(state) {}

    Data finish() { return std::move(data_); }

    /// Gives whether it has anything.
    bool addTable(int index, const std::string& path, int depth) {
        bool any = false;
        for (lua_pushnil(state_); lua_next(state_, index) != 0; lua_pop(state_, 1)) {
            const bool named = lua_type(state_, -2) == LUA_TSTRING;
            if (!named && lua_isinteger(state_, -2) == 0) {
                raise(state_, shown(path) + " has a key that is neither a string nor an integer");
            }
            addValue(named ? detail::pathTo(path, textAt(state_, -2))
                           : detail::pathTo(path, lua_tointeger(state_, -2)),
                     depth + 1);
            any = true;
        }
        return any;
    }

private:
    void addValue(const std::string& path, int depth) {
        const int index = lua_gettop(state_);
        const int type = lua_type(state_, index);
        allowance_.take(state_, "data",
                        path.size() + (type == LUA_TSTRING ? lua_rawlen(state_, index) : 0), depth);
        if (type == LUA_TTABLE) {
            if (!addTable(index, path, depth)) {
                data_[path];
            }
        } else if (type == LUA_TBOOLEAN) {
            data_[path] = lua_toboolean(state_, index) != 0;
        } else if (lua_isinteger(state_, index) != 0) {
            data_[path] = std::int64_t{lua_tointeger(state_, index)};
        } else if (type == LUA_TNUMBER) {
            data_[path] = lua_tonumber(state_, index);
        } else if (type == LUA_TSTRING) {
            data_[path] = std::string(textAt(state_, index));
        } else if (type == LUA_TLIGHTUSERDATA) {
            data_[path] = ActorRef(Actor(nullptr, handleAt(state_, index)));
        } else {
            raise(state_, shown(path) + " is a " + lua_typename(state_, type) +
                              ", which the World cannot keep");
        }
    }

    lua_State* state_;
    Allowance allowance_;
    Data data_;
};

}  // namespace

void pushData(lua_State* state, const Data& data) {
    luaL_checkstack(state, 8, nullptr);
    lua_newtable(state);
    for (const auto& [path, value] : data) {
        insert(state, path, value);
    }
}

Data dataAt(lua_State* state, int index) {
    luaL_checkstack(state, 4, nullptr);
    Flattener flattener(state);
    flattener.addTable(lua_absindex(state, index), {}, 0);
    return flattener.finish();
}

}  // namespace graft::lua
