#include "ordering.hpp"

#include "key_index.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

namespace graft::lua {
namespace {

/// Its upvalues are the table, its KeyIndex, the last key returned, and the number of the latest
/// key that the table had at the start.
int nextOfIndex(lua_State* state) {
    auto* const index = static_cast<KeyIndex*>(lua_touserdata(state, lua_upvalueindex(2)));
    index->pushNext(state, lua_upvalueindex(2), lua_upvalueindex(1), lua_upvalueindex(3),
                    lua_tointeger(state, lua_upvalueindex(4)));
    if (!lua_isnil(state, -2)) {
        lua_copy(state, -2, lua_upvalueindex(3));
    }
    return 2;
}

/// Its upvalues are the table, its keys in order, and the number of keys returned so far.
int nextOfPairs(lua_State* state) {
    lua_Integer given = lua_tointeger(state, lua_upvalueindex(3));
    while (lua_rawgeti(state, lua_upvalueindex(2), ++given) != LUA_TNIL) {
        lua_pushvalue(state, -1);
        if (lua_rawget(state, lua_upvalueindex(1)) != LUA_TNIL) {
            lua_pushinteger(state, given);
            lua_replace(state, lua_upvalueindex(3));
            return 2;
        }
        lua_pop(state, 2);
    }
    return 1;
}

/// Keys may be long strings that differ only at their ends.
void chargeForComparing(lua_State* state, const Rank& key) {
    constexpr std::size_t bytesAnInstruction = 256;
    if (const std::size_t cost = std::get<std::string_view>(key).size() / bytesAnInstruction;
        cost != 0) {
        Interpreter::of(state).chargeFrame(static_cast<double>(cost));
    }
}

/// Replaces the list at the top with a copy whose elements are in `order`.
void permute(lua_State* state, const std::vector<int>& order) {
    lua_createtable(state, static_cast<int>(order.size()), 0);
    lua_Integer place = 0;
    for (const int source : order) {
        lua_rawgeti(state, -2, source);
        lua_rawseti(state, -2, ++place);
    }
    lua_remove(state, -2);
}

}  // namespace

lua_Integer plainLength(lua_State* state, int index) {
    luaL_checktype(state, index, LUA_TTABLE);
    if (luaL_getmetafield(state, index, "__len") != LUA_TNIL) {
        raise(state, "the table library does not take a table that has __len");
    }
    return static_cast<lua_Integer>(lua_rawlen(state, index));
}

int orderedPairs(lua_State* state) {
    luaL_checktype(state, 1, LUA_TTABLE);
    lua_settop(state, 1);
    if (luaL_getmetafield(state, 1, "__pairs") != LUA_TNIL) {
        lua_insert(state, 1);
        lua_call(state, 1, 3);
        return 3;
    }
    if (const KeyIndex* index = KeyIndex::push(state, 1, true)) {
        lua_pushnil(state);
        lua_pushinteger(state, index->added());
        lua_pushcclosure(state, nextOfIndex, 4);
        return 1;
    }
    lua_settop(state, 1);
    lua_newtable(state);
    std::pmr::vector<std::pair<Rank, int>> keys(Interpreter::of(state).scratch());
    for (lua_pushnil(state); lua_next(state, 1) != 0; lua_pop(state, 1)) {
        keys.emplace_back(rankOf(state, -2), static_cast<int>(keys.size()) + 1);
        lua_pushvalue(state, -2);
        lua_rawseti(state, 2, keys.back().second);
    }
    Interpreter::of(state).charge(static_cast<double>(keys.size()));
    KeyIndex::noteScan(state, 1, keys.size());
    std::sort(keys.begin(), keys.end(), [state](const auto& one, const auto& other) {
        chargeForComparing(state, one.first);
        return one < other;
    });
    std::vector<int> order(keys.size());
    std::transform(keys.begin(), keys.end(), order.begin(),
                   [](const auto& key) { return key.second; });
    permute(state, order);
    lua_pushinteger(state, 0);
    lua_pushcclosure(state, nextOfPairs, 3);
    return 1;
}

int orderedNext(lua_State* state) {
    luaL_checktype(state, 1, LUA_TTABLE);
    lua_settop(state, 2);
    if (KeyIndex* index = KeyIndex::push(state, 1, lua_isnil(state, 2))) {
        index->pushNext(state, 3, 1, 2, index->added());
        return 2;
    }
    // Stack index 3 now holds the best key so far.
    std::size_t keys = 0;
    for (lua_pushnil(state); lua_next(state, 1) != 0; lua_pop(state, 1), ++keys) {
        const Rank rank = rankOf(state, -2);
        chargeForComparing(state, rank);
        if ((lua_isnil(state, 2) || rankOf(state, 2) < rank) &&
            (lua_isnil(state, 3) || rank < rankOf(state, 3))) {
            lua_copy(state, -2, 3);
        }
    }
    Interpreter::of(state).charge(static_cast<double>(keys) / 2);
    KeyIndex::noteScan(state, 1, keys);
    lua_pushvalue(state, 3);
    lua_rawget(state, 1);
    return 2;
}

int stableSort(lua_State* state) {
    const lua_Integer length = plainLength(state, 1);
    lua_settop(state, 2);
    Interpreter::of(state).charge(static_cast<double>(length));
    std::vector<int> order(static_cast<std::size_t>(length));
    std::iota(order.begin(), order.end(), 1);
    lua_newtable(state);
    for (const int index : order) {
        Interpreter::of(state).chargeFrame(1);  // It may follow a chain of `__index`.
        lua_geti(state, 1, index);
        lua_rawseti(state, 3, index);
    }
    const auto isLess = [&](int one, int other) {
        Interpreter::of(state).charge(1);
        lua_pushvalue(state, 2);
        lua_rawgeti(state, 3, one);
        lua_rawgeti(state, 3, other);
        const bool less = lua_isnil(state, 2)
                              ? lua_compare(state, -2, -1, LUA_OPLT) != 0
                              : (lua_call(state, 2, 1), lua_toboolean(state, -1) != 0);
        lua_settop(state, 3);
        return less;
    };
    // By merging alone: std::stable_sort may leave its range if a script's order is inconsistent.
    std::vector<int> merged(order.size());
    for (lua_Integer run = 1; run < length; run *= 2, order.swap(merged)) {
        const auto at = [&](lua_Integer index) { return order.begin() + std::min(index, length); };
        for (lua_Integer first = 0; first < length; first += 2 * run) {
            std::merge(at(first), at(first + run), at(first + run), at(first + 2 * run),
                       merged.begin() + first, isLess);
        }
    }
    permute(state, order);
    for (lua_Integer index = 1; index <= length; ++index) {
        Interpreter::of(state).chargeFrame(1);
        lua_rawgeti(state, 3, index);
        lua_seti(state, 1, index);
    }
    return 0;
}

}  // namespace graft::lua
