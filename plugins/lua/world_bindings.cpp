#include "bindings.hpp"

#include <graft/plugins/core.hpp>
#include <graft/plugins/spatial.hpp>

namespace graft::lua {
namespace {

World worldOfCaller(lua_State* state) {
    return Interpreter::of(state).caller().self.world();
}

int findActor(lua_State* state) {
    pushActor(state, worldOfCaller(state).find(textAt(state, 1)).handle());
    return 1;
}

int actorsWith(lua_State* state) {
    const World world = worldOfCaller(state);
    const Datum actors = world.fields().holders(textAt(state, 1));
    return actors.isNull() ? outcomeOf(state, world.lastFailure(), textAt(state, 1))
                           : (pushDatum(state, actors), 1);
}

/// Reads `{name = …, layer = …, active = …}`.
Spawn optionsOf(lua_State* state, const Datum& options) {
    Spawn spawn;
    for (std::uint32_t i = 0; i < options.size(); ++i) {
        const Datum option = options[i];
        const bool isText = option.kind() == GRAFT_DATUM_TEXT;
        if (isText && (option.name() == "name" || option.name() == "layer")) {
            (option.name() == "name" ? spawn.name : spawn.layer) = option.text();
        } else if (option.kind() == GRAFT_DATUM_BOOL && option.name() == "active") {
            spawn.active = option.integer() != 0;
        } else {
            raise(state, "the options are name and layer, which are strings, and active; \"" +
                             std::string(option.name()) + "\" does not fit");
        }
    }
    return spawn;
}

/// For `spawn` and `acquire`, which take a source, components by name, and options.
template <bool fromPool, bool isMethod = false>
int makeActor(lua_State* state) {
    const Actor beside = isMethod ? actorAt(state, 1) : Actor();
    if constexpr (isMethod) {
        lua_remove(state, 1);
    }
    const World world = worldOfCaller(state);
    const std::string_view source = optionalTextAt(state, 1);
    DatumMaker maker(state);
    const Datum components = maker.fieldsAt(2);
    const Datum options = maker.fieldsAt(3);
    luaL_argexpected(state, components.kind() == GRAFT_DATUM_OBJECT, 2, "table of components");
    luaL_argexpected(state, options.kind() == GRAFT_DATUM_OBJECT, 3, "table of options");
    Spawn spawn = optionsOf(state, options);
    spawn.beside = beside;
    spawn.archetype = fromPool ? std::string_view() : source;
    const Addition addition(state);
    if (!spawn.layer.empty()) {
        addition.worldMemory().addQueued(addition.account(), bytesOfLayer(spawn.layer));
    }
    Builder builder = fromPool ? world.buildFrom(source, spawn) : world.build(spawn);
    for (std::uint32_t i = 0; i < components.size(); ++i) {
        builder.with(components[i].name(), components[i]);
    }
    // Counted before the actor's hooks, which may spawn more.
    if (builder.draft().handle() != 0) {
        addition.worldMemory().addActor(addition.account(), builder.draft());
    }
    const GraftActor actor = builder.commit().handle();
    if (actor == 0) {
        return outcomeOf(state, world.lastFailure(), source);
    }
    for (std::vector<Actor> due{Actor(world.context(), actor)}; !due.empty();) {
        const std::vector<Actor> children = core::childrenOf(due.back());
        due.pop_back();
        for (const Actor child : children) {
            addition.worldMemory().addActor(addition.account(), due.emplace_back(child));
        }
        Interpreter::of(state).charge(100);
    }
    pushActor(state, actor);
    return 1;
}

int getResource(lua_State* state) {
    return readFrom(state, worldOfCaller(state).fields(), 1);
}

int setResource(lua_State* state) {
    const WorldFields fields = worldOfCaller(state).fields();
    const GraftId type = idOf(textAt(state, 1));
    if (type == typeId<Limits>()) {
        lua_pushnil(state);
        lua_pushliteral(state, "a script cannot change lua.Limits");
        return 2;
    }
    Interpreter::of(state).quota().worldMemory().openResource(type);
    return writeTo(state, fields, 1, [&](const Addition& addition, std::int64_t bytes) {
        addition.worldMemory().addToResource(addition.account(), type, bytes);
    });
}

int emitMessage(lua_State* state) {
    const WorldFields fields = worldOfCaller(state).fields();
    return postMessage(state, 1, [&](auto... message) { return fields.emit(message...); });
}

int isPresented(lua_State* state) {
    return pushBool(state, worldOfCaller(state).presented(textAt(state, 1)));
}

int setPresented(lua_State* state) {
    const std::string_view layer = textAt(state, 1);
    const Addition addition(state);
    addition.worldMemory().addQueued(addition.account(), bytesOfLayer(layer));
    return outcomeOf(state, worldOfCaller(state).setPresented(layer, boolAt(state, 2)), layer);
}

int isReplaying(lua_State* state) {
    lua_pushboolean(state, worldOfCaller(state).clock().replaying() ? 1 : 0);
    return 1;
}

int worldTime(lua_State* state) {
    lua_pushnumber(state, worldOfCaller(state).clock().time());
    return 1;
}

int actorsNear(lua_State* state) {
    const auto service = serviceOf<spatial::Queries>(state, "spatial");
    const Vec3 centre = vectorAt(state, 1);
    const auto radius = static_cast<float>(luaL_checknumber(state, 2));
    const std::string_view component = optionalTextAt(state, 3);
    if (Datum unused; !component.empty()) {
        const Result known =
            Interpreter::of(state).caller().self.fields().read(component, {}, unused);
        if (known.status() == GRAFT_ERROR_UNKNOWN_TYPE) {
            return outcomeOf(state, known, component);
        }
    }
    const spatial::Filter filter{.with = component.empty() ? 0 : idOf(component)};
    std::vector<spatial::Found> found(
        service.call(&spatial::Queries::inRadius, centre, radius, filter, nullptr, 0));
    Interpreter::of(state).charge(100 + 10 * static_cast<double>(found.size()));
    service.call(&spatial::Queries::inRadius, centre, radius, filter, found.data(), found.size());
    lua_newtable(state);
    lua_Integer place = 0;
    for (const spatial::Found& each : found) {
        pushActor(state, each.actor.handle());
        lua_rawseti(state, -2, ++place);
    }
    return 1;
}

int playSoundAsset(lua_State* state) {
    const std::string_view asset = textAt(state, 1);
    const auto volume = static_cast<float>(luaL_optnumber(state, 2, 1));
    serviceOf<core::Speaker>(state, "core")
        .call(&core::Speaker::play, GraftText{asset.data(), asset.size()}, volume);
    return 0;
}

constexpr luaL_Reg worldFunctions[] = {
    {"find", findActor},           {"with", actorsWith},       {"spawn", makeActor<false>},
    {"acquire", makeActor<true>},  {"get", getResource},       {"set", setResource},
    {"emit", emitMessage},         {"presented", isPresented}, {"setPresented", setPresented},
    {"time", worldTime},           {"replaying", isReplaying}, {"near", actorsNear},
    {"playSound", playSoundAsset}, {nullptr, nullptr}};

}  // namespace

int spawnBeside(lua_State* state) {
    return makeActor<false, true>(state);
}

int acquireBeside(lua_State* state) {
    return makeActor<true, true>(state);
}

void pushWorld(lua_State* state) {
    lua_newtable(state);
    luaL_setfuncs(state, worldFunctions, 0);
    addPeerFunctions(state);
    addFlowFunctions(state);
    addPhysicsFunctions(state);
}

}  // namespace graft::lua
