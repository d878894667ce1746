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
/// A table with no metatable gets a hidden one meanwhile, whose `__newindex` tells the index of new
/// keys. So whatever reads or sets a script's metatable, or adds a key without `__newindex`, has to
/// go through this class. The index of any other table lasts only for one traversal.
class KeyIndex {
public:
    /// All keys of the table have been read without an index. Doing so often earns it one.
    static void noteScan(lua_State* state, int table, std::size_t keys);

    /// Pushes the table's index if it has one or has earned one, and otherwise nil.
    static KeyIndex* push(lua_State* state, int table, bool beginsTraversal);

    /// After a raw write.
    static void noteKey(lua_State* state, int table, int key);

    /// As `lua_getmetatable`, but blind to the hidden one.
    static bool pushMetatable(lua_State* state, int table);

    /// Neither raises an error. Without the second, what a hook is charged would depend on the
    /// hooks before it.
    static void forget(lua_State* state, int table);
    static void forgetAll(lua_State* state);

    /// Keys are numbered in the order of their adding. This is the latest number.
    lua_Integer added() const { return added_; }

    /// Pushes the key that follows the one at `after`, and its value; or nil twice. It passes over
    /// the keys that were added later than `latest`. `self` is where this index is.
    void pushNext(lua_State* state, int self, int table, int after, lua_Integer latest);

private:
    static KeyIndex* build(lua_State* state, int table);
    void add(lua_State* state, int self, int key);

    /// Gives each key's number, under which the userdata's table holds the key itself. A key that
    /// is removed stays until a traversal meets it.
    std::map<Rank, lua_Integer> keys_;
    lua_Integer added_ = 0;
    bool hearsOfKeys_ = false;
};

}  // namespace graft::lua
