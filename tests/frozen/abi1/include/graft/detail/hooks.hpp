// Finds a component's hooks among its members, checks them, and describes them to the host.
#pragma once

#include <graft/abi/component.h>
#include <graft/abi/registrar.h>
#include <graft/detail/event_hook.hpp>
#include <graft/detail/hook_names.hpp>
#include <graft/detail/tick_hook.hpp>
#include <graft/detail/type_describer.hpp>

namespace graft::detail {

// A static_assert takes only a literal, so it needs a macro to name the hook in its message.
// `valid` and `wrapper` may mention `Call`, the type of a function object that calls the hook.
#define GRAFT_DETAIL_BIND(hook, signature, valid, wrapper)                                     \
    if constexpr (GRAFT_DETAIL_DECLARES(T, hook)) {                                            \
        using Call = decltype(                                                                 \
            [](auto& component, const auto&... args) -> decltype(component.hook(args...)) {    \
                return component.hook(args...);                                                \
            });                                                                                \
        static_assert(valid, "graft: the hook " #hook " must be a public member: " signature); \
        if constexpr (valid) {                                                                 \
            desc.hook = wrapper;                                                               \
        }                                                                                      \
    }

#define GRAFT_DETAIL_BIND_PLAIN(hook)                                                 \
    GRAFT_DETAIL_BIND(hook, "void " #hook "(graft::Actor)", (Returns<Call, T, void>), \
                      (&runHook<T, Call, GRAFT_OK, GraftEvent>))

#define GRAFT_DETAIL_BIND_EVENT(hook, Wrapped, Event)                                   \
    GRAFT_DETAIL_BIND(hook, "void " #hook "(graft::Actor, const graft::" #Wrapped "&)", \
                      (Returns<Call, T, void, Wrapped>),                                \
                      (&runHook<T, Call, GRAFT_OK, Event, Wrapped>))

// The descriptor must outlive the call that takes it, so `next` goes on from inside this scope.
#define GRAFT_DETAIL_BIND_TICK(hook, next)                                                   \
    if constexpr (requires { tickHookFor(&T::hook); }) {                                     \
        decltype(tickHookFor(&T::hook)) described;                                           \
        desc.hook = described.template describe<T, &T::hook>(types);                         \
        next();                                                                              \
    } else {                                                                                 \
        static_assert(!GRAFT_DETAIL_DECLARES(T, hook),                                       \
                      "graft: the hook " #hook " must be a public member: void " #hook       \
                      "(graft::Actor, const graft::Tick&, siblings...), each sibling a T&, " \
                      "const T&, T* or graft::Resource<T> of a listed type");                \
        next();                                                                              \
    }

template <class T>
void bindLifecycleHooks([[maybe_unused]] GraftComponentDesc& desc) {
    GRAFT_DETAIL_BIND(awake,
                      "void awake(graft::Actor), or bool if it can fail; it may also take a const "
                      "graft::SceneEntry&",
                      (MayFail<Call, T> || MayFail<Call, T, SceneEntry>), (awakeHook<T, Call>()))
    GRAFT_DETAIL_BIND_PLAIN(start)
    GRAFT_DETAIL_BIND_PLAIN(onActivate)
    GRAFT_DETAIL_BIND_PLAIN(onDeactivate)
    GRAFT_DETAIL_BIND_PLAIN(onEnable)
    GRAFT_DETAIL_BIND_PLAIN(onDisable)
    GRAFT_DETAIL_BIND_PLAIN(onAcquire)
    GRAFT_DETAIL_BIND_PLAIN(onRelease)
    GRAFT_DETAIL_BIND(onClone, "void onClone(graft::Actor, const T& source)",
                      (Returns<Call, T, void, T>),
                      (&runHook<T, Call, GRAFT_OK, GraftCloneEvent, T>))
    GRAFT_DETAIL_BIND(onRemove, "bool onRemove(graft::Actor)", (Returns<Call, T, bool>),
                      (&runHook<T, Call, GRAFT_ERROR_VETOED, GraftEvent>))
    GRAFT_DETAIL_BIND_PLAIN(onReloaded)
    GRAFT_DETAIL_BIND_PLAIN(onDestroy)
    GRAFT_DETAIL_BIND(validate, "bool validate(graft::Actor) const", (Returns<Call, const T, bool>),
                      (&runHook<T, Call, GRAFT_ERROR_BAD_VALUE, GraftEvent>))
}

template <class T>
void bindEventHooks([[maybe_unused]] GraftComponentDesc& desc) {
    GRAFT_DETAIL_BIND_EVENT(onMessage, Message, GraftMessageEvent)
    GRAFT_DETAIL_BIND_EVENT(onCollision, Collision, GraftContactEvent)
    GRAFT_DETAIL_BIND_EVENT(onTrigger, Trigger, GraftContactEvent)
    GRAFT_DETAIL_BIND_EVENT(onCollisionCorrection, Vec3, GraftCorrectionEvent)
    GRAFT_DETAIL_BIND_EVENT(onAnimationEvent, AnimationEvent, GraftAnimationEvent)
    GRAFT_DETAIL_BIND_EVENT(onEnvironmentPreview, Preview, GraftPreviewEvent)
    GRAFT_DETAIL_BIND_EVENT(onReady, Ready, GraftReadyEvent)
    GRAFT_DETAIL_BIND_EVENT(onChanged, Change, GraftChangeEvent)
}

/// Describes `T` with its hooks to `add`, which is the registrar's addComponent or addScript.
template <class T>
GraftTypeRef addHooks(GraftRegistrar* registrar, decltype(GraftRegistrarApi::addComponent) add) {
    TypeDescriber types(registrar);
    GraftComponentDesc desc{};
    desc.structSize = sizeof(desc);
    desc.type = types.listed<T>();
    bindLifecycleHooks<T>(desc);
    bindEventHooks<T>(desc);

    const auto submit = [&] { add(registrar, &desc); };
    const auto bindLateUpdate = [&] { GRAFT_DETAIL_BIND_TICK(lateUpdate, submit) };
    const auto bindFixedUpdate = [&] { GRAFT_DETAIL_BIND_TICK(fixedUpdate, bindLateUpdate) };
    GRAFT_DETAIL_BIND_TICK(update, bindFixedUpdate)
    return desc.type;
}

#undef GRAFT_DETAIL_BIND_TICK
#undef GRAFT_DETAIL_BIND_EVENT
#undef GRAFT_DETAIL_BIND_PLAIN
#undef GRAFT_DETAIL_BIND

}  // namespace graft::detail
