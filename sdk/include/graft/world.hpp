#pragma once
#include <graft/hide_macros.h>

#include <graft/actor.hpp>
#include <graft/assets.hpp>
#include <graft/builder.hpp>
#include <graft/clock.hpp>
#include <graft/detail/boundary.hpp>
#include <graft/detail/call.hpp>
#include <graft/events.hpp>
#include <graft/fields.hpp>
#include <graft/flow.hpp>
#include <graft/pool.hpp>
#include <graft/producers.hpp>
#include <graft/query.hpp>
#include <graft/random.hpp>
#include <graft/result.hpp>
#include <graft/spawn.hpp>
#include <graft/subscription.hpp>
#include <graft/swarm.hpp>
#include <graft/type.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <utility>

namespace graft {

template <class Table>
class Service;

/// Whether an *added* observer is first told of the components that exist already.
enum class Existing { skip, include };

/// The peers that have joined, in rising order. It lasts until one joins or leaves.
struct PeerList {
    const std::uint64_t* begin() const { return first; }
    const std::uint64_t* end() const { return first + size; }

    const std::uint64_t* first = nullptr;
    std::size_t size = 0;
};

/// This plugin's view of one World: cheap to copy, and good until this build of the plugin leaves.
class World {
public:
    /// The null World, whose calls fail.
    World() = default;
    /// From what the C ABI gives a callback.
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
        return create<&GraftWorldApi::spawn>(detail::SpawnRequest(spawn, values...));
    }

    /// The same with only an archetype's name. `Name` is deduced so that braces always mean a
    /// Spawn.
    template <std::convertible_to<std::string_view> Name, class... Components>
    Actor spawn(const Name& archetype, const Components&... values) const {
        return spawn(Spawn{.archetype = archetype}, values...);
    }

    /// Begins an actor whose components are chosen step by step. No hook runs until its `commit`.
    Builder build(const Spawn& spawn = {}) const { return {context_, spawn}; }

    /// Creates the actors of the Builders that `make(index)` returns, as one batch: each step of
    /// creation is finished for all before the next. Unless only an `awake` fails, it is all or
    /// none.
    template <class Make>
    Result spawnBatch(std::size_t count, Make make) const {
        return Builder::commitBatch(context_, count, make);
    }

    /// Creates a copy of an actor and its descendants, in the same layer unless `spawn` names one.
    template <class... Components>
    Actor clone(Actor source, const Spawn& spawn, const Components&... values) const {
        return create<&GraftBuilderApi::clone>(detail::SpawnRequest(spawn, values...),
                                               source.handle());
    }

    /// The same with no name.
    template <Listed... Components>
    Actor clone(Actor source, const Components&... values) const {
        return clone(source, Spawn{}, values...);
    }

    /// The pool of that name, which need not exist yet.
    Pool pool(std::string_view name) const { return {context_, name}; }

    /// Like `spawn`, with an instance of a pool. `destroy` gives it back.
    template <class... Components>
    Actor acquire(std::string_view pool, const Spawn& spawn, const Components&... values) const {
        return create<&GraftPoolsApi::acquire>(detail::SpawnRequest(spawn, values...),
                                               detail::toText(pool));
    }

    /// The same with no name.
    template <Listed... Components>
    Actor acquire(std::string_view pool, const Components&... values) const {
        return acquire(pool, Spawn{}, values...);
    }

    /// Like `build`, with an instance of a pool.
    Builder buildFrom(std::string_view pool, const Spawn& spawn = {}) const {
        return {context_, pool, spawn};
    }

    /// Queues a message for all actors that subscribe to its type.
    template <class T>
    Result emit(const T& message, Actor sender = Actor(nullptr, 0)) const {
        const GraftMessage desc = detail::describeMessage(message, sender.handle());
        return detail::call<&GraftMessagesApi::emit>(context_, &desc);
    }

    /// Calls `visit(Actor, components...)` for each live actor that has them; see Query.
    template <class Visitor>
    Result each(Visitor visit) const {
        return query().each(std::move(visit));
    }

    /// Begins a query that takes filters.
    Query<> query() const { return Query<>(context_); }

    /// The present moment, for a later `query().changedSince`.
    Moment now() const {
        Moment moment;
        detail::call<&GraftQueriesApi::now>(context_, &moment.value);
        return moment;
    }

    /// `get` for many actors at once. Each of `values` becomes the `T` of that actor, or null.
    /// A few hundred at a time is fastest: they are then in the cache when it returns.
    template <class T>
    Result getMany(const ActorRef* actors, std::size_t count, T** values) const {
        static_assert(sizeof(ActorRef) == sizeof(GraftActor));
        for (std::size_t i = 0; context_ == nullptr && i < count; ++i) {
            values[i] = nullptr;
        }
        const auto* const handles = reinterpret_cast<const GraftActor*>(actors);
        const GraftId id = typeId<std::remove_const_t<T>>();
        if constexpr (std::is_const_v<T>) {
            return detail::call<&GraftWorldApi::readMany>(context_, handles, count, id,
                                                          reinterpret_cast<const void**>(values));
        } else {
            return detail::call<&GraftWorldApi::getMany>(context_, handles, count, id,
                                                         reinterpret_cast<void**>(values));
        }
    }

    /// The World's one `T`, or null. The pointer lasts until the next reload.
    template <class T>
    T* resource() const {
        void* value = nullptr;
        detail::call<&GraftWorldApi::resource>(context_, typeId<T>(), &value);
        return static_cast<T*>(value);
    }

    /// The rows of a type that `Plugin::swarm` declared.
    template <class T>
    Swarm<T> swarm() const {
        return Swarm<T>(context_);
    }

    /// A handle to a service, which need not be offered yet.
    template <class Table>
    Service<Table> service() const {
        return Service<Table>(context_);
    }

    /// Reaches resources and messages by name; see fields.hpp.
    WorldFields fields() const { return WorldFields(context_); }

    /// The asset of that name, which need not exist.
    Asset asset(std::string_view name) const { return {context_, name}; }

    /// Changes whenever an asset that has been asked for changes or turns up.
    std::uint64_t assetRevision() const {
        std::uint64_t revision = 0;
        detail::call<&GraftAssetsApi::revision>(context_, &revision);
        return revision;
    }

    /// Changing level, saving and quitting.
    Flow flow() const { return Flow(context_); }

    /// At first only the local peer, which is zero.
    PeerList peers() const {
        PeerList list;
        detail::call<&GraftBelongingApi::peers>(context_, &list.first, &list.size);
        return list;
    }

    /// Its time and pace.
    Clock clock() const { return Clock(context_); }
    /// Its random numbers.
    Random random() const { return Random(context_); }
    /// For physics, animation, editors and networking.
    Producers producers() const { return Producers(context_); }

    /// Presents or withholds a layer. No actor of a withheld layer is live.
    Result setPresented(std::string_view layer, bool presented) const {
        return detail::call<&GraftLayersApi::setPresented>(context_, detail::toText(layer),
                                                           presented ? 1U : 0U);
    }

    /// True also for a layer that nothing has named yet.
    bool presented(std::string_view layer) const {
        std::uint32_t answer = 0;
        detail::call<&GraftLayersApi::isPresented>(context_, detail::toText(layer), &answer);
        return answer != 0;
    }

    /// Destroys every actor of a layer.
    Result unloadLayer(std::string_view layer) const {
        return detail::call<&GraftLayersApi::unload>(context_, detail::toText(layer));
    }

    /// Calls `observer(Actor, const T&)` when an actor gains a `T`, also at its creation. An index
    /// asks for `Existing::include`, to be complete after a late load or a reload.
    template <class T, class Observer>
    Subscription onAdded(Observer observer, Existing existing = Existing::skip) const {
        return observeComponent<T>(GRAFT_OBSERVE_ADDED, std::move(observer), existing);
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

    /// Calls `observer(Actor)` for each new actor, once it has its values and before any hook. To
    /// veto the actor, it returns false or `actor.refuse(reason)`.
    template <class Observer>
    Subscription onCreating(Observer observer) const {
        return observe(GRAFT_OBSERVE_CREATING, 0,
                       [call = std::move(observer)](Actor actor, const Event&) mutable -> bool {
                           return call(actor);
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

    /// Calls `observer(Actor)` when `setActive` has moved an actor's switch, after its hooks.
    template <class Observer>
    Subscription onSwitched(Observer observer) const {
        return observeActor(GRAFT_OBSERVE_SWITCHED, std::move(observer));
    }

    /// Calls `observer(std::uint64_t peer, bool joined)` when a peer has joined or left.
    template <class Observer>
    Subscription onPeer(Observer observer) const {
        return observe(GRAFT_OBSERVE_PEERS, 0,
                       [call = std::move(observer)](Actor, const Event& event) mutable {
                           const auto& change = *static_cast<const GraftPeerEvent*>(event.value);
                           call(change.peer, change.joined != 0);
                       });
    }

    /// Calls `observer(Actor, const Refusal&)` when a call that said "queued" fails in its turn.
    template <class Observer>
    Subscription onRefused(Observer observer) const {
        return observe(
            GRAFT_OBSERVE_REFUSED, 0,
            [call = std::move(observer)](Actor actor, const Event& event) mutable {
                call(actor, Refusal{event.type, event.status, detail::toView(event.message)});
            });
    }

    /// Writes a line to the plugin's log.
    void log(std::string_view text, LogLevel level = LogLevel::info) const {
        Actor(context_, 0).log(text, level);
    }

    /// The latest call that failed, for those that give only a null. Ask before the next call.
    Result lastFailure() const {
        GraftStatus code = GRAFT_OK;
        GraftText text{};
        const Result asked = detail::call<&GraftWorldApi::lastError>(context_, &code, &text);
        return asked ? Result(context_, code) : asked;
    }

    /// Its message.
    std::string_view lastError() const { return lastFailure().message(); }

private:
    using Event = GraftObserverEvent;

    template <auto entry, class Request, class... Source>
    Actor create(const Request& request, Source... source) const {
        GraftActor handle = 0;
        detail::call<entry>(context_, source..., request.get(), &handle);
        return {context_, handle};
    }

    template <class T, class Observer>
    Subscription observeComponent(GraftObserverKind kind, Observer observer,
                                  Existing existing = Existing::skip) const {
        auto unwrap = [call = std::move(observer)](Actor actor, const Event& event) mutable {
            call(actor, *static_cast<const T*>(event.value));
        };
        return observe(kind, typeId<T>(), std::move(unwrap), existing);
    }

    template <class Observer>
    Subscription observeActor(GraftObserverKind kind, Observer observer) const {
        return observe(kind, 0, [call = std::move(observer)](Actor actor, const Event&) mutable {
            call(actor);
        });
    }

    template <class Callable>
    static GraftStatus notify(GraftWorld* world, void* userData, const Event* event) noexcept {
        Callable& call = *static_cast<Callable*>(userData);
        const Actor actor(world, event->actor);
        if constexpr (std::is_void_v<decltype(call(actor, *event))>) {
            GRAFT_DETAIL_RUN_IN(world, call(actor, *event))
        } else {
            GRAFT_DETAIL_REPORTING(world,
                                   return call(actor, *event) ? GRAFT_OK : GRAFT_ERROR_VETOED)
        }
    }

    template <class Callable>
    Subscription observe(GraftObserverKind kind, GraftId type, Callable callable,
                         Existing existing = Existing::skip) const {
        const GraftObserver observer{.structSize = sizeof(GraftObserver),
                                     .kind = kind,
                                     .type = type,
                                     .notify = &notify<Callable>,
                                     .userData = new Callable(std::move(callable)),
                                     .release = &detail::releaseCallable<Callable>,
                                     .includeExisting = existing == Existing::include ? 1U : 0U};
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

template <class... Components>
Actor Actor::spawn(const Spawn& spawn, const Components&... values) const {
    Spawn placed = spawn;
    placed.beside = *this;
    return world().spawn(placed, values...);
}

template <std::convertible_to<std::string_view> Name, class... Components>
Actor Actor::spawn(const Name& archetype, const Components&... values) const {
    return world().spawn(Spawn{.archetype = archetype, .beside = *this}, values...);
}

template <class... Components>
Actor Actor::acquire(std::string_view pool, const Components&... values) const {
    return world().acquire(pool, Spawn{.beside = *this}, values...);
}

Actor ActorRef::in(World world) const {
    return {world.context(), handle_};
}

}  // namespace graft

#include <graft/restore_macros.h>
