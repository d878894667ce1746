#pragma once

#include "dispatch/part.hpp"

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
struct Letter {
    TypeIndex type = noType;
    const void* payload = nullptr;
    GraftActor sender = 0;
    std::uint64_t peer = 0;
    /// The payload's row, if it lies in the stash.
    Row row = noRow;
    /// The timer that has fired, or zero.
    GraftTimer timer = 0;
};

/// The events that components and scripts could not hear, because their plugin was suspended or
/// unloaded. Each waits for one listener, so the actor's other listeners go on and hear none twice.
/// While nothing changes, a frame does not look at them.
class Backlog : Part {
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
        Stashed payload;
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
        std::optional<Stashed> settings{};
    };
    struct Ready {
        GraftReadyKind kind = GRAFT_READY_SCENE;
        std::string name;
    };
    using Event = std::variant<Message, Contact, Marker, Preview, Ready>;

    explicit Backlog(const Part& part) : Part(part) {}

    bool isEmpty() const { return events_.empty(); }
    std::size_t countMessages() const { return counts_.front(); }

    /// Whether an earlier event waits for the listener, so that a new one has to go behind it.
    bool isBehind(const Listener& listener) const;

    /// Whether the plugin of some type is unloaded, and whether that of this type is.
    bool hasUnloadedTypes() const { return hasUnloadedTypes_; }
    bool isUnloaded(TypeIndex type) const {
        return entryOf(type).owner == noPlugin && !entryOf(type).removed;
    }
    /// The hooks for events that wait, as the type has them or had them when it was last loaded.
    Hooks hooksOf(TypeIndex type) const { return type < hooks_.size() ? hooks_[type] : Hooks(); }
    void restoreHooks(TypeIndex type, Hooks hooks);
    /// After each change of plugins: notes their hooks, and follows late renames.
    void noteTypes();

    /// Each does nothing if the listener would not have heard it. Payloads are copied. A timer that
    /// repeats waits once for each listener.
    void keep(const Listener& listener, Cell cell, const Letter& letter);
    void keep(const Listener& listener, Cell cell, const Event& event);

    /// Something has happened that may let any listener hear, or those of one actor.
    void recheck() noexcept { allDue_ = !isEmpty(); }
    void recheck(GraftActor actor) {
        if (!isEmpty()) [[unlikely]] {
            markDue(actor);
        }
    }
    bool isDue() const { return allDue_ || !due_.empty(); }

    /// Calls `tell` for the events whose listeners can hear them now, in the order of their coming.
    void deliver(const std::function<void(GraftActor, Cell, const Event&)>& tell);

    /// Each drops events: an actor's, a listener's, a timer's, and those that match.
    void forget(GraftActor actor);
    void forget(const Listener& listener);
    void forgetTimer(GraftActor actor, GraftTimer timer);
    void forgetIf(const std::function<bool(const Event&)>& matches);
    /// After a purge of the type: those with a payload of it, and those whose listener is gone.
    void forgetType(TypeIndex type);

    /// In the order of their coming.
    std::vector<std::pair<Listener, const Event*>> list() const;
    /// For an actor that exists. It takes over the payload.
    void restore(const Listener& listener, Event event);

    template <class Visitor>
    void forEachPayload(Visitor visit) {
        for (auto& [key, event] : events_) {
            if (Stashed* payload = payloadOf(event)) {
                visit(*payload);
            }
        }
    }

private:
    /// With the number of the event, which counts up.
    using Key = std::pair<Listener, std::uint64_t>;
    using Events = std::map<Key, Event>;

    enum class Standing { gone, away, switchedOff, running };

    static Stashed* payloadOf(Event& event);
    /// False for a message whose own type is parked. Later events pass it.
    bool isReadable(const Event& event) const;
    bool isStored(const Listener& listener) const;
    /// `cell` is set for a listener that is not gone or parked.
    Standing standingOf(const Listener& listener, Cell& cell) const;
    bool admits(const Listener& listener, Cell cell, const Event& event);
    void markDue(GraftActor actor);
    std::vector<Key> takeDue();
    void addDue(GraftActor actor, std::vector<Key>& keys) const;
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
    /// Every listener that can hear is of one of these actors, unless `allDue_`.
    std::set<GraftActor> due_;
    /// By type.
    std::vector<Hooks> hooks_;
    bool allDue_ = false;
    bool hasUnloadedTypes_ = false;
    bool warnedOfLimit_ = false;
};

}  // namespace graft::host
