#include "key_index.hpp"

#include "values.hpp"

namespace graft::lua {
namespace {

/// In the registry: for each table, how often it was scanned, or else its index.
constexpr const char* indexesName = "graft.indexes";
constexpr const char* hiddenName = "graft.indexed";

/// Pushes the table's scan count or index, and returns its type.
int pushNote(lua_State* state, int table) {
    if (lua_getfield(state, LUA_REGISTRYINDEX, indexesName) == LUA_TNIL) {
        return LUA_TNIL;
    }
    lua_pushvalue(state, table);
    const int type = lua_rawget(state, -2);
    lua_remove(state, -2);
    return type;
}

/// Pops a scan count or an index, and stores it for the table.
void setNote(lua_State* state, int table) {
    Interpreter::of(state).noteKeyIndex();
    if (luaL_getsubtable(state, LUA_REGISTRYINDEX, indexesName) == 0) {
        lua_newtable(state);
        lua_pushliteral(state, "k");
        lua_setfield(state, -2, "__mode");
        lua_setmetatable(state, -2);
    }
    lua_pushvalue(state, table);
    lua_pushvalue(state, -3);
    lua_rawset(state, -3);
    lua_pop(state, 2);
}

int addToIndexed(lua_State* state) {
    lua_pushvalue(state, 2);
    lua_pushvalue(state, 3);
    lua_rawset(state, 1);
    if (!lua_isnil(state, 3)) {
        KeyIndex::noteKey(state, 1, 2);
    }
    return 0;
}

int destroyIndex(lua_State* state) {
    std::destroy_at(static_cast<KeyIndex*>(lua_touserdata(state, 1)));
    return 0;
}

/// Gives the value at the top a metatable with this one function.
void setHandler(lua_State* state, const char* name, const char* event, lua_CFunction handler) {
    if (luaL_getsubtable(state, LUA_REGISTRYINDEX, name) == 0) {
        lua_pushcfunction(state, handler);
        lua_setfield(state, -2, event);
    }
    lua_setmetatable(state, -2);
}

bool hasHiddenMetatable(lua_State* state, int table) {
    if (lua_getmetatable(state, table) == 0) {
        return false;
    }
    lua_pushliteral(state, "__newindex");
    lua_rawget(state, -2);
    const bool isHidden = lua_tocfunction(state, -1) == addToIndexed;
    lua_pop(state, 2);
    return isHidden;
}

void removeHiddenMetatable(lua_State* state, int table) {
    if (hasHiddenMetatable(state, table)) {
        lua_pushnil(state);
        lua_setmetatable(state, table);
    }
}

}  // namespace

Rank rankOf(lua_State* state, int index) {
    switch (lua_type(state, index)) {
        case LUA_TNUMBER:
            return {0, lua_tonumber(state, index), lua_tointeger(state, index), {}};
        case LUA_TSTRING:
            return {1, 0, 0, textAt(state, index)};
        case LUA_TBOOLEAN:
            return {2, 0, lua_toboolean(state, index), {}};
        case LUA_TLIGHTUSERDATA:
            return {3, 0, static_cast<lua_Integer>(handleAt(state, index)), {}};
        default:
            break;
    }
    const void* const object = lua_topointer(state, index);
    // A function of the libraries need not be an object.
    if (lua_iscfunction(state, index) != 0) {
        if (lua_getupvalue(state, index, 1) == nullptr) {
            return {5, 0, reinterpret_cast<std::intptr_t>(object), {}};
        }
        lua_pop(state, 1);
    }
    return {4, 0, Heap::numberOf(object), {}};
}

void KeyIndex::noteScan(lua_State* state, int table, std::size_t keys) {
    constexpr std::size_t fewKeys = 16;
    if (keys > fewKeys) {
        pushNote(state, table);
        lua_pushinteger(state, lua_tointeger(state, -1) + 1);
        setNote(state, table);
        lua_pop(state, 1);
    }
}

KeyIndex* KeyIndex::push(lua_State* state, int table, bool beginsTraversal) {
    constexpr lua_Integer scansBeforeIndex = 2;
    if (pushNote(state, table) == LUA_TNIL) {
        return nullptr;
    }
    auto* const index = static_cast<KeyIndex*>(lua_touserdata(state, -1));
    if (index != nullptr && (index->seesNewKeys_ || !beginsTraversal)) {
        return index;
    }
    const int top = lua_gettop(state);
    const bool isWorthIndexing = lua_tointeger(state, top) >= scansBeforeIndex &&
                                 (!beginsTraversal || lua_getmetatable(state, table) == 0);
    lua_settop(state, top - 1);
    if (isWorthIndexing) {
        return build(state, table);
    }
    if (index != nullptr) {
        forget(state, table);
    }
    lua_pushnil(state);
    return nullptr;
}

KeyIndex* KeyIndex::build(lua_State* state, int table) {
    auto* const index = new (lua_newuserdatauv(state, sizeof(KeyIndex), 1))
        KeyIndex(Interpreter::of(state).scratch());
    setHandler(state, "graft.KeyIndex", "__gc", destroyIndex);
    const int self = lua_gettop(state);
    lua_newtable(state);
    lua_setiuservalue(state, self, 1);
    for (lua_pushnil(state); lua_next(state, table) != 0; lua_pop(state, 1)) {
        index->add(state, self, self + 1);
    }
    lua_pushvalue(state, self);
    setNote(state, table);
    if (lua_getmetatable(state, table) == 0) {
        lua_pushvalue(state, table);
        setHandler(state, hiddenName, "__newindex", addToIndexed);
        index->seesNewKeys_ = true;
    }
    lua_settop(state, self);
    return index;
}

void KeyIndex::add(lua_State* state, int self, int key) {
    constexpr double costOfKey = 3;
    Interpreter::of(state).charge(costOfKey);
    const Rank rank = rankOf(state, key);
    const auto place = keys_.lower_bound(rank);
    if (place != keys_.end() && place->first == rank) {
        return;
    }
    // A table takes a float that is whole as an integer.
    int isWhole = 0;
    const lua_Integer whole =
        lua_type(state, key) == LUA_TNUMBER ? lua_tointegerx(state, key, &isWhole) : 0;
    lua_getiuservalue(state, self, 1);
    isWhole != 0 ? lua_pushinteger(state, whole) : lua_pushvalue(state, key);
    lua_rawseti(state, -2, ++added_);
    lua_pop(state, 1);
    keys_.emplace_hint(place, rank, added_);
}

void KeyIndex::noteKey(lua_State* state, int table, int key) {
    if (pushNote(state, table) == LUA_TUSERDATA) {
        static_cast<KeyIndex*>(lua_touserdata(state, -1))->add(state, lua_gettop(state), key);
    }
    lua_pop(state, 1);
}

bool KeyIndex::pushMetatable(lua_State* state, int table) {
    return !hasHiddenMetatable(state, table) && lua_getmetatable(state, table) != 0;
}

void KeyIndex::forget(lua_State* state, int table) {
    removeHiddenMetatable(state, table);
    if (pushNote(state, table) != LUA_TNIL) {
        lua_pushnil(state);
        setNote(state, table);
    }
    lua_pop(state, 1);
}

void KeyIndex::forgetAll(lua_State* state) {
    if (lua_getfield(state, LUA_REGISTRYINDEX, indexesName) != LUA_TNIL) {
        for (lua_pushnil(state); lua_next(state, -2) != 0; lua_pop(state, 1)) {
            removeHiddenMetatable(state, lua_gettop(state) - 1);
        }
        lua_pushnil(state);
        lua_setfield(state, LUA_REGISTRYINDEX, indexesName);
    }
    lua_pop(state, 1);
}

void KeyIndex::pushNext(lua_State* state, int self, int table, int after, lua_Integer latest) {
    lua_getiuservalue(state, self, 1);
    const int held = lua_gettop(state);
    auto key = lua_isnil(state, after) ? keys_.begin() : keys_.upper_bound(rankOf(state, after));
    while (key != keys_.end()) {
        Interpreter::of(state).charge(1);
        const lua_Integer number = key->second;
        lua_rawgeti(state, held, number);
        lua_pushvalue(state, -1);
        if (lua_rawget(state, table) == LUA_TNIL) {
            key = keys_.erase(key);
            lua_rawseti(state, held, number);
        } else if (number <= latest) {
            return;
        } else {
            ++key;
        }
        lua_settop(state, held);
    }
    lua_pushnil(state);
    lua_pushnil(state);
}

}  // namespace graft::lua
