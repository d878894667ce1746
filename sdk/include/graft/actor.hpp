#pragma once
#include <graft/hide_macros.h>

#include <graft/detail/call.hpp>
#include <graft/detail/processor.hpp>
#include <graft/log_level.hpp>
#include <graft/result.hpp>
#include <graft/type.hpp>

#include <compare>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

namespace graft {

class ActorRef;
class Fields;
class Slots;
class World;
struct Spawn;

/// Names one of an actor's timers. A field can hold it. It tests false if starting it failed.
struct Timer {
    GraftTimer id = 0;

    explicit operator bool() const { return id != 0; }
};
GRAFT_TYPE(Timer, "graft.Timer");

/// An actor in a World: cheap to copy, and safe to use after the actor is gone, when its calls
/// fail. To keep one in a field, use ActorRef.
///
/// The templates take types that this plugin declared with `component`, `message` or `uses`. They
/// have no constraints and no deduced results, so a hook can name a type that is listed later.
class Actor {
public:
    /// The null actor.
    Actor() = default;
    /// From the two halves that the C ABI has.
    Actor(GraftWorld* world, GraftActor handle) : world_(world), handle_(handle) {}

    /// False for the null actor, and from the moment of `destroy`.
    bool alive() const { return hasState(GRAFT_ACTOR_ALIVE); }
    explicit operator bool() const { return alive(); }
    /// Whether its own switch is on.
    bool active() const { return hasState(GRAFT_ACTOR_ACTIVE); }
    /// Whether it is alive and active, and its layer is presented.
    bool live() const { return hasState(GRAFT_ACTOR_LIVE); }

    /// Empty if it has none. The text lasts until the actor is renamed, or its teardown ends.
    std::string_view name() const { return textOf<&GraftWorldApi::name>(); }

    /// An empty name takes its name away.
    Result setName(std::string_view name) const {
        return detail::call<&GraftBelongingApi::setName>(world_, handle_, detail::toText(name));
    }

    /// Empty for the default layer. The text lasts until the next call that changes the World.
    std::string_view layer() const { return textOf<&GraftBelongingApi::layer>(); }

    /// Moves it, and the descendants that share its layer.
    Result setLayer(std::string_view layer) const {
        return detail::call<&GraftBelongingApi::setLayer>(world_, handle_, detail::toText(layer));
    }

    /// The asset name of the scene that it will be unloaded with. Empty if there is none.
    std::string_view scene() const { return textOf<&GraftBelongingApi::scene>(); }

    /// From now on it and its descendants outlast their scenes.
    Result leaveScene() const {
        return detail::call<&GraftBelongingApi::leaveScene>(world_, handle_);
    }

    /// Whose it is. Zero is the local peer.
    std::uint64_t peer() const {
        std::uint64_t owner = 0;
        detail::call<&GraftBelongingApi::peer>(world_, handle_, &owner);
        return owner;
    }

    /// Gives it and its descendants to a peer.
    Result setPeer(std::uint64_t peer) const {
        return detail::call<&GraftBelongingApi::setPeer>(world_, handle_, peer);
    }

    /// The actor that its `core.Parent` names, or the null actor.
    Actor parent() const {
        GraftActor above = 0;
        detail::call<&GraftBelongingApi::parent>(world_, handle_, &above);
        return {world_, above};
    }

    /// Counts its children, and writes as many as there is `room` for. `core::childrenOf` gives
    /// them as a vector.
    std::size_t children(ActorRef* into = nullptr, std::size_t room = 0) const {
        std::size_t count = 0;
        detail::call<&GraftBelongingApi::children>(
            world_, handle_, reinterpret_cast<GraftActor*>(into), room, &count);
        return count;
    }

    /// As World's, but the new actor is in this actor's layer and scene, and is its peer's.
    template <class... Components>
    Actor spawn(const Spawn& spawn, const Components&... values) const;
    template <std::convertible_to<std::string_view> Name, class... Components>
    Actor spawn(const Name& archetype, const Components&... values) const;
    template <class... Components>
    Actor acquire(std::string_view pool, const Components&... values) const;

    /// For the C ABI and the host; zero for the null actor.
    GraftActor handle() const { return handle_; }
    /// The view that it came from.
    inline World world() const;

    /// Writes a line about this actor to the plugin's log.
    void log(std::string_view text, LogLevel level = LogLevel::info) const {
        detail::call<&GraftWorldApi::log>(world_, static_cast<GraftLogLevel>(level), handle_,
                                          detail::toText(text));
    }

    /// Gives the reason for the false that a hook or an `onCreating` observer is about to return:
    /// `return hp >= 0 || self.refuse("hp must not be negative");`
    bool refuse(std::string_view reason) const {
        detail::call<&GraftWorldApi::fail>(world_, GRAFT_ERROR_VETOED, detail::toText(reason));
        return false;
    }

    /// Ends the actor. In a callback its teardown waits for the end of the frame.
    Result destroy() const { return detail::call<&GraftWorldApi::destroy>(world_, handle_); }

    /// Sets its own switch, and runs the hooks before it returns.
    Result setActive(bool active) const {
        return detail::call<&GraftWorldApi::setActive>(world_, handle_, active ? 1U : 0U);
    }

    /// From 0 to 7. The actor gets only every 2^level-th `update`, whose `dt` covers the gap.
    Result setLevelOfDetail(std::uint32_t level) const {
        return detail::call<&GraftClockApi::setLevelOfDetail>(world_, handle_, level);
    }

    /// Zero also if it is gone.
    std::uint32_t levelOfDetail() const {
        std::uint32_t level = 0;
        detail::call<&GraftClockApi::levelOfDetail>(world_, handle_, &level);
        return level;
    }

    /// The component, or null. Writes through the pointer are silent. It lasts until the outermost
    /// callback returns; outside callbacks, until the next step, reload, spawn, destroy, add or
    /// remove. `get<const T>` only reads, and does not count as a change for `changedSince`.
    template <class T>
    GRAFT_DETAIL_INLINE T* get() const {
        const GraftId id = typeId<std::remove_const_t<T>>();
        if (world_ == nullptr) {
            return nullptr;
        }
        if (void* const found = graftLookUp(world_, handle_, id, std::is_const_v<T> ? 0 : 1))
            [[likely]] {
            return static_cast<T*>(found);
        }
        return static_cast<T*>(detail::getFromHost(world_, handle_, id, std::is_const_v<T>));
    }

    /// Whether it has the component, switched on or not.
    template <class T>
    bool has() const {
        return hasComponentState(typeId<T>(), GRAFT_COMPONENT_PRESENT);
    }

    /// Adds a component. In a callback the result says "queued".
    template <class T>
    Result add(const T& value) const {
        return detail::call<&GraftWorldApi::add>(world_, handle_, typeId<T>(), &value);
    }

    /// The same with the default value: the archetype's, if it declares the component.
    template <class T>
    Result add() const {
        return detail::call<&GraftWorldApi::add>(world_, handle_, typeId<T>(), nullptr);
    }

    /// Writes a component, and tells `onChanged` hooks and observers. Adds it if it is absent.
    template <class T>
    Result set(const T& value) const {
        return detail::call<&GraftWorldApi::set>(world_, handle_, typeId<T>(), &value);
    }

    /// Removes a component. In a callback the result says "queued".
    template <class T>
    Result remove() const {
        return detail::call<&GraftWorldApi::remove>(world_, handle_, typeId<T>());
    }

    /// Adds a copy of this actor's `T` to `target`, where it gets `onClone` first.
    template <class T>
    Result cloneOnto(Actor target) const {
        return detail::call<&GraftBuilderApi::cloneComponent>(world_, handle_, typeId<T>(),
                                                              target.handle_);
    }

    /// Reaches its components by name; see fields.hpp.
    inline Fields fields() const;
    /// Reaches its scripts; see slots.hpp.
    inline Slots slots() const;

    /// Whether the component is there, and its own switch is on.
    template <class T>
    bool enabled() const {
        return hasComponentState(typeId<T>(), GRAFT_COMPONENT_SWITCHED_ON);
    }

    /// Sets the component's own switch, and runs the hooks before it returns.
    template <class T>
    Result setEnabled(bool enabled) const {
        return detail::call<&GraftWorldApi::setEnabled>(world_, handle_, typeId<T>(),
                                                        enabled ? 1U : 0U);
    }

    /// Queues a message for this actor, which must be live.
    template <class T>
    Result send(const T& message, Actor sender = Actor(nullptr, 0)) const {
        return detail::call<&GraftWorldApi::send>(world_, handle_, typeId<T>(), &message,
                                                  sender.handle_);
    }

    /// Delivers a message to this actor, which must be live, before it returns.
    template <class T>
    Result sendNow(const T& message, Actor sender = Actor(nullptr, 0)) const {
        const GraftMessage desc = detail::describeMessage(message, sender.handle_);
        return detail::call<&GraftMessagesApi::sendNow>(world_, handle_, &desc);
    }

    /// Starts a timer that delivers the message after `delay` seconds, and then every `interval`
    /// unless that is zero. It survives reloads, and ends with the actor.
    template <class T>
    Timer sendAfter(double delay, const T& message, double interval = 0) const {
        const GraftMessage desc = detail::describeMessage(message, 0);
        Timer timer;
        detail::call<&GraftMessagesApi::startTimer>(world_, handle_, &desc, delay, interval,
                                                    &timer.id);
        return timer;
    }

    /// Cancelling a timer that has ended is harmless.
    Result cancel(Timer timer) const {
        return detail::call<&GraftMessagesApi::cancelTimer>(world_, handle_, timer.id);
    }

    /// From now on, its `onMessage` hooks hear each `T` that is emitted. This survives reloads.
    template <class T>
    Result subscribe() const {
        return detail::call<&GraftMessagesApi::setSubscribed>(world_, handle_, typeId<T>(), 1U);
    }

    /// Ends that. Either is harmless if it changes nothing.
    template <class T>
    Result unsubscribe() const {
        return detail::call<&GraftMessagesApi::setSubscribed>(world_, handle_, typeId<T>(), 0U);
    }

    /// Compares handles, which is meaningful within one World.
    friend bool operator==(Actor left, Actor right) { return left.handle_ == right.handle_; }

private:
    friend class Fields;
    friend class Slots;

    template <auto entry>
    std::string_view textOf() const {
        GraftText text{};
        detail::call<entry>(world_, handle_, &text);
        return detail::toView(text);
    }

    bool hasState(std::uint32_t bit) const {
        std::uint32_t state = 0;
        detail::call<&GraftWorldApi::actorState>(world_, handle_, &state);
        return (state & bit) != 0;
    }

    bool hasComponentState(GraftId type, std::uint32_t bit) const {
        std::uint32_t state = 0;
        detail::call<&GraftWorldApi::componentState>(world_, handle_, type, &state);
        return (state & bit) != 0;
    }

    GraftWorld* world_ = nullptr;
    GraftActor handle_ = 0;
};

/// A reference to an actor that a field can hold: the handle, without the World.
class ActorRef {
public:
    /// The null reference.
    ActorRef() = default;
    /// So that `target = actor` stores one.
    ActorRef(Actor actor) : handle_(actor.handle()) {}

    /// False for the null reference alone. The actor may be gone.
    explicit operator bool() const { return handle_ != 0; }

    /// The actor, which may be gone by now.
    inline Actor in(World world) const;

    GraftActor handle() const { return handle_; }

    /// By handle, so that one can be a key.
    friend bool operator==(ActorRef left, ActorRef right) { return left.handle_ == right.handle_; }
    friend std::strong_ordering operator<=>(ActorRef left, ActorRef right) {
        return left.handle_ <=> right.handle_;
    }

private:
    GraftActor handle_ = 0;
};

}  // namespace graft

/// So that an ActorRef can be the key of an unordered container. It yields to a program's own.
template <class Ref>
requires std::is_same_v<Ref, graft::ActorRef>
// NOLINTNEXTLINE(cert-dcl58-cpp): it is for a type of the SDK alone
struct std::hash<Ref> {
    std::size_t operator()(Ref actor) const noexcept {
        return static_cast<std::size_t>(actor.handle());
    }
};

#include <graft/restore_macros.h>
