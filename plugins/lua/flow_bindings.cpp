// Changing level, saving and quitting, for scripts.
#include "bindings.hpp"

#include <array>

namespace graft::lua {
namespace {

/// By Flow::Kind.
constexpr std::array<const char*, 8> requestNames{
    "loadScene", "unloadScene", "switchScene", "save", "open", "findSlot", "quit", nullptr};

Flow flowOfCaller(lua_State* state) {
    return Interpreter::of(state).caller().self.world().flow();
}

int requestFlow(lua_State* state) {
    const auto index = static_cast<std::size_t>(lua_tointeger(state, lua_upvalueindex(1)));
    const auto kind = static_cast<Flow::Kind>(index);
    const std::string_view name = kind == Flow::Kind::quit ? "" : textAt(state, 1);
    return outcomeOf(state, flowOfCaller(state).request(kind, name), requestNames.at(index));
}

/// Gives true; or false and why; or nothing if no such request has just been carried out.
int flowOutcome(lua_State* state) {
    const auto kind =
        static_cast<Flow::Kind>(luaL_checkoption(state, 1, nullptr, requestNames.data()));
    const Flow::Outcome outcome = flowOfCaller(state).outcome(kind, optionalTextAt(state, 2));
    if (!outcome.finished) {
        lua_pushnil(state);
        return 1;
    }
    if (outcome.succeeded()) {
        return pushBool(state, true);
    }
    pushBool(state, false);
    // The message may have a path of the player's machine, and would make runs differ.
    pushText(state, graftStatusName(outcome.status));
    return 2;
}

}  // namespace

void addFlowFunctions(lua_State* state) {
    for (std::size_t index = 0; requestNames.at(index) != nullptr; ++index) {
        lua_pushinteger(state, static_cast<lua_Integer>(index));
        lua_pushcclosure(state, requestFlow, 1);
        lua_setfield(state, -2, requestNames.at(index));
    }
    lua_pushcfunction(state, flowOutcome);
    lua_setfield(state, -2, "outcome");
}

}  // namespace graft::lua
