// Finds a component's hooks among its members, checks them, and describes them to the host.
#pragma once

#include <graft/abi/component.h>
#include <graft/abi/registrar.h>
#include <graft/detail/described.hpp>
#include <graft/detail/event_hook.hpp>
#include <graft/detail/hook_mistakes.hpp>
#include <graft/detail/hook_names.hpp>
#include <graft/detail/near_hooks.hpp>
#include <graft/detail/sequence_hook.hpp>
#include <graft/detail/tick_hook.hpp>

#include <cstddef>
#include <cstdint>

#ifdef __ELF__
#pragma GCC visibility push(hidden)
#endif

namespace graft::detail {

// `valid` and `wrapper` may mention `Call`, the type of a function object that calls the hook.
#define GRAFT_DETAIL_BIND(hook, valid, wrapper)                                             \
    if constexpr (GRAFT_DETAIL_DECLARES(T, hook)) {                                         \
        [[maybe_unused]] constexpr auto call =                                              \
            [](auto& component, const auto&... args) -> decltype(component.hook(args...)) { \
            return component.hook(args...);                                                 \
        };                                                                                  \
        using Call = std::remove_const_t<decltype(call)>;                                   \
        if constexpr (valid) {                                                              \
            desc.hook = wrapper;                                                            \
        } else {                                                                            \
            report<mistake::Bad_##hook, T>();                                               \
        }                                                                                   \
    }

#define GRAFT_DETAIL_BIND_PLAIN(hook) \
    GRAFT_DETAIL_BIND(hook, (Returns<Call, T, void>), (&runHook<T, Call, GRAFT_OK, GraftEvent>))

#define GRAFT_DETAIL_BIND_EVENT(hook, Wrapped, Event)          \
    GRAFT_DETAIL_BIND(hook, (Returns<Call, T, void, Wrapped>), \
                      (&runHook<T, Call, GRAFT_OK, Event, Wrapped>))

#define GRAFT_DETAIL_BIND_TICK(hook, place)                                               \
    if constexpr (requires { tickHookFor(&T::hook); }) {                                  \
        ticks[place] = decltype(tickHookFor(&T::hook))::template describe<T, &T::hook>(); \
    } else if constexpr (GRAFT_DETAIL_DECLARES(T, hook)) {                                \
        report<mistake::Bad_##hook, T>();                                                 \
    }

template <class T>
constexpr void bindLifecycleHooks([[maybe_unused]] GraftComponentDesc& desc) {
    GRAFT_DETAIL_BIND(awake, (MayFail<Call, T> || MayFail<Call, T, SceneEntry>),
                      (awakeHook<T, Call>()))
    GRAFT_DETAIL_BIND_PLAIN(start)
    GRAFT_DETAIL_BIND_PLAIN(onActivate)
    GRAFT_DETAIL_BIND_PLAIN(onDeactivate)
    GRAFT_DETAIL_BIND_PLAIN(onEnable)
    GRAFT_DETAIL_BIND_PLAIN(onDisable)
    GRAFT_DETAIL_BIND_PLAIN(onAcquire)
    GRAFT_DETAIL_BIND_PLAIN(onRelease)
    GRAFT_DETAIL_BIND(onClone, (Returns<Call, T, void, T>),
                      (&runHook<T, Call, GRAFT_OK, GraftCloneEvent, T>))
    GRAFT_DETAIL_BIND(onRemove, (Returns<Call, T, bool>),
                      (&runHook<T, Call, GRAFT_ERROR_VETOED, GraftEvent>))
    GRAFT_DETAIL_BIND_PLAIN(onReloaded)
    GRAFT_DETAIL_BIND_PLAIN(onDestroy)
    GRAFT_DETAIL_BIND(validate, (Returns<Call, const T, bool>),
                      (&runHook<T, Call, GRAFT_ERROR_BAD_VALUE, GraftEvent>))
}

template <class T>
constexpr void bindEventHooks([[maybe_unused]] GraftComponentDesc& desc) {
    GRAFT_DETAIL_BIND_EVENT(onMessage, Message, GraftMessageEvent)
    GRAFT_DETAIL_BIND_EVENT(onCollision, Collision, GraftContactEvent)
    GRAFT_DETAIL_BIND_EVENT(onTrigger, Trigger, GraftContactEvent)
    GRAFT_DETAIL_BIND_EVENT(onCollisionCorrection, Vec3, GraftCorrectionEvent)
    GRAFT_DETAIL_BIND_EVENT(onAnimationEvent, AnimationEvent, GraftAnimationEvent)
    GRAFT_DETAIL_BIND_EVENT(onEnvironmentPreview, Preview, GraftPreviewEvent)
    GRAFT_DETAIL_BIND_EVENT(onReady, Ready, GraftReadyEvent)
    GRAFT_DETAIL_BIND_EVENT(onChanged, Change, GraftChangeEvent)
}

template <class T>
constexpr void bindTickHooks([[maybe_unused]] TickDescription* ticks) {
    GRAFT_DETAIL_BIND_TICK(update, 0)
    GRAFT_DETAIL_BIND_TICK(fixedUpdate, 1)
    GRAFT_DETAIL_BIND_TICK(lateUpdate, 2)
}

/// A component or a script, as constant data.
struct BehaviourDescription {
    const Description* type;
    GraftValueOps ops;
    /// `addBehaviour` fills in its type and its tick hooks.
    GraftComponentDesc desc;
    TickDescription ticks[3];
    /// Optional. It gives warnings.
    void (*check)(GraftRegistrar*);
};

template <class T>
constexpr BehaviourDescription describeBehaviour() {
    BehaviourDescription behaviour{};
    behaviour.type = listed<T>();
    if constexpr (Listed<T>) {
        behaviour.ops = storedOps<T>();
        behaviour.desc.structSize = sizeof(behaviour.desc);
        bindLifecycleHooks<T>(behaviour.desc);
        bindEventHooks<T>(behaviour.desc);
        bindTickHooks<T>(behaviour.ticks);
        if constexpr (MayHaveNearHook<T>) {
            behaviour.check = &warnOfNearHooks<T>;
        }
        if constexpr ((contentsOf<T>() & holdsSequence) != 0) {
            constexpr GraftMessageHook own = [] {
                GraftComponentDesc desc{};
                bindEventHooks<T>(desc);
                return desc.onMessage;
            }();
            behaviour.desc.onMessage = &tellSequences<T, own>;
        }
    }
    return behaviour;
}

template <class T>
inline constexpr BehaviourDescription behaviourOf = describeBehaviour<T>();

/// `add` is the registrar's addComponent, implyComponent or addScript.
GRAFT_DETAIL_COLD inline GraftTypeRef addBehaviour(GraftRegistrar* registrar,
                                                   decltype(GraftRegistrarApi::addComponent) add,
                                                   const BehaviourDescription& behaviour) noexcept {
    GraftComponentDesc desc = behaviour.desc;
    desc.type = addType(registrar, *behaviour.type, &behaviour.ops);
    const GraftTickHook** const places[] = {&desc.update, &desc.fixedUpdate, &desc.lateUpdate};
    GraftTickHook hooks[3];
    GraftSibling siblings[3][TickDescription::mostSiblings];
    for (std::size_t hook = 0; hook < 3; ++hook) {
        hooks[hook] = behaviour.ticks[hook].desc;
        hooks[hook].siblings = siblings[hook];
        *places[hook] = hooks[hook].run != nullptr ? &hooks[hook] : nullptr;
        for (std::uint32_t i = 0; i < hooks[hook].siblingCount; ++i) {
            const SiblingDescription& sibling = behaviour.ticks[hook].siblings[i];
            siblings[hook][i] = {sizeof(GraftSibling), addType(registrar, *sibling.type),
                                 sibling.need, sibling.isReadOnly ? 1U : 0U};
        }
    }
    add(registrar, &desc);
    if (behaviour.check != nullptr) {
        behaviour.check(registrar);
    }
    return desc.type;
}

#undef GRAFT_DETAIL_BIND_TICK
#undef GRAFT_DETAIL_BIND_EVENT
#undef GRAFT_DETAIL_BIND_PLAIN
#undef GRAFT_DETAIL_BIND

}  // namespace graft::detail

#ifdef __ELF__
#pragma GCC visibility pop
#endif
