// Finds a component's hooks among its members, checks them, and wraps them for the C ABI.
#pragma once

#include <graft/abi/component.h>
#include <graft/abi/registrar.h>
#include <graft/actor.hpp>
#include <graft/detail/boundary.hpp>
#include <graft/detail/tick_hook.hpp>
#include <graft/detail/type_describer.hpp>
#include <graft/events.hpp>

#include <type_traits>

namespace graft::detail {

/// Deriving from both this and a component makes each name that the component has ambiguous. That
/// finds a hook even if it is private, overloaded or a template, where `&T::name` would not.
struct HookNames {
    int awake, start, onActivate, onDeactivate, onEnable, onDisable, update, onMessage, onChanged,
        onRemove, onReloaded, onDestroy;
};

template <class T>
struct WithHookNames : std::conditional_t<std::is_final_v<T>, GraftListing<T>, T>, HookNames {};

// A data member may share a hook's name: `start` is a likely one.
#define GRAFT_DETAIL_VALID(expression) (requires { expression; })
#define GRAFT_DETAIL_DECLARES(T, hook)                                                 \
    ((GRAFT_DETAIL_VALID(&T::hook) || !GRAFT_DETAIL_VALID(&WithHookNames<T>::hook)) && \
     !GRAFT_DETAIL_VALID(requires std::is_member_object_pointer_v<decltype(&T::hook)>))

template <class Call, class T, class Returned, class... Extra>
concept Returns = std::is_same_v<std::invoke_result_t<Call, T&, Actor, const Extra&...>, Returned>;

/// Wraps a hook that takes only the actor. If it returns false, the host gets `refusal`.
template <class T, class Call, GraftStatus refusal = GRAFT_OK>
GraftStatus runHook(GraftWorld* world, GraftActor actor, void* value,
                    const GraftEvent* /*event*/) noexcept {
    return reportingTo(world, [=]() -> GraftStatus {
        if constexpr (Returns<Call, T, bool>) {
            return Call{}(at<T>(value), Actor(world, actor)) ? GraftStatus{GRAFT_OK} : refusal;
        } else {
            Call{}(at<T>(value), Actor(world, actor));
            return GRAFT_OK;
        }
    });
}

inline Message wrap(GraftWorld* world, const GraftMessageEvent& event) {
    return {world, event};
}

inline Change wrap(GraftWorld* /*world*/, const GraftChangeEvent& event) {
    return Change(event);
}

template <class T, class Call, class Event>
GraftStatus runEventHook(GraftWorld* world, GraftActor actor, void* value,
                         const Event* event) noexcept {
    return reportingTo(world, [=]() -> GraftStatus {
        Call{}(at<T>(value), Actor(world, actor), wrap(world, *event));
        return GRAFT_OK;
    });
}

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
                      (&runHook<T, Call>))

#define GRAFT_DETAIL_BIND_EVENT(hook, Wrapped, Event)                                   \
    GRAFT_DETAIL_BIND(hook, "void " #hook "(graft::Actor, const graft::" #Wrapped "&)", \
                      (Returns<Call, T, void, Wrapped>), (&runEventHook<T, Call, Event>))

template <class T>
void bindLifecycleHooks([[maybe_unused]] GraftComponentDesc& desc) {
    GRAFT_DETAIL_BIND(awake, "void awake(graft::Actor), or bool if it can fail",
                      (Returns<Call, T, void> || Returns<Call, T, bool>),
                      (&runHook<T, Call, GRAFT_ERROR_AWAKE_FAILED>))
    GRAFT_DETAIL_BIND_PLAIN(start)
    GRAFT_DETAIL_BIND_PLAIN(onActivate)
    GRAFT_DETAIL_BIND_PLAIN(onDeactivate)
    GRAFT_DETAIL_BIND_PLAIN(onEnable)
    GRAFT_DETAIL_BIND_PLAIN(onDisable)
    GRAFT_DETAIL_BIND(onRemove, "bool onRemove(graft::Actor)", (Returns<Call, T, bool>),
                      (&runHook<T, Call, GRAFT_ERROR_VETOED>))
    GRAFT_DETAIL_BIND_PLAIN(onReloaded)
    GRAFT_DETAIL_BIND_PLAIN(onDestroy)
}

template <class T>
void bindEventHooks([[maybe_unused]] GraftComponentDesc& desc) {
    GRAFT_DETAIL_BIND_EVENT(onMessage, Message, GraftMessageEvent)
    GRAFT_DETAIL_BIND_EVENT(onChanged, Change, GraftChangeEvent)
}

template <class T>
GraftTypeRef addComponent(GraftRegistrar* registrar) {
    TypeDescriber types(registrar);
    GraftComponentDesc desc{};
    desc.structSize = sizeof(desc);
    desc.type = types.listed<T>();
    bindLifecycleHooks<T>(desc);
    bindEventHooks<T>(desc);

    if constexpr (requires { tickHookFor(&T::update); }) {
        decltype(tickHookFor(&T::update)) update;
        desc.update = update.template describe<T, &T::update>(types);
        registrar->api->addComponent(registrar, &desc);
    } else {
        static_assert(!GRAFT_DETAIL_DECLARES(T, update),
                      "graft: the hook update must be a public member: void update(graft::Actor, "
                      "const graft::Tick&, siblings...), each sibling a T&, const T& or T* of a "
                      "listed type");
        registrar->api->addComponent(registrar, &desc);
    }
    return desc.type;
}

#undef GRAFT_DETAIL_BIND_EVENT
#undef GRAFT_DETAIL_BIND_PLAIN
#undef GRAFT_DETAIL_BIND
#undef GRAFT_DETAIL_DECLARES
#undef GRAFT_DETAIL_VALID

}  // namespace graft::detail
