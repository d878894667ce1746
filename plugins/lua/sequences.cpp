#include "sequences.hpp"

#include "bindings.hpp"
#include "key_index.hpp"

namespace graft::lua {
namespace {

constexpr const char* stepsName = "graft.steps";
constexpr int sequenceIndex = 1;

/// One call of `sequence`.
struct Pass {
    Sequence* sequence;
    Steps* steps;
    /// The name of the message that the current step waits for.
    std::string awaits;
};

Pass& passAt(lua_State* state) {
    Pass* const pass = *static_cast<Pass**>(luaL_checkudata(state, 1, stepsName));
    if (pass == nullptr) {
        raise(state, "these steps are of a sequence that has returned");
    }
    constexpr double costOfStep = 10;
    Interpreter::of(state).charge(costOfStep);
    return *pass;
}

Steps& stepsAt(lua_State* state) {
    return *passAt(state).steps;
}

int waitForMessage(lua_State* state) {
    Pass& pass = passAt(state);
    const std::string_view message = textAt(state, 3);
    const bool isHeard = pass.steps->waitFor(textAt(state, 2), idOf(message),
                                             luaL_optnumber(state, 4, Steps::forever));
    if (pass.sequence->isWaitingFor(idOf(message))) {
        pass.awaits = message;
    }
    return pushBool(state, isHeard);
}

constexpr luaL_Reg stepMethods[] = {
    {"once",
     [](lua_State* state) { return pushBool(state, stepsAt(state).once(textAt(state, 2))); }},
    {"wait",
     [](lua_State* state) {
         return pushBool(state, stepsAt(state).wait(textAt(state, 2), luaL_checknumber(state, 3)));
     }},
    {"during",
     [](lua_State* state) {
         return pushBool(state,
                         stepsAt(state).during(textAt(state, 2), luaL_checknumber(state, 3)));
     }},
    {"waitUntil",
     [](lua_State* state) {
         return pushBool(state,
                         stepsAt(state).waitUntil(textAt(state, 2), lua_toboolean(state, 3) != 0,
                                                  luaL_optnumber(state, 4, Steps::forever)));
     }},
    {"waitFor", waitForMessage},
    {"timedOut", [](lua_State* state) { return pushBool(state, stepsAt(state).timedOut()); }},
    {"progress",
     [](lua_State* state) { return lua_pushnumber(state, stepsAt(state).progress()), 1; }},
    {"goTo", [](lua_State* state) { return stepsAt(state).goTo(textAt(state, 2)), 0; }},
    {"loop", [](lua_State* state) { return stepsAt(state).loop(), 0; }},
    {nullptr, nullptr}};

/// Pushes the object that a script knows as `steps`, and gives its pointer to the Pass.
Pass** pushSteps(lua_State* state) {
    auto** const pass = static_cast<Pass**>(lua_newuserdatauv(state, sizeof(void*), 0));
    *pass = nullptr;
    if (luaL_getmetatable(state, stepsName) == LUA_TNIL) {
        // It is registered last, so that running out of memory leaves no half of it.
        lua_pop(state, 1);
        lua_newtable(state);
        lua_newtable(state);
        luaL_setfuncs(state, stepMethods, 0);
        lua_setfield(state, -2, "__index");
        lua_pushboolean(state, 0);
        lua_setfield(state, -2, "__metatable");
        lua_pushvalue(state, -1);
        lua_setfield(state, LUA_REGISTRYINDEX, stepsName);
    }
    lua_setmetatable(state, -2);
    return pass;
}

/// Pushes a field of the state.
int pushField(lua_State* state, const char* key) {
    lua_pushstring(state, key);
    return lua_rawget(state, sequenceIndex);
}

/// The text stays on the stack.
std::string_view textField(lua_State* state, const char* key) {
    return pushField(state, key) == LUA_TSTRING ? textAt(state, -1) : std::string_view();
}

Sequence sequenceIn(lua_State* state) {
    const int top = lua_gettop(state);
    Sequence::State kept{textField(state, "step"), textField(state, "previous")};
    pushField(state, "elapsed");
    kept.elapsed = lua_tonumber(state, -1);
    pushField(state, "done");
    kept.done = lua_toboolean(state, -1) != 0;
    pushField(state, "heard");
    const bool isHeard = lua_toboolean(state, -1) != 0;
    const Sequence sequence(kept, isHeard ? idOf(textField(state, "awaits")) : 0);
    lua_settop(state, top);
    return sequence;
}

void storeSequence(lua_State* state, const Sequence& sequence, std::string_view awaits) {
    const Sequence::State kept = sequence.state();
    const Datum fields[] = {
        Datum(kept.step).named("step"),       Datum(kept.previous).named("previous"),
        Datum(kept.elapsed).named("elapsed"), Datum(kept.done).named("done"),
        Datum(awaits).named("awaits"),        Datum(false).named("heard")};
    KeyIndex::forget(state, sequenceIndex);
    for (const Datum& field : fields) {
        pushText(state, field.name());
        pushDatum(state, field);
        lua_rawset(state, sequenceIndex);
    }
}

}  // namespace

int runSequence(lua_State* state) {
    const Interpreter::Caller& caller = Interpreter::of(state).caller();
    if (caller.tick == nullptr) {
        raise(state, "a sequence runs in update, fixedUpdate or lateUpdate");
    }
    if (!lua_istable(state, sequenceIndex)) {
        raise(state,
              "a sequence keeps its state in a table of data; declare data = { door = {} }, "
              "and call sequence(data.door, function(steps) ... end)");
    }
    luaL_checktype(state, 2, LUA_TFUNCTION);
    lua_settop(state, 2);
    Sequence sequence = sequenceIn(state);
    Steps steps(sequence, caller.tick->dt);
    Pass pass{&sequence, &steps, {}};
    {
        // A script may keep the object, also past an error.
        const auto forget = [](Pass** kept) { *kept = nullptr; };
        const std::unique_ptr<Pass*, decltype(forget)> kept(pushSteps(state), forget);
        *kept = &pass;
        lua_pushvalue(state, 2);
        lua_pushvalue(state, -2);
        lua_call(state, 1, 0);
    }
    steps.finish(caller.self);
    storeSequence(state, sequence, sequence.isWaitingFor(idOf(pass.awaits)) ? pass.awaits : "");
    return pushBool(state, sequence.finished());
}

void tellSequences(Data& data, std::string_view message) {
    constexpr std::string_view key = "awaits";
    for (const auto& [path, value] : data) {
        const auto* const awaits = path.ends_with(key) ? std::get_if<std::string>(&value) : nullptr;
        if (awaits == nullptr || *awaits != message || message.empty()) {
            continue;
        }
        const std::string table = path.substr(0, path.size() - key.size());
        if (const auto heard = data.find(table + "heard");
            heard != data.end() && data.contains(table + "step")) {
            heard->second = true;
        }
    }
}

}  // namespace graft::lua
