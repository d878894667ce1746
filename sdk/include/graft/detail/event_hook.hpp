// Wraps the hooks that are called for one actor at a time.
#pragma once

#include <graft/abi/events.h>
#include <graft/actor.hpp>
#include <graft/detail/boundary.hpp>
#include <graft/events.hpp>

#include <type_traits>

namespace graft::detail {

/// `Call` is the type of a function object that calls the hook.
template <class Call, class T, class Returned, class... Extra>
concept Returns = std::is_same_v<std::invoke_result_t<Call, T&, Actor, const Extra&...>, Returned>;

inline Vec3 wrap(const GraftVec3& vector) {
    return {vector.x, vector.y, vector.z};
}

/// What a hook receives for an event. `Wrapped` is the type that it takes.
template <class Wrapped, class Event>
decltype(auto) wrap([[maybe_unused]] GraftWorld* world, const Event& event) {
    if constexpr (std::is_same_v<Event, GraftCloneEvent>) {
        return *static_cast<const Wrapped*>(event.source);
    } else if constexpr (std::is_same_v<Event, GraftChangeEvent>) {
        return Change(event);
    } else if constexpr (std::is_same_v<Event, GraftContactEvent>) {
        return Collision{{static_cast<ContactPhase>(event.phase), Actor(world, event.other),
                          event.collider, event.otherCollider},
                         wrap(event.point),
                         wrap(event.normal),
                         event.depth};
    } else if constexpr (std::is_same_v<Event, GraftCorrectionEvent>) {
        return wrap(event.displacement);
    } else if constexpr (std::is_same_v<Event, GraftAnimationEvent>) {
        return AnimationEvent{toView(event.clip), toView(event.marker)};
    } else if constexpr (std::is_same_v<Event, GraftReadyEvent>) {
        return Ready{static_cast<Ready::Kind>(event.kind), toView(event.name)};
    } else {
        return Wrapped(world, event);
    }
}

/// The hook takes the actor, and the event as a `Wrapped` if that is given. If it returns false,
/// the host gets `refusal`.
template <class T, class Call, GraftStatus refusal, class Event, class... Wrapped>
GraftStatus runHook(GraftWorld* world, GraftActor actor, void* value,
                    [[maybe_unused]] const Event* event) noexcept {
    T& component = *static_cast<T*>(value);
    if constexpr (Returns<Call, T, bool, Wrapped...>) {
        GRAFT_DETAIL_REPORTING(
            world, return Call{}(component, Actor(world, actor), wrap<Wrapped>(world, *event)...)
                              ? GraftStatus{GRAFT_OK}
                              : refusal)
    } else {
        GRAFT_DETAIL_RUN_IN(world,
                            Call{}(component, Actor(world, actor), wrap<Wrapped>(world, *event)...))
    }
}

template <class Call, class T, class... Extra>
concept MayFail = Returns<Call, T, void, Extra...> || Returns<Call, T, bool, Extra...>;

template <class T, class Call>
constexpr GraftAwakeHook awakeHook() {
    if constexpr (MayFail<Call, T, SceneEntry>) {
        return &runHook<T, Call, GRAFT_ERROR_AWAKE_FAILED, GraftAwakeEvent, SceneEntry>;
    } else {
        return &runHook<T, Call, GRAFT_ERROR_AWAKE_FAILED, GraftAwakeEvent>;
    }
}

}  // namespace graft::detail
