#include "catalog/behaviour.hpp"

#include "value/name.hpp"

#include <tuple>

namespace graft::host {

std::vector<std::string> Behaviour::namesOfHooks() const {
    std::vector<std::string> names;
    for (std::size_t hook = 0; hook < hookCount; ++hook) {
        if (hooks[hook]) {
            names.emplace_back(hookNames[hook]);
        }
    }
    return names;
}

Status readActorHooks(const GraftComponentDesc& desc, Behaviour& behaviour) {
#define GRAFT_READ_HOOK(name, reachesScripts) \
    std::tuple{Hook::name, reinterpret_cast<void (*)()>(desc.name), reachesScripts},
    const std::array given{GRAFT_ACTOR_HOOKS(GRAFT_READ_HOOK)};
#undef GRAFT_READ_HOOK
    for (const auto& [hook, function, reachesScripts] : given) {
        behaviour.setHook(hook, function);
        if (behaviour.role == Role::script && function != nullptr && !reachesScripts) {
            return badDescription("a script never gets ", hookNames[indexOf(hook)]);
        }
    }
    return {};
}

Status applyTraits(const GraftTraits& traits, Behaviour& behaviour) {
    constexpr std::uint32_t ofComponents = GRAFT_TRAIT_EMBEDDED | GRAFT_TRAIT_PARALLEL;
    if ((traits.flags & ~(ofComponents | GRAFT_TRAIT_WHILE_PAUSED | GRAFT_TRAIT_SPREAD)) != 0) {
        return failure(GRAFT_ERROR_UNSUPPORTED, "it has a trait that this host does not know");
    }
    if (behaviour.role != Role::component && (traits.flags & ofComponents) != 0) {
        return badDescription("only a component can be embedded or parallel");
    }
    if (behaviour.role == Role::swarm &&
        (traits.cadence > 1 || (traits.flags & GRAFT_TRAIT_SPREAD) != 0)) {
        return badDescription("a swarm has no cadence");
    }
    behaviour.embedded = behaviour.embedded || (traits.flags & GRAFT_TRAIT_EMBEDDED) != 0;
    behaviour.parallel = behaviour.parallel || (traits.flags & GRAFT_TRAIT_PARALLEL) != 0;
    behaviour.whilePaused = behaviour.whilePaused || (traits.flags & GRAFT_TRAIT_WHILE_PAUSED) != 0;
    behaviour.spread = behaviour.spread || (traits.flags & GRAFT_TRAIT_SPREAD) != 0;
    behaviour.group = traits.group != GRAFT_PHASE_DEFAULT ? traits.group : behaviour.group;
    behaviour.cadence = traits.cadence != 0 ? traits.cadence : behaviour.cadence;
    Status status = checkGroup(traits.group);
    for (std::size_t hook = tickHookCount; status && behaviour.parallel && hook < hookCount;
         ++hook) {
        if (behaviour.hooks[hook]) {
            return badDescription("a parallel component may have only tick hooks, but it has ",
                                  hookNames[hook], "; move that to a sibling");
        }
    }
    return status;
}

Status checkGroup(GraftPhase group) {
    if (group != GRAFT_PHASE_DEFAULT && group != GRAFT_PHASE_PRE_PHYSICS &&
        group != GRAFT_PHASE_POST_PHYSICS && group != GRAFT_PHASE_POST_UPDATE) {
        return badDescription("a group is pre_physics, post_physics or post_update");
    }
    return {};
}

}  // namespace graft::host
