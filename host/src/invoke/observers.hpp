#pragma once

#include "invoke/subsystem.hpp"

#include <graft/abi/observer.h>

#include <boost/smart_ptr/intrusive_ptr.hpp>
#include <boost/smart_ptr/intrusive_ref_counter.hpp>

#include <algorithm>
#include <utility>
#include <vector>

namespace graft::host {

/// A World's subscriptions. They run in plugin order, then in the order of subscribing.
class Observers : Subsystem {
public:
    /// One event on its way to the observers that exist now.
    class Delivery {
    public:
        Delivery(Observers& observers, GraftObserverKind kind, TypeIndex type,
                 const GraftObserverEvent& event)
            : observers_(&observers),
              outer_(std::exchange(observers.innermost_, this)),
              kind_(kind),
              type_(type),
              event_(event),
              newest_(observers.lastId_) {}
        Delivery(const Delivery&) = delete;
        Delivery& operator=(const Delivery&) = delete;
        ~Delivery() { observers_->innermost_ = outer_; }

        /// Notifies the observers that have not been notified yet.
        void finish();

    private:
        friend class Observers;

        Observers* observers_;
        Delivery* outer_;
        GraftObserverKind kind_;
        TypeIndex type_;
        GraftObserverEvent event_;
        GraftSubscription newest_;
        /// The rank and id of the last observer that was reached.
        PluginRank reachedRank_ = 0;
        GraftSubscription reachedId_ = 0;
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
    /// Cancels the subscriptions that the plugin made as it entered the World.
    void cancelMadeOnLoad(const Context& owner);
    GraftSubscription newest() const { return lastId_; }
    /// Takes the subscriptions of another World.
    void takeOver(Observers& other) noexcept {
        lists_ = std::move(other.lists_);
        lastId_ = other.lastId_;
        kindsEver_ = other.kindsEver_;
    }

    /// After plugins have changed their ranks.
    void reorder() noexcept;

    bool any(GraftObserverKind kind, TypeIndex type) const {
        const std::size_t list = listOf(kind, type);
        return (kindsEver_ >> kind & 1U) != 0 && list < lists_.size() && !lists_[list].empty();
    }

    /// Whether an observer of that kind may be notified of the actor or of its components.
    bool anyFor(GraftObserverKind kind, GraftActor actor) const {
        return (kindsEver_ >> kind & 1U) != 0 && lookFor(kind, actor);
    }

    bool anyAmong(GraftObserverKind kind, const Columns& columns) const {
        return (kindsEver_ >> kind & 1U) != 0 &&
               std::ranges::any_of(columns.declared(),
                                   [&](const Column* column) { return any(kind, column->type()); });
    }

    /// Every observer is notified, even if an earlier one destroys the actor: an index that missed
    /// an *added* would be surprised by its *removed*.
    void notify(GraftObserverKind kind, GraftActor actor, Cell cell = {}) {
        if (any(kind, cell ? cell.type() : noType)) {
            deliver(kind, actor, cell);
        }
    }

    void notifyRefusal(GraftActor actor, GraftId type, GraftStatus status,
                       std::string_view message) {
        Delivery(
            *this, GRAFT_OBSERVE_REFUSED, noType,
            {sizeof(GraftObserverEvent), actor, nullptr, nullptr, type, status, abiText(message)})
            .finish();
    }

    bool isDelivering() const { return innermost_ != nullptr; }

    /// Call it before a component is written. It finishes the deliveries about that component, so
    /// each observer sees the values in order, even if a callback writes in the middle of an event.
    void finishDeliveries(const void* value) {
        for (Delivery* delivery = innermost_; delivery != nullptr; delivery = delivery->outer_) {
            if (delivery->event_.value == value) {
                delivery->finish();
            }
        }
    }

private:
    struct Observer : boost::intrusive_ref_counter<Observer, boost::thread_unsafe_counter> {
        Observer(GraftSubscription subscription, Context& context, const GraftObserver& desc)
            : id(subscription),
              owner(&context),
              notify(desc.notify),
              userData(*context.build, desc.userData, desc.release) {}

        GraftSubscription id;
        Context* owner;
        decltype(GraftObserver::notify) notify;
        UserData userData;
        bool fromOutside = false;
    };
    /// Shared, so that an observer that cancels itself is released only after it has returned.
    using ObserverPtr = boost::intrusive_ptr<Observer>;
    using List = std::vector<ObserverPtr>;

    static std::size_t listOf(GraftObserverKind kind, TypeIndex type) {
        constexpr std::size_t kinds = GRAFT_OBSERVE_REFUSED + 1;
        return kind >= GRAFT_OBSERVE_CREATED ? kind : type * kinds + kind;
    }

    static bool runsBefore(const ObserverPtr& left, const ObserverPtr& right);

    void callObserver(const Observer& observer, GraftObserverKind kind, TypeIndex type,
                      const GraftObserverEvent& event);
    bool lookFor(GraftObserverKind kind, GraftActor actor) const;
    void deliver(GraftObserverKind kind, GraftActor actor, Cell cell);

    template <class Predicate>
    void cancelIf(Predicate matches);

    std::vector<List> lists_;
    GraftSubscription lastId_ = 0;
    /// A bit for each kind that has had an observer.
    unsigned kindsEver_ = 0;
    Delivery* innermost_ = nullptr;
};

}  // namespace graft::host
