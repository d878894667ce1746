// The calls in `world` that need the plugin physics.
#include "bindings.hpp"

#include <graft/plugins/physics.hpp>

#include <optional>

namespace graft::lua {
namespace {

/// What one call counts as, in instructions.
constexpr double costOfPhysicsCall = 100;

template <class Table>
Service<Table> physicsService(lua_State* state) {
    Interpreter::of(state).charge(costOfPhysicsCall);
    return serviceOf<Table>(state, "physics");
}

float floatAt(lua_State* state, int index) {
    return static_cast<float>(luaL_checknumber(state, index));
}

/// Calls `take(name)` for each key of a table, with its value on top of the stack. That gives
/// whether the entry fits. If one does not, the error says what is `expected`.
template <class Take>
void readEntries(lua_State* state, int index, const char* expected, Take take) {
    luaL_checktype(state, index, LUA_TTABLE);
    for (lua_pushnil(state); lua_next(state, index) != 0; lua_pop(state, 1)) {
        luaL_argcheck(state, lua_type(state, -2) == LUA_TSTRING && take(textAt(state, -2)), index,
                      expected);
    }
}

/// Reads `{mask = …, except = …, hitsTriggers = …}`, or nil.
physics::RayFilter rayFilterAt(lua_State* state, int index) {
    physics::RayFilter filter{.except = Interpreter::of(state).caller().self};
    if (lua_isnoneornil(state, index)) {
        return filter;
    }
    readEntries(state, index,
                "a filter has mask from 0 to 65535, except as an actor or false, and hitsTriggers",
                [&](std::string_view name) {
                    const bool isTrue = lua_toboolean(state, -1) != 0;
                    if (name == "mask" && lua_type(state, -1) == LUA_TNUMBER) {
                        int isWhole = 0;
                        const lua_Integer mask = lua_tointegerx(state, -1, &isWhole);
                        filter.mask = static_cast<std::uint16_t>(mask);
                        return isWhole != 0 && filter.mask == mask;
                    }
                    if (name == "except" && (!isTrue || lua_islightuserdata(state, -1))) {
                        filter.except = isTrue ? actorAt(state, lua_gettop(state)) : Actor();
                        return true;
                    }
                    filter.hitsTriggers = isTrue;
                    return name == "hitsTriggers" && lua_isboolean(state, -1);
                });
    return filter;
}

/// Reads `{width = …, height = …, angle = …}`, with the defaults of such a collider.
physics::Outline outlineAt(lua_State* state, int index, bool isCapsule) {
    physics::Outline size{.height = isCapsule ? 2.0F : 1.0F};
    readEntries(state, index, "a size has the numbers width, height and angle",
                [&](std::string_view name) {
                    const auto value = static_cast<float>(lua_tonumber(state, -1));
                    size.width = name == "width" ? value : size.width;
                    size.height = name == "height" ? value : size.height;
                    size.angle = name == "angle" ? value : size.angle;
                    return lua_type(state, -1) == LUA_TNUMBER &&
                           (name == "width" || name == "height" || name == "angle");
                });
    return isCapsule ? physics::Outline::capsule(size.width, size.height, size.angle) : size;
}

template <class Hit>
int pushHit(lua_State* state, const Hit& hit) {
    pushActor(state, hit.actor.handle());
    if (!hit.actor) {
        return 1;
    }
    pushVector(state, hit.point);
    pushVector(state, hit.normal);
    lua_pushnumber(state, hit.distance);
    lua_pushinteger(state, hit.collider);
    return 5;
}

// It gives three results, since a script may pass them on as the last arguments of a call.
int firstOnRay(lua_State* state) {
    const physics::RayHit hit = physicsService<physics::Queries>(state).call(
        &physics::Queries::castRay, vectorAt(state, 1), vectorAt(state, 2), rayFilterAt(state, 3));
    pushHit(state, hit);
    lua_pop(state, hit.actor ? 2 : 0);
    return hit.actor ? 3 : 1;
}

int firstInWayOf(lua_State* state, const physics::Outline& outline) {
    return pushHit(state, physicsService<physics::ShapeQueries>(state).call(
                              &physics::ShapeQueries::castShape, outline, vectorAt(state, 2),
                              vectorAt(state, 3), rayFilterAt(state, 4)));
}

int castBox(lua_State* state) {
    return firstInWayOf(state, outlineAt(state, 1, false));
}

int castCapsule(lua_State* state) {
    return firstInWayOf(state, outlineAt(state, 1, true));
}

int castCircle(lua_State* state) {
    return firstInWayOf(state, physics::Outline::circle(floatAt(state, 1)));
}

std::optional<Vec3> optionalVectorAt(lua_State* state, int index) {
    return lua_isnoneornil(state, index) ? std::nullopt : std::optional(vectorAt(state, index));
}

int pushOutcomeOfPush(lua_State* state, bool isDone) {
    if (isDone) {
        return pushBool(state, true);
    }
    lua_pushnil(state);
    lua_pushliteral(state, "the actor has no dynamic physics.Body, or a value is out of range");
    return 2;
}

int giveImpulse(lua_State* state, Vec3 impulse, const std::optional<Vec3>& point, float angular) {
    return pushOutcomeOfPush(state, physicsService<physics::Forces>(state).call(
                                        &physics::Forces::applyImpulse, actorAt(state, 1), impulse,
                                        point ? &*point : nullptr, angular));
}

int giveForce(lua_State* state, Vec3 force, const std::optional<Vec3>& point, float torque) {
    return pushOutcomeOfPush(state, physicsService<physics::Forces>(state).call(
                                        &physics::Forces::applyForce, actorAt(state, 1), force,
                                        point ? &*point : nullptr, torque, floatAt(state, 3)));
}

int applyImpulse(lua_State* state) {
    return giveImpulse(state, vectorAt(state, 2), optionalVectorAt(state, 3), 0);
}

int applyAngularImpulse(lua_State* state) {
    return giveImpulse(state, {}, std::nullopt, floatAt(state, 2));
}

int applyForce(lua_State* state) {
    return giveForce(state, vectorAt(state, 2), optionalVectorAt(state, 4), 0);
}

int applyTorque(lua_State* state) {
    return giveForce(state, {}, std::nullopt, floatAt(state, 2));
}

int dropThrough(lua_State* state) {
    return pushOutcomeOfPush(state, physicsService<physics::Forces>(state).call(
                                        &physics::Forces::dropThrough, actorAt(state, 1)));
}

constexpr luaL_Reg physicsFunctions[] = {
    {"castRay", firstOnRay},        {"castBox", castBox},
    {"castCapsule", castCapsule},   {"castCircle", castCircle},
    {"applyImpulse", applyImpulse}, {"applyAngularImpulse", applyAngularImpulse},
    {"applyForce", applyForce},     {"applyTorque", applyTorque},
    {"dropThrough", dropThrough},   {nullptr, nullptr}};

}  // namespace

void addPhysicsFunctions(lua_State* state) {
    luaL_setfuncs(state, physicsFunctions, 0);
}

}  // namespace graft::lua
