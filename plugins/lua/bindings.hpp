// What a script can do to its World.
#pragma once

#include "values.hpp"

namespace graft::lua {

/// Gives all actors their methods.
void bindActors(lua_State* state);

/// Pushes the table that scripts know as `world`.
void pushWorld(lua_State* state);

/// Adds the calls of physics to the table on top of the stack.
void addPhysicsFunctions(lua_State* state);

/// Raises an error unless the plugin that offers it is running.
template <class Table>
Service<Table> serviceOf(lua_State* state, const std::string& plugin) {
    const Service<Table> service = Interpreter::of(state).caller().self.world().service<Table>();
    if (!service) {
        raise(state, "this needs the plugin " + plugin + ", which is not running");
    }
    return service;
}

/// Pushes a call's result: true, or nil and the message for a failure that a game can expect, such
/// as a destroyed actor. A programming mistake raises an error about `subject`.
int outcomeOf(lua_State* state, const Result& result, std::string_view subject);

/// Each adds its functions to the table on top of the stack.
void addBelongingMethods(lua_State* state);
void addPeerFunctions(lua_State* state);
void addFlowFunctions(lua_State* state);

/// As `world.spawn` and `world.acquire`, after an actor to put the new one beside.
int spawnBeside(lua_State* state);
int acquireBeside(lua_State* state);

inline std::int64_t bytesOfLayer(std::string_view name) {
    constexpr std::int64_t bytesBesideName = 64;
    return bytesBesideName + std::ssize(name);
}

inline std::string_view optionalTextAt(lua_State* state, int index) {
    return lua_isnoneornil(state, index) ? std::string_view() : textAt(state, index);
}

inline int pushBool(lua_State* state, bool value) {
    lua_pushboolean(state, value ? 1 : 0);
    return 1;
}

inline bool boolAt(lua_State* state, int index) {
    luaL_checktype(state, index, LUA_TBOOLEAN);
    return lua_toboolean(state, index) != 0;
}

/// For `get(name [, path])` from the argument `first` on.
template <class Reader>
int readFrom(lua_State* state, const Reader& reader, int first) {
    Datum datum;
    const Result result =
        reader.read(textAt(state, first), optionalTextAt(state, first + 1), datum);
    return result ? (pushDatum(state, datum), 1) : outcomeOf(state, result, textAt(state, first));
}

/// A call through which the running script may make the World larger.
class Addition {
public:
    /// Raises an error if scripts have added too much already.
    explicit Addition(lua_State* state, bool isSmallWrite = false)
        : state_(state),
          quota_(&Interpreter::of(state).quota()),
          account_(Interpreter::of(state).caller().account) {
        require(isSmallWrite ? quota_->checkWorldForSmallWrite() : quota_->checkWorld(account_));
    }

    WorldMemory& worldMemory() const { return quota_->worldMemory(); }
    Account& account() const { return *account_; }

    /// Call it after a write that has grown a value. The growth is not known earlier.
    void checkAfterWrite() const { require(quota_->checkWorld(account_)); }

private:
    void require(const std::optional<std::string>& problem) const {
        if (problem) {
            raise(state_, *problem);
        }
    }

    lua_State* state_;
    Quota* quota_;
    Account* account_;
};

/// For `set(name, [path,] value)`. `count(Addition, bytes)` receives the value's growth.
template <class Writer, class Count>
int writeTo(lua_State* state, const Writer& writer, int first, Count count) {
    const bool hasPath = lua_gettop(state) > first + 1;
    luaL_checkany(state, first + 1);
    DatumMaker maker(state);
    const std::string_view name = textAt(state, first);
    const std::string_view path = hasPath ? textAt(state, first + 1) : std::string_view();
    const Datum value = maker.valueAt(first + (hasPath ? 2 : 1));
    const Addition addition(state, maker.isSmall());
    const Result result = writer.write(name, path, value);
    if (const std::int64_t growth = result ? addition.worldMemory().latestGrowth() : 0;
        growth != 0) {
        count(addition, growth);
        if (growth > 0) {
            addition.checkAfterWrite();
        }
    }
    return outcomeOf(state, result, name);
}

/// For a call that queues a message by name. `post(name, fields, sender)` makes it.
template <class Post>
int postMessage(lua_State* state, int first, Post post) {
    const std::string_view name = textAt(state, first);
    DatumMaker maker(state);
    const Datum fields = maker.fieldsAt(first + 1);
    const Addition addition(state);
    const Result result = post(name, fields, Interpreter::of(state).caller().self);
    if (result) {
        addition.worldMemory().addQueued(addition.account(), addition.worldMemory().latestGrowth());
    }
    return outcomeOf(state, result, name);
}

}  // namespace graft::lua
