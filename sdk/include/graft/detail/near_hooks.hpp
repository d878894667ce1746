// Warns of a member function whose name is nearly that of a hook which its type lacks. C++ cannot
// list a class's functions, so this tries the spellings that other engines and other styles have.
#pragma once

#include <graft/abi/registrar.h>
#include <graft/detail/mistakes.hpp>
#include <graft/detail/short_text.hpp>

#include <type_traits>

namespace graft::detail {

template <class T, auto function, class Hook>
void warnOf(GraftRegistrar* registrar, const char* name, const char* hook) {
    using Warning = mistake::NearlyAHook<T, mistake::Member<function>, Hook>;
    graftReport(GraftListing<T>{}, static_cast<Warning*>(nullptr));
    const ShortText text{typeName<T>(), " has a function ", name,
                         ", which is never called; the hook is named ", hook};
    registrar->api->warn(registrar, toText(text.view()));
}

// clang-format off
#define GRAFT_DETAIL_NEAR_HOOKS(f)                                                                \
    f(awake, Awake) f(awake, onAwake) f(awake, OnAwake)                                           \
    f(start, Start) f(start, onStart) f(start, OnStart) f(start, BeginPlay) f(start, beginPlay)   \
    f(onActivate, OnActivate) f(onActivate, on_activate) f(onActivate, onactivate)                \
        f(onActivate, onActivated)                                                                \
    f(onDeactivate, OnDeactivate) f(onDeactivate, on_deactivate) f(onDeactivate, ondeactivate)    \
        f(onDeactivate, onDeactivated)                                                            \
    f(onEnable, OnEnable) f(onEnable, on_enable) f(onEnable, onenable) f(onEnable, onEnabled)     \
    f(onDisable, OnDisable) f(onDisable, on_disable) f(onDisable, ondisable)                      \
        f(onDisable, onDisabled)                                                                  \
    f(update, Update) f(update, onUpdate) f(update, OnUpdate) f(update, on_update)                \
    f(fixedUpdate, FixedUpdate) f(fixedUpdate, fixed_update) f(fixedUpdate, fixedupdate)          \
        f(fixedUpdate, onFixedUpdate)                                                             \
    f(lateUpdate, LateUpdate) f(lateUpdate, late_update) f(lateUpdate, lateupdate)                \
        f(lateUpdate, onLateUpdate)                                                               \
    f(onMessage, OnMessage) f(onMessage, on_message) f(onMessage, onmessage)                      \
    f(onCollision, OnCollision) f(onCollision, on_collision) f(onCollision, oncollision)          \
        f(onCollision, onCollisionEnter) f(onCollision, OnCollisionEnter)                         \
        f(onCollision, OnCollisionExit)                                                           \
    f(onTrigger, OnTrigger) f(onTrigger, on_trigger) f(onTrigger, ontrigger)                      \
        f(onTrigger, onTriggerEnter) f(onTrigger, OnTriggerEnter) f(onTrigger, OnTriggerExit)     \
    f(onCollisionCorrection, OnCollisionCorrection)                                               \
        f(onCollisionCorrection, on_collision_correction)                                         \
    f(onAnimationEvent, OnAnimationEvent) f(onAnimationEvent, on_animation_event)                 \
    f(onEnvironmentPreview, OnEnvironmentPreview)                                                 \
        f(onEnvironmentPreview, on_environment_preview)                                           \
    f(onReady, OnReady) f(onReady, on_ready) f(onReady, onready)                                  \
    f(onChanged, OnChanged) f(onChanged, on_changed) f(onChanged, onchanged)                      \
        f(onChanged, onChange)                                                                    \
    f(onAcquire, OnAcquire) f(onAcquire, on_acquire) f(onAcquire, onacquire)                      \
    f(onRelease, OnRelease) f(onRelease, on_release) f(onRelease, onrelease)                      \
    f(onClone, OnClone) f(onClone, on_clone) f(onClone, onclone)                                  \
    f(onRemove, OnRemove) f(onRemove, on_remove) f(onRemove, onremove) f(onRemove, onRemoved)     \
    f(onReloaded, OnReloaded) f(onReloaded, on_reloaded) f(onReloaded, onreloaded)                \
        f(onReloaded, onReload) f(onReloaded, OnReload)                                           \
    f(onDestroy, OnDestroy) f(onDestroy, on_destroy) f(onDestroy, ondestroy)                      \
        f(onDestroy, onDestroyed)                                                                 \
    f(validate, Validate) f(validate, OnValidate)
// clang-format on

#define GRAFT_DETAIL_HAS(hook, name) \
    || requires {                    \
        &T::name;                    \
    }
#define GRAFT_DETAIL_WARN(hook, name)                                                   \
    if constexpr (                                                                      \
        requires { requires std::is_member_function_pointer_v<decltype(&T::name)>; } && \
        !requires { &T::hook; }) {                                                      \
        warnOf<T, &T::name, struct hook_##hook>(registrar, #name, #hook);               \
    }

template <class T>
// NOLINTNEXTLINE(readability-simplify-boolean-expr): each entry begins with ||
concept MayHaveNearHook = false GRAFT_DETAIL_NEAR_HOOKS(GRAFT_DETAIL_HAS);

template <class T>
// NOLINTNEXTLINE(readability-function-cognitive-complexity): it is a table
void warnOfNearHooks([[maybe_unused]] GraftRegistrar* registrar) {
    GRAFT_DETAIL_NEAR_HOOKS(GRAFT_DETAIL_WARN)
}

#undef GRAFT_DETAIL_WARN
#undef GRAFT_DETAIL_HAS
#undef GRAFT_DETAIL_NEAR_HOOKS

}  // namespace graft::detail
