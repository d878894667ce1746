// The hooks of a slot, each of which calls the Lua function of its name.
#include "runner.hpp"
#include "values.hpp"

#include <array>

namespace graft::lua {
namespace {

template <std::uint32_t count>
void pushObject(lua_State* state, const Datum (&members)[count]) {
    pushDatum(state, Datum::object(members, count));
}

void callHook(Actor self, Script& script, Hook hook, const Runner::Argument& argument = {}) {
    Runner::of(self.world()).call(self, script, hook, argument);
}

void callTickHook(Actor self, Script& script, Hook hook, const Tick& tick) {
    Runner::of(self.world()).tick(self, script, hook, tick);
}

void setProgress(Actor self, Script& script, bool Progress::*part, bool reached) {
    script.due.*part = reached;
    Runner& runner = Runner::of(self.world());
    runner.track(self);
    runner.catchUp(self, script);
}

void pushContact(lua_State* state, const Trigger& contact) {
    constexpr std::array phases{"enter", "stay", "exit"};
    // Numbered as Lua numbers the list of colliders.
    pushObject(state,
               {Datum(phases.at(static_cast<std::size_t>(contact.phase))).named("phase"),
                Datum(contact.other).named("other"), Datum(contact.collider + 1).named("collider"),
                Datum(contact.otherCollider + 1).named("otherCollider")});
}

}  // namespace

bool Script::validate(Actor self) const {
    const Program& program = Runner::of(self.world()).programs().find(file);
    return program.problem.empty() || self.refuse("file: " + program.problem);
}

bool Script::awake(Actor self) {
    Runner& runner = Runner::of(self.world());
    runner.track(self);
    due = {.awake = true};
    told = {};
    return runner.catchUp(self, *this, lua_pushnil) || self.refuse(file + " returned false");
}

void Script::start(Actor self) {
    setProgress(self, *this, &Progress::started, true);
}

void Script::onActivate(Actor self) {
    setProgress(self, *this, &Progress::active, true);
}

void Script::onDeactivate(Actor self) {
    setProgress(self, *this, &Progress::active, false);
}

void Script::onEnable(Actor self) {
    setProgress(self, *this, &Progress::enabled, true);
}

void Script::onDisable(Actor self) {
    setProgress(self, *this, &Progress::enabled, false);
}

void Script::update(Actor self, const Tick& tick) {
    callTickHook(self, *this, Hook::update, tick);
}

void Script::fixedUpdate(Actor self, const Tick& tick) {
    callTickHook(self, *this, Hook::fixedUpdate, tick);
}

void Script::lateUpdate(Actor self, const Tick& tick) {
    callTickHook(self, *this, Hook::lateUpdate, tick);
}

void Script::onCollision(Actor self, const Collision& collision) {
    callHook(self, *this, Hook::onCollision, [&](lua_State* state) {
        pushContact(state, collision);
        pushVector(state, collision.point);
        lua_setfield(state, -2, "point");
        pushVector(state, collision.normal);
        lua_setfield(state, -2, "normal");
        lua_pushnumber(state, collision.depth);
        lua_setfield(state, -2, "depth");
    });
}

void Script::onTrigger(Actor self, const Trigger& trigger) {
    callHook(self, *this, Hook::onTrigger, [&](lua_State* state) { pushContact(state, trigger); });
}

void Script::onCollisionCorrection(Actor self, const Vec3& displacement) {
    callHook(self, *this, Hook::onCollisionCorrection,
             [&](lua_State* state) { pushVector(state, displacement); });
}

void Script::onAnimationEvent(Actor self, const AnimationEvent& event) {
    callHook(self, *this, Hook::onAnimationEvent, [&](lua_State* state) {
        pushObject(state, {Datum(event.clip).named("clip"), Datum(event.marker).named("marker")});
    });
}

void Script::onMessage(Actor self, const Message& message) {
    Runner& runner = Runner::of(self.world());
    runner.hear(*this, message.name());
    if (const auto* signal = message.as<Signal>()) {
        runner.hear(*this, signal->name);
    }
    callHook(self, *this, Hook::onMessage, [&](lua_State* state) {
        pushObject(state,
                   {Datum(message.name()).named("name"), message.read().named("fields"),
                    Datum(message.sender()).named("sender"), Datum(message.peer()).named("peer")});
    });
}

void Script::onChanged(Actor self, const Change& change) {
    if (change.is<Script>()) {
        Runner::of(self.world()).noteWrite(*this);
    }
    callHook(self, *this, Hook::onChanged, [&](lua_State* state) {
        pushObject(state, {Datum(change.component()).named("component"),
                           Datum(change.field()).named("field")});
    });
}

void Script::onEnvironmentPreview(Actor self, const Preview& preview) {
    callHook(self, *this, Hook::onEnvironmentPreview, [&](lua_State* state) {
        pushObject(state, {Datum(preview.on()).named("on"), preview.read().named("settings")});
    });
}

void Script::onReady(Actor self, const Ready& ready) {
    callHook(self, *this, Hook::onReady, [&](lua_State* state) {
        pushObject(state,
                   {Datum(ready.kind == Ready::Kind::scene ? "scene" : "layer").named("kind"),
                    Datum(ready.name).named("name")});
    });
}

void Script::onReloaded(Actor self) {
    Runner& runner = Runner::of(self.world());
    runner.track(self);
    runner.noteRestored(self, *this);
    callHook(self, *this, Hook::onReloaded);
}

void Script::onDestroy(Actor self) {
    callHook(self, *this, Hook::onDestroy);
    if (!self.alive()) {
        Runner::of(self.world()).untrack(self);
    }
}

}  // namespace graft::lua
