#include "hook_scope.hpp"

#include "programs.hpp"

namespace graft::lua {
namespace {

constexpr int valuesOfEntry = 3;

/// Pushes the table, the key and the value there.
void pushEntryOf(lua_State* state, int tableReference, int keyReference) {
    lua_rawgeti(state, LUA_REGISTRYINDEX, tableReference);
    lua_rawgeti(state, LUA_REGISTRYINDEX, keyReference);
    lua_pushvalue(state, -1);
    lua_rawget(state, -3);
}

}  // namespace

void StringMethods::prepare(lua_State* state) {
    lua_pushliteral(state, "data");
    dataKey_ = luaL_ref(state, LUA_REGISTRYINDEX);
    lua_pushliteral(state, "__index");
    lua_getmetatable(state, -1);
    metatable_ = luaL_ref(state, LUA_REGISTRYINDEX);
    indexKey_ = luaL_ref(state, LUA_REGISTRYINDEX);
}

void StringMethods::forget(lua_State* state) {
    if (!Interpreter::of(state).isRunning()) {
        lua_rawgeti(state, LUA_REGISTRYINDEX, metatable_);
        lua_rawgeti(state, LUA_REGISTRYINDEX, indexKey_);
        lua_pushboolean(state, 0);
        lua_rawset(state, -3);
        lua_pop(state, 1);
    }
    globals_ = LUA_NOREF;
}

HookScope::HookScope(Interpreter& interpreter, StringMethods& methods, int globals)
    : state_(interpreter.state()),
      methods_(&methods),
      globals_(globals),
      outerGlobals_(methods.globals_),
      top_(lua_gettop(state_)),
      hasRoom_(!interpreter.isRunning() || lua_checkstack(state_, 2 * valuesOfEntry) != 0),
      restoresMethods_(interpreter.isRunning() && globals != outerGlobals_) {
    if (hasRoom_) {
        pushEntryOf(state_, globals, methods.dataKey_);
    }
    if (hasRoom_ && restoresMethods_) {
        pushEntryOf(state_, methods.metatable_, methods.indexKey_);
    }
}

void HookScope::enter(int globals, int table) {
    if (!hasRoom_) {
        raise(state_, "Lua's stack is full");
    }
    lua_rawgeti(state_, LUA_REGISTRYINDEX, methods_->dataKey_);
    lua_pushvalue(state_, table);
    lua_rawset(state_, globals);
    isEntered_ = true;
    if (globals_ != outerGlobals_) {
        lua_rawgeti(state_, LUA_REGISTRYINDEX, methods_->metatable_);
        lua_rawgeti(state_, LUA_REGISTRYINDEX, methods_->indexKey_);
        pushFileStrings(state_, globals);
        lua_rawset(state_, -3);
        lua_pop(state_, 1);
        methods_->globals_ = globals_;
    }
}

// Both keys are in their tables, so neither write allocates.
HookScope::~HookScope() {
    if (isEntered_ && restoresMethods_) {
        lua_settop(state_, top_ + 2 * valuesOfEntry);
        lua_rawset(state_, -3);
        methods_->globals_ = outerGlobals_;
    }
    if (isEntered_) {
        lua_settop(state_, top_ + valuesOfEntry);
        lua_rawset(state_, -3);
    }
    lua_settop(state_, top_);
}

}  // namespace graft::lua
