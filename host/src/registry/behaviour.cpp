#include "registry/behaviour.hpp"

#include "platform/text.hpp"

namespace graft::host {
namespace {

Status checkParallel(const Behaviour& behaviour) {
    for (std::size_t hook = tickHookCount; hook < hookCount; ++hook) {
        if (behaviour.hooks[hook]) {
            return failure(GRAFT_ERROR_BAD_DESCRIPTION,
                           "a parallel component may have only tick hooks, but it has ",
                           hookNames[hook], "; move that to a sibling");
        }
    }
    return {};
}

}  // namespace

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
#define GRAFT_READ_HOOK(name) behaviour.setHook(Hook::name, desc.name);
    GRAFT_ACTOR_HOOKS(GRAFT_READ_HOOK)
#undef GRAFT_READ_HOOK
    for (const Hook hook : {Hook::onAcquire, Hook::onRelease, Hook::onClone, Hook::onRemove}) {
        if (behaviour.role == Role::script && behaviour.hooks[indexOf(hook)]) {
            return failure(GRAFT_ERROR_BAD_DESCRIPTION, "a script never gets ",
                           hookNames[indexOf(hook)]);
        }
    }
    return {};
}

Status applyTraits(const GraftTraits& traits, Behaviour& behaviour) {
    constexpr std::uint32_t ofComponents = GRAFT_TRAIT_EMBEDDED | GRAFT_TRAIT_PARALLEL;
    if ((traits.flags & ~(ofComponents | GRAFT_TRAIT_WHILE_PAUSED)) != 0) {
        return failure(GRAFT_ERROR_UNSUPPORTED, "it has a trait that this host does not know");
    }
    if (behaviour.role != Role::component && (traits.flags & ofComponents) != 0) {
        return failure(GRAFT_ERROR_BAD_DESCRIPTION, "only a component can be embedded or parallel");
    }
    if (behaviour.role == Role::swarm && traits.cadence > 1) {
        return failure(GRAFT_ERROR_BAD_DESCRIPTION, "a swarm has no cadence");
    }
    behaviour.embedded = behaviour.embedded || (traits.flags & GRAFT_TRAIT_EMBEDDED) != 0;
    behaviour.parallel = behaviour.parallel || (traits.flags & GRAFT_TRAIT_PARALLEL) != 0;
    behaviour.whilePaused = behaviour.whilePaused || (traits.flags & GRAFT_TRAIT_WHILE_PAUSED) != 0;
    behaviour.group = traits.group != GRAFT_PHASE_DEFAULT ? traits.group : behaviour.group;
    behaviour.cadence = traits.cadence != 0 ? traits.cadence : behaviour.cadence;
    const Status status = checkGroup(traits.group);
    return status && behaviour.parallel ? checkParallel(behaviour) : status;
}

Status checkGroup(GraftPhase group) {
    if (group != GRAFT_PHASE_DEFAULT && group != GRAFT_PHASE_PRE_PHYSICS &&
        group != GRAFT_PHASE_POST_PHYSICS && group != GRAFT_PHASE_POST_UPDATE) {
        return failure(GRAFT_ERROR_BAD_DESCRIPTION,
                       "a group is pre_physics, post_physics or post_update");
    }
    return {};
}

}  // namespace graft::host
