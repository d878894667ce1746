#include "file_names.hpp"

#include "data_paths.hpp"
#include "key_index.hpp"

#include <algorithm>
#include <deque>

namespace graft::lua {
namespace {

/// Goes by levels and in the order of names, so that a file always gives the same names.
class Namer {
public:
    explicit Namer(lua_State* state) : state_(state), names_(lua_gettop(state) + 1) {
        luaL_checkstack(state, 10, nullptr);
        lua_newtable(state);
        lua_newtable(state);
    }

    /// Leaves the table of names on the stack.
    void nameAll(int globals) {
        std::vector<Found> roots;
        findFields(globals, {}, roots);
        const auto data = std::partition(roots.begin(), roots.end(),
                                         [](const Found& each) { return each.name != "data"; });
        std::vector<Found> declared(data, roots.end());
        roots.erase(data, roots.end());
        nameFrom(std::move(roots), true);
        // Each slot has its own copies of these tables, so only their functions get names.
        nameFrom(std::move(declared), false);
        lua_settop(state_, names_);
    }

private:
    struct Found {
        std::string name;
        /// Where it is held meanwhile.
        lua_Integer number;
    };

    int held() const { return names_ + 1; }

    /// Pops it.
    void find(std::string name, std::vector<Found>& found) {
        lua_rawseti(state_, held(), ++count_);
        found.push_back({std::move(name), count_});
    }

    bool isWanted() const { return lua_istable(state_, -1) || lua_isfunction(state_, -1); }

    void findFields(int table, const std::string& name, std::vector<Found>& found) {
        for (lua_pushnil(state_); lua_next(state_, table) != 0;) {
            const bool isText = lua_type(state_, -2) == LUA_TSTRING;
            if (isWanted() &&
                (isText ? lua_rawlen(state_, -2) <= longestName : lua_isinteger(state_, -2) != 0)) {
                find(isText ? detail::pathTo(name, textAt(state_, -2))
                            : detail::pathTo(name, lua_tointeger(state_, -2)),
                     found);
            } else {
                lua_pop(state_, 1);
            }
        }
        if (KeyIndex::pushMetatable(state_, table)) {
            find(name + std::string(metatableStep), found);
        }
    }

    void findLocals(int function, const std::string& name, std::vector<Found>& found) {
        for (int place = 1; lua_iscfunction(state_, function) == 0; ++place) {
            const char* const local = lua_getupvalue(state_, function, place);
            if (local == nullptr) {
                return;
            }
            if (!isWanted() || std::string_view(local) == "_ENV") {
                lua_pop(state_, 1);
                continue;
            }
            const bool isTaken = lua_getfield(state_, names_, local) != LUA_TNIL &&
                                 lua_rawequal(state_, -1, -2) == 0;
            lua_pop(state_, 1);
            find(isTaken ? detail::pathTo(name, local) : local, found);
        }
    }

    /// Gives whether the value at the top is new.
    bool give(const std::string& name, bool namesTables) {
        const int value = lua_gettop(state_);
        const bool isNamed = namesTables || lua_isfunction(state_, value);
        if (isNamed) {
            pushText(state_, name);
            lua_pushvalue(state_, value);
            lua_rawset(state_, names_);
        }
        lua_pushvalue(state_, value);
        const bool isNew = lua_rawget(state_, names_) == LUA_TNIL;
        if (isNew) {
            lua_pushvalue(state_, value);
            isNamed ? pushText(state_, name) : lua_pushboolean(state_, 0);
            lua_rawset(state_, names_);
        }
        return isNew;
    }

    void nameFrom(std::vector<Found> found, bool namesTables) {
        std::deque<Found> waiting;
        for (std::size_t left = mostNames;; waiting.pop_front()) {
            std::ranges::stable_sort(found, {}, &Found::name);
            for (Found& each : std::exchange(found, {})) {
                lua_rawgeti(state_, held(), each.number);
                if (left > 0 && each.name.size() <= longestName && give(each.name, namesTables)) {
                    waiting.push_back(std::move(each));
                    --left;
                }
                lua_settop(state_, held());
            }
            if (waiting.empty() || left == 0) {
                return;
            }
            lua_rawgeti(state_, held(), waiting.front().number) == LUA_TTABLE
                ? findFields(held() + 1, waiting.front().name, found)
                : findLocals(held() + 1, waiting.front().name, found);
            lua_settop(state_, held());
        }
    }

    /// A file may have any number of tables, and their names take the scripts' memory.
    static constexpr std::size_t mostNames = 1U << 14U;
    static constexpr std::size_t longestName = 255;

    lua_State* state_;
    int names_;
    lua_Integer count_ = 0;
};

}  // namespace

// They are kept in the globals under the globals themselves, a key that no script can reach.
void nameFileValues(lua_State* state, int globals) {
    lua_pushvalue(state, globals);
    Namer(state).nameAll(globals);
    lua_rawset(state, globals);
}

void pushFileNames(lua_State* state, int globals) {
    lua_pushvalue(state, globals);
    lua_rawget(state, globals);
}

}  // namespace graft::lua
