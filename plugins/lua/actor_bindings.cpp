#include "bindings.hpp"
#include "data.hpp"

namespace graft::lua {
namespace {

Fields fieldsOfFirst(lua_State* state) {
    return actorAt(state, 1).fields();
}

/// The host's memory for a subscription or a pending removal.
constexpr std::int64_t bytesOfRequest = 128;

/// For a call that may add to the actor in the first argument.
Addition additionToFirst(lua_State* state) {
    const Addition addition(state);
    addition.worldMemory().open(actorAt(state, 1));
    return addition;
}

template <bool (Actor::*ask)() const>
int askActor(lua_State* state) {
    return pushBool(state, (actorAt(state, 1).*ask)());
}

template <bool (Fields::*ask)(std::string_view) const>
int askComponent(lua_State* state) {
    return pushBool(state, (fieldsOfFirst(state).*ask)(textAt(state, 2)));
}

int actorName(lua_State* state) {
    pushText(state, actorAt(state, 1).name());
    return 1;
}

int actorText(lua_State* state) {
    const GraftActor handle = handleAt(state, 1);
    const std::string_view name = Actor(Interpreter::of(state).world().context(), handle).name();
    pushText(state, !name.empty() ? std::string(name) : textOfHandle(handle));
    return 1;
}

int logAbout(lua_State* state) {
    luaL_tolstring(state, 2, nullptr);
    Interpreter::of(state).log(actorAt(state, 1), textAt(state, -1));
    return 0;
}

int destroyActor(lua_State* state) {
    return outcomeOf(state, actorAt(state, 1).destroy(), "destroy");
}

int setActive(lua_State* state) {
    return outcomeOf(state, actorAt(state, 1).setActive(boolAt(state, 2)), "setActive");
}

int listComponents(lua_State* state) {
    const Fields fields = fieldsOfFirst(state);
    lua_newtable(state);
    for (std::uint32_t i = 0; !fields.component(i).empty(); ++i) {
        pushText(state, fields.component(i));
        lua_rawseti(state, -2, lua_Integer{i} + 1);
    }
    return 1;
}

int getComponent(lua_State* state) {
    return readFrom(state, fieldsOfFirst(state), 2);
}

int addComponent(lua_State* state) {
    const std::string_view name = textAt(state, 2);
    const Addition addition = additionToFirst(state);
    const Result result = fieldsOfFirst(state).add(name, DatumMaker(state).fieldsAt(3));
    if (result) {
        addition.worldMemory().addLater(addition.account(), actorAt(state, 1),
                                        addition.worldMemory().latestGrowth());
    }
    return outcomeOf(state, result, name);
}

int setComponent(lua_State* state) {
    const bool isAdd = lua_gettop(state) == 3 && !textAt(state, 2).starts_with('@') &&
                       !fieldsOfFirst(state).has(textAt(state, 2));
    if (isAdd) {
        return addComponent(state);
    }
    const Actor actor = actorAt(state, 1);
    Interpreter::of(state).quota().worldMemory().open(actor);
    return writeTo(state, actor.fields(), 2, [&](const Addition& addition, std::int64_t bytes) {
        addition.worldMemory().add(addition.account(), actor, bytes);
    });
}

int removeComponent(lua_State* state) {
    const Addition addition(state, true);
    addition.worldMemory().open(actorAt(state, 1));
    const Result result = fieldsOfFirst(state).remove(textAt(state, 2));
    if (result) {
        addition.worldMemory().addLater(addition.account(), actorAt(state, 1), bytesOfRequest);
    }
    return outcomeOf(state, result, textAt(state, 2));
}

int setEnabled(lua_State* state) {
    const std::string_view name = textAt(state, 2);
    return outcomeOf(state, fieldsOfFirst(state).setEnabled(name, boolAt(state, 3)), name);
}

template <Result (Fields::*post)(std::string_view, Datum, Actor) const>
int sendMessage(lua_State* state) {
    const Fields target = fieldsOfFirst(state);
    return postMessage(state, 2, [&](auto... message) { return (target.*post)(message...); });
}

int sendAfter(lua_State* state) {
    const Actor actor = actorAt(state, 1);
    const std::string_view name = textAt(state, 3);
    const Addition addition = additionToFirst(state);
    const Timer timer =
        actor.fields().sendAfter(luaL_checknumber(state, 2), name, DatumMaker(state).fieldsAt(4),
                                 luaL_optnumber(state, 5, 0));
    if (!timer) {
        return outcomeOf(state, actor.world().lastFailure(), name);
    }
    addition.worldMemory().add(addition.account(), actor, addition.worldMemory().latestGrowth());
    lua_pushinteger(state, static_cast<lua_Integer>(timer.id));
    return 1;
}

int cancelTimer(lua_State* state) {
    const Timer timer{static_cast<GraftTimer>(luaL_checkinteger(state, 2))};
    return outcomeOf(state, actorAt(state, 1).cancel(timer), "cancel");
}

template <bool subscribed>
int setSubscribed(lua_State* state) {
    const std::string_view name = textAt(state, 2);
    if constexpr (subscribed) {
        const Addition addition = additionToFirst(state);
        addition.worldMemory().add(addition.account(), actorAt(state, 1), bytesOfRequest);
    }
    return outcomeOf(state, fieldsOfFirst(state).setSubscribed(name, subscribed), name);
}

int addScript(lua_State* state) {
    const Actor actor = actorAt(state, 1);
    luaL_argexpected(state, lua_isnoneornil(state, 3) || lua_istable(state, 3), 3, "table");
    const Script script{std::string(textAt(state, 2)),
                        lua_istable(state, 3) ? plainDataAt(state, 3) : Data()};
    const std::string_view owner = optionalTextAt(state, 4);
    // Counted before its `awake`, which may add more. A removed slot stays until the flush.
    const Addition addition = additionToFirst(state);
    addition.worldMemory().addLater(addition.account(), actor, WorldMemory::bytesOf(script));
    const Slot slot =
        owner.empty() ? actor.slots().add(script) : actor.slots().addTo(owner, script);
    lua_pushinteger(state, static_cast<lua_Integer>(slot.id));
    return slot ? 1 : outcomeOf(state, actor.world().lastFailure(), script.file);
}

int removeScript(lua_State* state) {
    const Slots slots = actorAt(state, 1).slots();
    const Slot slot = lua_isnoneornil(state, 2)
                          ? slots.of(*Interpreter::of(state).caller().script)
                          : Slot{static_cast<GraftSlot>(luaL_checkinteger(state, 2))};
    return outcomeOf(state, slots.remove(slot), "removeScript");
}

constexpr luaL_Reg actorMethods[] = {{"alive", askActor<&Actor::alive>},
                                     {"active", askActor<&Actor::active>},
                                     {"live", askActor<&Actor::live>},
                                     {"name", actorName},
                                     {"log", logAbout},
                                     {"destroy", destroyActor},
                                     {"setActive", setActive},
                                     {"components", listComponents},
                                     {"has", askComponent<&Fields::has>},
                                     {"get", getComponent},
                                     {"set", setComponent},
                                     {"add", addComponent},
                                     {"remove", removeComponent},
                                     {"enabled", askComponent<&Fields::enabled>},
                                     {"setEnabled", setEnabled},
                                     {"send", sendMessage<&Fields::send>},
                                     {"sendNow", sendMessage<&Fields::sendNow>},
                                     {"sendAfter", sendAfter},
                                     {"cancel", cancelTimer},
                                     {"subscribe", setSubscribed<true>},
                                     {"unsubscribe", setSubscribed<false>},
                                     {"addScript", addScript},
                                     {"removeScript", removeScript},
                                     {nullptr, nullptr}};

}  // namespace

int outcomeOf(lua_State* state, const Result& result, std::string_view subject) {
    constexpr double costOfCall = 20;
    switch (result ? GRAFT_OK : result.status()) {
        case GRAFT_OK:
            Interpreter::of(state).charge(costOfCall);
            return pushBool(state, true);
        case GRAFT_ERROR_STALE_HANDLE:
        case GRAFT_ERROR_NOT_LIVE:
        case GRAFT_ERROR_ABSENT:
        case GRAFT_ERROR_ALREADY_PRESENT:
        case GRAFT_ERROR_VETOED:
        case GRAFT_ERROR_POOL_EMPTY:
        case GRAFT_ERROR_UNKNOWN_SLOT:
        case GRAFT_ERROR_UNKNOWN_SCENE:
            lua_pushnil(state);
            pushText(state, result.message());
            return 2;
        default:
            const std::string message(result.message());
            raise(state, message.find(subject) != std::string::npos
                             ? message
                             : std::string(subject) + ": " + message);
    }
}

void bindActors(lua_State* state) {
    lua_pushlightuserdata(state, nullptr);
    lua_newtable(state);
    lua_newtable(state);
    luaL_setfuncs(state, actorMethods, 0);
    addBelongingMethods(state);
    lua_setfield(state, -2, "__index");
    lua_pushcfunction(state, actorText);
    lua_setfield(state, -2, "__tostring");
    lua_pushliteral(state, "actor");
    lua_setfield(state, -2, "__name");
    lua_pushboolean(state, 0);
    lua_setfield(state, -2, "__metatable");
    lua_setmetatable(state, -2);
    lua_pop(state, 1);
}

}  // namespace graft::lua
