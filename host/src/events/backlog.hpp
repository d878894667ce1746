#pragma once

#include "invoke/subsystem.hpp"

#include <graft/abi/messages.h>

#include <array>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

namespace graft::host {

/// A message, as its receivers see it.
struct MessageView {
    TypeIndex type = noType;
    const void* payload = nullptr;
    GraftActor sender = 0;
    std::uint64_t peer = 0;
    /// The payload's row, if it lies in the ValueStore.
    Row row = noRow;
    /// The timer that has fired, or zero.
    GraftTimer timer = 0;
};

/// The events that components and scripts could not receive, because their plugin was suspended or
/// unloaded. Each waits for one listener, so the actor's other listeners go on and get no event
/// twice. While nothing changes, a frame does not look at them.
class Backlog : public StateKind, Subsystem {
public:
    /// A script by its slot, or a component by its type.
    struct Listener {
        GraftActor actor = 0;
        GraftSlot slot = 0;
        TypeIndex type = noType;

        bool operator==(const Listener&) const = default;
        bool operator<(const Listener& other) const {
            return std::tie(actor, slot, type) < std::tie(other.actor, other.slot, other.type);
        }
    };

    struct Message {
        ValueKey payload;
        GraftActor sender = 0;
        std::uint64_t peer = 0;
        GraftTimer timer = 0;
    };
    struct Contact {
        bool trigger = false;
        GraftContactEvent event{};
    };
    struct Marker {
        std::string clip;
        std::string marker;
    };
    struct Preview {
        bool on = false;
        std::optional<ValueKey> settings{};
    };
    struct Ready {
        GraftReadyKind kind = GRAFT_READY_SCENE;
        std::string name;
    };
    using Event = std::variant<Message, Contact, Marker, Preview, Ready>;

    /// The hooks whose events wait, in the order of Event's alternatives. A Contact has two.
    static constexpr std::array hooks{
        Hook::onMessage,        Hook::onCollision,          Hook::onTrigger,
        Hook::onAnimationEvent, Hook::onEnvironmentPreview, Hook::onReady};
    static_assert(hooks.size() == std::variant_size_v<Event> + 1);
    static Hook hookOf(const Contact& contact) {
        return contact.trigger ? Hook::onTrigger : Hook::onCollision;
    }
    static Hook hookOf(const Event& event);

    explicit Backlog(const Subsystem& base) : Subsystem(base) {}

    void save(StateWriter& writer) const override;
    void restore(StateReader& reader, Node root) override;
    void copyState(StateCopier& copier) override;
    void forEachValue(const ValueVisitor& visit) override;
    void forgetActor(GraftActor actor) override;
    /// Follows late renames of the listeners.
    void noteNewTypes() override;
    /// Drops the events whose listener the purge has erased.
    void forgetType(TypeIndex type) override;

    bool isEmpty() const { return events_.empty(); }
    std::size_t countMessages() const { return counts_.front(); }

    /// Whether an earlier event waits for the listener, so that a new one has to go behind it.
    bool isBehind(const Listener& listener) const;

    /// Both do nothing if the listener would not have received the event. Payloads are copied. A
    /// timer that repeats waits once for each listener.
    void keep(const Listener& listener, Cell cell, const MessageView& message);
    void keep(const Listener& listener, Cell cell, const Event& event);

    /// Notes that some listener may be able to receive again, on any actor or on the given actor.
    void recheck() noexcept { allDue_ = !isEmpty(); }
    void recheck(GraftActor actor) {
        if (!isEmpty()) [[unlikely]] {
            markDue(actor);
        }
    }
    bool isDue() const { return allDue_ || !due_.empty(); }

    /// Calls `handle` for the events whose listeners can receive them now, oldest first.
    void deliver(const std::function<void(GraftActor, Cell, const Event&)>& handle);

    /// These drop events without delivering them.
    void forget(const Listener& listener);
    void forgetTimer(GraftActor actor, GraftTimer timer);
    void forgetIf(const std::function<bool(const Event&)>& matches);

private:
    /// With the number of the event, which counts up.
    using Key = std::pair<Listener, std::uint64_t>;
    using Events = std::map<Key, Event>;

    enum class ListenerState { gone, unavailable, switchedOff, running };

    static ValueKey* payloadOf(Event& event);
    /// False for a message that is not deliverable. Later events pass it.
    bool isReadable(const Event& event) const;
    bool isStored(const Listener& listener) const;
    /// `cell` is set for a listener that is not gone or parked.
    ListenerState stateOf(const Listener& listener, Cell& cell) const;
    bool accepts(const Listener& listener, Cell cell, const Event& event);
    /// For an actor that exists. It takes over the payload.
    void append(const Listener& listener, Event event);
    /// Appends the event with `copy` as its payload. It warns if making the copy has failed.
    void appendWith(const Listener& listener, Event event, std::optional<ValueKey> copy);
    void markDue(GraftActor actor);
    std::vector<Key> takeDue();
    void add(const Key& key, Event event);
    Event take(Events::iterator place);
    void release(Event& event);
    /// From `first` on, for as long as `isWithin`.
    template <class Within, class Predicate>
    void drop(const Listener& first, Within isWithin, Predicate matches);

    Events events_;
    /// The timers that are among the events.
    std::set<std::tuple<GraftActor, GraftTimer, Listener>> timers_;
    /// By kind of event.
    std::array<std::size_t, std::variant_size_v<Event>> counts_{};
    std::uint64_t newest_ = 0;
    /// Every listener that can receive belongs to one of these actors, unless `allDue_`.
    std::set<GraftActor> due_;
    bool allDue_ = false;
    bool warnedOfLimit_ = false;
};

}  // namespace graft::host
