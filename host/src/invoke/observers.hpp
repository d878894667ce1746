#pragma once

#include "invoke/subsystem.hpp"

#include <graft/abi/observer.h>

#include <boost/smart_ptr/intrusive_ptr.hpp>

#include <algorithm>
#include <array>
#include <string>
#include <utility>
#include <vector>

namespace graft::host {

/// A World's subscriptions. They run in plugin order, then in the order of subscribing.
class Observers : Subsystem {
public:
    struct Observer;

    /// One event on its way to the observers that exist now, from `first` on.
    class Delivery {
    public:
        Delivery(Observers& observers, Observer* first, const GraftObserverEvent& event)
            : observers_(&observers),
              next_(first),
              outer_(std::exchange(observers.innermost_, this)),
              event_(&event),
              newest_(observers.lastId_) {}
        Delivery(const Delivery&) = delete;
        Delivery& operator=(const Delivery&) = delete;
        [[gnu::always_inline]] ~Delivery() { observers_->innermost_ = outer_; }

        /// Notifies the observers that have not been notified yet.
        void finish();
        /// The same until one returns a veto. Gives whether none did.
        bool finishUnlessVetoed();

    private:
        friend class Observers;

        Observers* observers_;
        /// Cancelling keeps it right.
        Observer* next_;
        Delivery* outer_;
        const GraftObserverEvent* event_;
        GraftSubscription newest_;
    };

    explicit Observers(const Subsystem& base) : Subsystem(base) {}

    /// `type` is ignored for the kinds that concern whole actors.
    GraftSubscription add(Context& owner, TypeIndex type, const GraftObserver& observer);
    /// Notifies an *added* observer that has just subscribed of the components that exist.
    void catchUp(GraftSubscription id, TypeIndex type);
    /// How much deeper than its caller `catchUp` runs the observer: a Scope, and the call.
    static constexpr unsigned depthOfCatchUp = 2;
    void cancel(GraftSubscription id);
    void cancelAllOf(const Context& owner);
    /// Cancels the subscriptions made in a callback, as `onLoad` makes them again.
    void cancelOwnOf(const Context& owner);
    /// Whether `cancelOwnOf` would cancel any.
    bool hasOwnOf(const Context& owner) const;
    /// Cancels the subscriptions that the plugin made as it entered the World.
    void cancelMadeOnLoad(const Context& owner);
    GraftSubscription newest() const { return lastId_; }
    /// Takes the subscriptions of another World.
    void takeOver(Observers& other) noexcept {
        lists_ = std::move(other.lists_);
        firsts_ = std::exchange(other.firsts_, {});
        lastId_ = other.lastId_;
        ++revision_;
    }

    /// After plugins have changed their ranks.
    void reorder() noexcept;

    /// Null if there is none. It is good until plugin code next runs.
    [[gnu::always_inline]] Observer* firstOf(GraftObserverKind kind, TypeIndex type) const {
        const Firsts& firsts = firsts_[kind];
        const std::size_t place = placeOf(kind, type);
        return GRAFT_USUALLY(place < firsts.count) ? firsts.byType[place] : nullptr;
    }
    bool any(GraftObserverKind kind, TypeIndex type) const {
        return firstOf(kind, type) != nullptr;
    }

    /// A whole Delivery. Nothing has to keep track of one that has a single observer.
    [[gnu::always_inline]] void deliver(Observer& first, const GraftObserverEvent& event) {
        if (first.next != nullptr) [[unlikely]] {
            deliverInTurn(first, event);
        } else if (!first.owner->retiring) [[likely]] {
            callObserver(first, event);
        }
    }

    /// A bit for each kind of observer that the actors of a table may concern.
    unsigned kindsFor(const Columns& columns) const {
        if (columns.observed().revision != revision_) [[unlikely]] {
            findKinds(columns);
        }
        return columns.observed().kinds;
    }

    /// Every observer is notified, even if an earlier one destroys the actor: an index that missed
    /// an *added* would be surprised by its *removed*.
    void notify(GraftObserverKind kind, GraftActor actor, Cell cell = {}) {
        if (Observer* const first = firstOf(kind, cell ? cell.type() : noType)) {
            notifyFrom(*first, actor, cell);
        }
    }

    void notifyRefusal(GraftActor actor, GraftId type, GraftStatus status,
                       std::string_view message);

    void notifyOfPeer(std::uint64_t peer, bool joined);
    /// Asks the *creating* observers, until one vetoes the actor.
    bool allowCreation(GraftActor actor);

    bool isDelivering() const { return innermost_ != nullptr; }

    /// Call it before a component is written. It finishes the deliveries about that component, so
    /// each observer sees the values in order, even if a callback writes in the middle of an event.
    void finishDeliveries(const void* value);

    struct Observer {
        Observer(GraftSubscription subscription, Context& context, TypeIndex observed,
                 std::string_view nameOfType, const GraftObserver& desc)
            : id(subscription),
              owner(&context),
              notify(desc.notify),
              userData(*context.build, desc.userData, desc.release),
              type(observed),
              typeName(nameOfType),
              name{kindNames[desc.kind], typeName} {}

        // NOLINTBEGIN(readability-identifier-naming): Boost looks for these names
        friend void intrusive_ptr_add_ref(Observer* observer) { ++observer->uses; }
        friend void intrusive_ptr_release(Observer* observer) {
            if (--observer->uses == 0) {
                delete observer;
            }
        }
        // NOLINTEND(readability-identifier-naming)

        GraftSubscription id;
        Context* owner;
        decltype(GraftObserver::notify) notify;
        UserData userData;
        /// The next one in its list.
        Observer* next = nullptr;
        /// Its list uses it, and so does each call: one that cancels itself has to return first.
        unsigned uses = 0;
        TypeIndex type;
        bool fromOutside = false;
        std::string typeName;
        CallName name;
    };

private:
    using ObserverPtr = boost::intrusive_ptr<Observer>;
    using List = std::vector<ObserverPtr>;

    static constexpr std::size_t kindCount = GRAFT_OBSERVE_PEERS + 1;

    /// The first observer of each list of one kind, or null.
    struct Firsts {
        std::vector<Observer*> byType;
        /// Its size, which the vector would have to work out.
        std::size_t count;
    };

    static std::size_t placeOf(GraftObserverKind kind, TypeIndex type) {
        return kind >= GRAFT_OBSERVE_CREATED ? 0 : type;
    }
    static std::size_t listOf(GraftObserverKind kind, TypeIndex type) {
        return placeOf(kind, type) * kindCount + kind;
    }

    static bool runsBefore(const ObserverPtr& left, const ObserverPtr& right);

    /// By GraftObserverKind.
    static constexpr std::array<std::string_view, kindCount> kindNames{
        "onAdded",   "onRemoved",  "onChanged observer", "onCreated", "onDestroyed",
        "onRefused", "onCreating", "onSwitched",         "onPeer"};

    class InUse {
    public:
        [[gnu::always_inline]] InUse(Invoker& invoker, Observer& observer)
            : invoker_(&invoker), observer_(&observer) {
            ++observer.uses;
        }
        InUse(const InUse&) = delete;
        InUse& operator=(const InUse&) = delete;
        [[gnu::always_inline]] ~InUse() {
            if (--observer_->uses == 0) [[unlikely]] {
                release(*invoker_, observer_);
            }
        }

    private:
        Invoker* invoker_;
        Observer* observer_;
    };

    [[gnu::always_inline]] GraftStatus callObserver(Observer& observer,
                                                    const GraftObserverEvent& event) {
        if (observer.owner->build->isSuspended()) [[unlikely]] {
            return GRAFT_OK;
        }
        Invoker& invoker = *invoker_;
        const InUse used(invoker, observer);
        return invoker.enterRunning(
            *observer.owner, [&]() -> const CallName& { return observer.name; },
            [&] {
                return Site{observer.name.callback, observer.type, event.actor};
            },
            observer.notify, observer.userData.get(), &event);
    }
    static void release(Invoker& invoker, Observer* observer) noexcept;
    /// Call it when a list has changed.
    void link(std::size_t list) noexcept;
    void findKinds(const Columns& columns) const;
    void notifyFrom(Observer& first, GraftActor actor, Cell cell);
    void deliverInTurn(Observer& first, const GraftObserverEvent& event);

    template <class Predicate>
    void cancelIf(Predicate matches);

    std::vector<List> lists_;
    std::array<Firsts, kindCount> firsts_{};
    GraftSubscription lastId_ = 0;
    /// It rises whenever a list has become empty, or has ceased to be.
    std::uint64_t revision_ = 1;
    Delivery* innermost_ = nullptr;
};

}  // namespace graft::host
