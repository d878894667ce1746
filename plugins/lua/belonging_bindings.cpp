// An actor's name, layer, scene, peer and relatives, for scripts.
#include "bindings.hpp"

#include <graft/plugins/core.hpp>

namespace graft::lua {
namespace {

template <std::string_view (Actor::*ask)() const>
int askText(lua_State* state) {
    pushText(state, (actorAt(state, 1).*ask)());
    return 1;
}

/// A name counts towards the actor, and a layer as it does for `setPresented`.
template <bool isName>
int setNameOrLayer(lua_State* state) {
    const Actor actor = actorAt(state, 1);
    const std::string_view text = textAt(state, 2);
    const Addition addition(state);
    if constexpr (isName) {
        addition.worldMemory().open(actor);
        addition.worldMemory().add(addition.account(), actor,
                                   std::ssize(text) - std::ssize(actor.name()));
        return outcomeOf(state, actor.setName(text), "setName");
    } else {
        addition.worldMemory().addQueued(addition.account(), bytesOfLayer(text));
        return outcomeOf(state, actor.setLayer(text), "setLayer");
    }
}

int leaveScene(lua_State* state) {
    return outcomeOf(state, actorAt(state, 1).leaveScene(), "leaveScene");
}

int peerOfActor(lua_State* state) {
    lua_pushinteger(state, static_cast<lua_Integer>(actorAt(state, 1).peer()));
    return 1;
}

int setPeer(lua_State* state) {
    const auto peer = static_cast<std::uint64_t>(luaL_checkinteger(state, 2));
    return outcomeOf(state, actorAt(state, 1).setPeer(peer), "setPeer");
}

int parentOfActor(lua_State* state) {
    pushActor(state, actorAt(state, 1).parent().handle());
    return 1;
}

int listChildren(lua_State* state) {
    const std::vector<Actor> children = core::childrenOf(actorAt(state, 1));
    Interpreter::of(state).charge(100 + 10 * static_cast<double>(children.size()));
    lua_newtable(state);
    lua_Integer place = 0;
    for (const Actor child : children) {
        pushActor(state, child.handle());
        lua_rawseti(state, -2, ++place);
    }
    return 1;
}

int reparentActor(lua_State* state) {
    const Actor child = actorAt(state, 1);
    const Addition addition(state);
    addition.worldMemory().open(child);
    const Result result =
        core::reparent(child, lua_isnoneornil(state, 2) ? Actor() : actorAt(state, 2));
    if (result.queued()) {
        addition.worldMemory().addLater(addition.account(), child, sizeof(core::Parent));
    }
    return outcomeOf(state, result, "reparent");
}

int listPeers(lua_State* state) {
    lua_newtable(state);
    lua_Integer place = 0;
    for (const std::uint64_t peer : Interpreter::of(state).caller().self.world().peers()) {
        lua_pushinteger(state, static_cast<lua_Integer>(peer));
        lua_rawseti(state, -2, ++place);
    }
    Interpreter::of(state).charge(static_cast<double>(place));
    return 1;
}

}  // namespace

void addBelongingMethods(lua_State* state) {
    constexpr luaL_Reg methods[] = {{"setName", setNameOrLayer<true>},
                                    {"layer", askText<&Actor::layer>},
                                    {"setLayer", setNameOrLayer<false>},
                                    {"scene", askText<&Actor::scene>},
                                    {"leaveScene", leaveScene},
                                    {"peer", peerOfActor},
                                    {"setPeer", setPeer},
                                    {"parent", parentOfActor},
                                    {"children", listChildren},
                                    {"reparent", reparentActor},
                                    {"spawn", spawnBeside},
                                    {"acquire", acquireBeside},
                                    {nullptr, nullptr}};
    luaL_setfuncs(state, methods, 0);
}

void addPeerFunctions(lua_State* state) {
    lua_pushcfunction(state, listPeers);
    lua_setfield(state, -2, "peers");
}

}  // namespace graft::lua
