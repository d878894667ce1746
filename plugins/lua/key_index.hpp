// The order of a table's keys, kept while one hook walks a large table again and again.
#pragma once

#include "interpreter.hpp"

#include <map>
#include <tuple>

namespace graft::lua {

/// Orders keys. A string in it lasts as long as the key does.
using Rank = std::tuple<int, double, lua_Integer, std::string_view>;

Rank rankOf(lua_State* state, int index);

/// A userdata. Each function that takes an index into the stack needs an absolute one.
///
/// An indexed table with no metatable gets a hidden metatable, whose `__newindex` adds new keys to
/// the index. So code that reads or sets a script's metatable, or adds a key without `__newindex`,
/// must use this class. The index of any other table lasts for one traversal.
class KeyIndex {
public:
    /// Counts a scan of all keys without an index. A table that is scanned often gets an index.
    static void noteScan(lua_State* state, int table, std::size_t keys);

    /// Pushes the table's index, which it builds if that is worthwhile. Otherwise pushes nil.
    static KeyIndex* push(lua_State* state, int table, bool beginsTraversal);

    /// After a raw write.
    static void noteKey(lua_State* state, int table, int key);

    /// As `lua_getmetatable`, but it ignores the hidden metatable.
    static bool pushMetatable(lua_State* state, int table);

    /// Neither raises an error. Without `forgetAll`, a hook's cost would depend on earlier hooks.
    static void forget(lua_State* state, int table);
    static void forgetAll(lua_State* state);

    /// Keys are numbered as they are added. This is the latest number.
    lua_Integer added() const { return added_; }

    /// Pushes the key after the key at `after`, and its value; or nil twice. It skips the keys that
    /// were added later than `latest`. `self` is the stack index of this KeyIndex.
    void pushNext(lua_State* state, int self, int table, int after, lua_Integer latest);

private:
    explicit KeyIndex(std::pmr::memory_resource* memory) : keys_(memory) {}

    static KeyIndex* build(lua_State* state, int table);
    void add(lua_State* state, int self, int key);

    /// Gives each key's number, under which the userdata's table holds the key itself. A key that
    /// is removed stays until a traversal meets it.
    std::pmr::map<Rank, lua_Integer> keys_;
    lua_Integer added_ = 0;
    bool seesNewKeys_ = false;
};

}  // namespace graft::lua
