// Tells whether a type has a member with a hook's name, so that a wrong signature is an error and
// not a hook that never runs.
#pragma once

#include <graft/type.hpp>

#include <type_traits>

namespace graft::detail {

/// Deriving from both this and a component makes each name that the component has ambiguous. That
/// finds a hook even if it is private, overloaded or a template, where `&T::name` would not.
struct HookNames {
    int awake, start, onActivate, onDeactivate, onEnable, onDisable, update, fixedUpdate,
        lateUpdate, onMessage, onCollision, onTrigger, onCollisionCorrection, onAnimationEvent,
        onEnvironmentPreview, onReady, onChanged, onAcquire, onRelease, onClone, onRemove,
        onReloaded, onDestroy, validate, integrate, setUp, cleanUp, migrate;
};

template <class T>
struct WithHookNames : std::conditional_t<std::is_final_v<T>, GraftListing<T>, T>, HookNames {};

// A data member may share a hook's name: `start` is a likely one.
#define GRAFT_DETAIL_VALID(expression) (requires { expression; })
#define GRAFT_DETAIL_DECLARES(T, hook)                                                 \
    ((GRAFT_DETAIL_VALID(&T::hook) || !GRAFT_DETAIL_VALID(&WithHookNames<T>::hook)) && \
     !GRAFT_DETAIL_VALID(requires std::is_member_object_pointer_v<decltype(&T::hook)>))

/// Whether it has any hook that is not a tick hook.
template <class T>
constexpr bool hasEventHooks =
    GRAFT_DETAIL_DECLARES(T, awake) || GRAFT_DETAIL_DECLARES(T, start) ||
    GRAFT_DETAIL_DECLARES(T, onActivate) || GRAFT_DETAIL_DECLARES(T, onDeactivate) ||
    GRAFT_DETAIL_DECLARES(T, onEnable) || GRAFT_DETAIL_DECLARES(T, onDisable) ||
    GRAFT_DETAIL_DECLARES(T, onMessage) || GRAFT_DETAIL_DECLARES(T, onCollision) ||
    GRAFT_DETAIL_DECLARES(T, onTrigger) || GRAFT_DETAIL_DECLARES(T, onCollisionCorrection) ||
    GRAFT_DETAIL_DECLARES(T, onAnimationEvent) || GRAFT_DETAIL_DECLARES(T, onEnvironmentPreview) ||
    GRAFT_DETAIL_DECLARES(T, onReady) || GRAFT_DETAIL_DECLARES(T, onChanged) ||
    GRAFT_DETAIL_DECLARES(T, onAcquire) || GRAFT_DETAIL_DECLARES(T, onRelease) ||
    GRAFT_DETAIL_DECLARES(T, onClone) || GRAFT_DETAIL_DECLARES(T, onRemove) ||
    GRAFT_DETAIL_DECLARES(T, onReloaded) || GRAFT_DETAIL_DECLARES(T, onDestroy) ||
    GRAFT_DETAIL_DECLARES(T, validate);

}  // namespace graft::detail
