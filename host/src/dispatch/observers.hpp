#pragma once

#include "dispatch/part.hpp"

#include <graft/abi/observer.h>

#include <memory>
#include <utility>
#include <vector>

namespace graft::host {

/// A World's subscriptions. They run in plugin order, then in the order of subscribing.
class Observers : Part {
public:
    /// One event on its way to the observers that exist now.
    class Delivery {
    public:
        Delivery(Observers& observers, GraftObserverKind kind, TypeIndex type,
                 const GraftObserverEvent& event);
        Delivery(const Delivery&) = delete;
        Delivery& operator=(const Delivery&) = delete;
        ~Delivery() { observers_->innermost_ = outer_; }

        /// Tells those that have not heard yet.
        void finish();

    private:
        friend class Observers;

        Observers* observers_;
        Delivery* outer_;
        GraftObserverKind kind_;
        TypeIndex type_;
        GraftObserverEvent event_;
        GraftSubscription newest_;
        /// The rank and id of the last whose turn has come.
        std::pair<PluginRank, GraftSubscription> reached_{0, 0};
    };

    explicit Observers(const Part& part) : Part(part) {}

    /// `type` is ignored for the kinds that concern whole actors.
    GraftSubscription add(Context& owner, TypeIndex type, const GraftObserver& observer);
    /// Tells an *added* observer that has just subscribed of the components that exist.
    void catchUp(GraftSubscription id, TypeIndex type);
    void cancel(GraftSubscription id);
    void cancelAllOf(const Context& owner);
    /// Only those that were made in a callback, as `onLoad` makes them again.
    void cancelOwnOf(const Context& owner);
    /// Takes all that another World's has.
    void takeOver(Observers& other) noexcept {
        lists_ = std::move(other.lists_);
        lastId_ = other.lastId_;
    }

    /// After plugins have changed their ranks.
    void reorder() noexcept;

    bool any(GraftObserverKind kind, TypeIndex type) const {
        const std::size_t list = listOf(kind, type);
        return list < lists_.size() && !lists_[list].empty();
    }

    /// Every observer hears, even if an earlier one destroys the actor: an index that missed an
    /// *added* would be surprised by its *removed*.
    void notify(GraftObserverKind kind, GraftActor actor, Cell cell = {}) {
        if (any(kind, cell ? cell.type() : noType)) {
            Delivery(*this, kind, cell ? cell.type() : noType,
                     {0, actor, cell ? cell.value() : nullptr, nullptr, 0, GRAFT_OK, {}})
                .finish();
        }
    }

    void notifyRefusal(GraftActor actor, GraftId type, GraftStatus status,
                       std::string_view message) {
        Delivery(*this, GRAFT_OBSERVE_REFUSED, noType,
                 {0, actor, nullptr, nullptr, type, status, abiText(message)})
            .finish();
    }

    /// Before a component is written: tells all observers of what has happened to it so far. So
    /// each hears of its values in their order, even if a callback writes it in the middle of an
    /// event.
    void finishDeliveries(const void* value);

private:
    struct Observer {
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
    /// Shared, so that one that cancels itself is released only after it has returned.
    using List = std::vector<std::shared_ptr<Observer>>;

    static std::size_t listOf(GraftObserverKind kind, TypeIndex type) {
        constexpr std::size_t kinds = GRAFT_OBSERVE_REFUSED + 1;
        return kind >= GRAFT_OBSERVE_CREATED ? kind : type * kinds + kind;
    }

    static bool runsBefore(const std::shared_ptr<Observer>& left,
                           const std::shared_ptr<Observer>& right);

    void tell(const Observer& observer, GraftObserverKind kind, TypeIndex type,
              GraftObserverEvent event);

    template <class Predicate>
    void cancelIf(Predicate matches);

    std::vector<List> lists_;
    GraftSubscription lastId_ = 0;
    Delivery* innermost_ = nullptr;
};

}  // namespace graft::host
