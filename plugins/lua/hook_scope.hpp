#pragma once

#include "interpreter.hpp"

namespace graft::lua {

/// Which file's `string` library gives all strings their methods. The library stays in place after
/// a hook, since the next hook is mostly of the same file.
class StringMethods {
public:
    /// Once the libraries are open. It may raise an error.
    void prepare(lua_State* state);

    /// For a file that ends, and whose library must not keep its variables alive.
    void forget(lua_State* state);
    /// Call it when other code has exchanged the methods.
    void noteExchange() { globals_ = LUA_NOREF; }

private:
    friend class HookScope;

    // References into Lua's registry, with which no step has to allocate.
    int dataKey_ = LUA_NOREF;
    int indexKey_ = LUA_NOREF;
    int metatable_ = LUA_NOREF;
    /// Of the file whose library is in place, if that is known.
    int globals_ = LUA_NOREF;
};

/// Gives a hook its slot's table as the global `data`, and gives strings the methods of the hook's
/// file. Make it outside the protected call, so that it puts things back after an error too.
class HookScope {
public:
    /// `globals` is a reference into the registry. Neither of these raises an error.
    HookScope(Interpreter& interpreter, StringMethods& methods, int globals);
    ~HookScope();
    HookScope(const HookScope&) = delete;
    HookScope& operator=(const HookScope&) = delete;

    /// Inside the protected call, with absolute indices of its stack.
    void enter(int globals, int table);

private:
    lua_State* state_;
    StringMethods* methods_;
    int globals_;
    int outerGlobals_;
    /// Above it lie a table, a key and the outer value: for `data`, and then for the methods if an
    /// outer script needs those back.
    int top_;
    bool hasRoom_;
    bool restoresMethods_;
    bool isEntered_ = false;
};

}  // namespace graft::lua
