#pragma once

#include <graft/abi/layers.h>
#include <graft/abi/world.h>
#include <graft/actor.hpp>
#include <graft/detail/boundary.hpp>
#include <graft/result.hpp>
#include <graft/subscription.hpp>
#include <graft/type.hpp>

#include <concepts>
#include <cstdint>
#include <string_view>
#include <utility>

namespace graft {

/// All that can be said of a new actor: `world.spawn({.archetype = "game.Hero", .name = "Ada"})`.
struct Spawn {
    /// Empty for an actor that has only the components given as initial values.
    std::string_view archetype{};
    std::string_view name{};
    std::string_view layer{};
    bool active = true;
};

/// This plugin's view of one World: cheap to copy, and good until this build of the plugin leaves.
class World {
public:
    World() = default;
    explicit World(GraftWorld* context) : context_(context) {}

    /// For calls through the C ABI.
    GraftWorld* context() const { return context_; }

    /// The oldest living actor of that name, or the null actor.
    Actor find(std::string_view name) const {
        GraftActor handle = 0;
        detail::call<&GraftWorldApi::find>(context_, detail::toText(name), &handle);
        return {context_, handle};
    }

    /// Creates an actor, with `values` in place before any hook runs. Components that the archetype
    /// lacks are attached. On failure it gives the null actor, and `lastError` says why.
    template <class... Components>
    Actor spawn(const Spawn& spawn, const Components&... values) const {
        const GraftInitialValue initial[] = {
            {sizeof(GraftInitialValue), typeId<Components>(), &values}..., {}};
        const GraftSpawn request{.structSize = sizeof(GraftSpawn),
                                 .inactive = spawn.active ? 0U : 1U,
                                 .archetype = detail::toText(spawn.archetype),
                                 .name = detail::toText(spawn.name),
                                 .layer = detail::toText(spawn.layer),
                                 .values = initial,
                                 .valueCount = sizeof...(Components),
                                 .valueStride = sizeof(GraftInitialValue)};
        GraftActor handle = 0;
        detail::call<&GraftWorldApi::spawn>(context_, &request, &handle);
        return {context_, handle};
    }

    /// The same with only an archetype's name. `Name` is deduced so that braces always mean a
    /// Spawn.
    template <std::convertible_to<std::string_view> Name, class... Components>
    Actor spawn(const Name& archetype, const Components&... values) const {
        return spawn(Spawn{.archetype = archetype}, values...);
    }

    /// Presents or withholds a layer. No actor of a withheld layer is live.
    Result setPresented(std::string_view layer, bool presented) const {
        return callLayers<&GraftLayersApi::setPresented>(layer, presented ? 1U : 0U);
    }

    bool presented(std::string_view layer) const {
        std::uint32_t answer = 0;
        callLayers<&GraftLayersApi::isPresented>(layer, &answer);
        return answer != 0;
    }

    /// Calls `observer(Actor, const T&)` when an actor gains a `T`, also at its creation.
    template <class T, class Observer>
    Subscription onAdded(Observer observer) const {
        return observeComponent<T>(GRAFT_OBSERVE_ADDED, std::move(observer));
    }

    /// Calls `observer(Actor, const T&)` when an actor loses its `T`, also at its teardown.
    template <class T, class Observer>
    Subscription onRemoved(Observer observer) const {
        return observeComponent<T>(GRAFT_OBSERVE_REMOVED, std::move(observer));
    }

    /// Calls `observer(Actor, const T& before, const T& after)` after each notified write.
    template <class T, class Observer>
    Subscription onChanged(Observer observer) const {
        return observe(GRAFT_OBSERVE_CHANGED, typeId<T>(),
                       [call = std::move(observer)](Actor actor, const Event& event) mutable {
                           call(actor, *static_cast<const T*>(event.previous),
                                *static_cast<const T*>(event.value));
                       });
    }

    /// Calls `observer(Actor)` for each new actor, after its `awake` hooks and before `start`.
    template <class Observer>
    Subscription onCreated(Observer observer) const {
        return observeActor(GRAFT_OBSERVE_CREATED, std::move(observer));
    }

    /// Calls `observer(Actor)` as a teardown begins, while the components can still be read.
    template <class Observer>
    Subscription onDestroyed(Observer observer) const {
        return observeActor(GRAFT_OBSERVE_DESTROYED, std::move(observer));
    }

    /// Writes a line to the plugin's log.
    void log(std::string_view text, LogLevel level = LogLevel::info) const {
        Actor(context_, 0).log(text, level);
    }

    /// Says why the latest call failed. Read it before the next call.
    std::string_view lastError() const {
        return Result(context_, GRAFT_ERROR_WRONG_PHASE).message();
    }

private:
    using Event = GraftObserverEvent;

    template <auto entry, class Argument>
    Result callLayers(std::string_view layer, Argument argument) const {
        const void* table = nullptr;
        const Result found = detail::call<&GraftWorldApi::extension>(
            context_, detail::toText(GRAFT_LAYERS_EXTENSION), GRAFT_LAYERS_VERSION, &table);
        if (table == nullptr) {
            return found;
        }
        const auto* layers = static_cast<const GraftLayersApi*>(table);
        return {context_, (layers->*entry)(context_, detail::toText(layer), argument)};
    }

    template <class T, class Observer>
    Subscription observeComponent(GraftObserverKind kind, Observer observer) const {
        return observe(kind, typeId<T>(),
                       [call = std::move(observer)](Actor actor, const Event& event) mutable {
                           call(actor, *static_cast<const T*>(event.value));
                       });
    }

    template <class Observer>
    Subscription observeActor(GraftObserverKind kind, Observer observer) const {
        return observe(kind, 0, [call = std::move(observer)](Actor actor, const Event&) mutable {
            call(actor);
        });
    }

    template <class Callable>
    static GraftStatus notify(GraftWorld* world, void* userData, const Event* event) noexcept {
        return detail::reportingTo(world, [&]() -> GraftStatus {
            (*static_cast<Callable*>(userData))(Actor(world, event->actor), *event);
            return GRAFT_OK;
        });
    }

    template <class Callable>
    Subscription observe(GraftObserverKind kind, GraftId type, Callable callable) const {
        const GraftObserver observer{.structSize = sizeof(GraftObserver),
                                     .kind = kind,
                                     .type = type,
                                     .notify = &notify<Callable>,
                                     .userData = new Callable(std::move(callable)),
                                     .release = &detail::releaseCallable<Callable>};
        GraftSubscription id = 0;
        if (!detail::call<&GraftWorldApi::observe>(context_, &observer, &id)) {
            observer.release(observer.userData);
        }
        return {context_, id};
    }

    GraftWorld* context_ = nullptr;
};

World Actor::world() const {
    return World(world_);
}

Actor ActorRef::in(World world) const {
    return {world.context(), handle_};
}

}  // namespace graft
