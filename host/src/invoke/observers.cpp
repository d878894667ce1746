#include "invoke/observers.hpp"

namespace graft::host {
namespace {

/// By GraftObserverKind.
constexpr std::array<std::string_view, 6> kindNames{
    "onAdded", "onRemoved", "onChanged observer", "onCreated", "onDestroyed", "onRefused"};

}  // namespace

bool Observers::runsBefore(const ObserverPtr& left, const ObserverPtr& right) {
    return std::pair(left->owner->rank, left->id) < std::pair(right->owner->rank, right->id);
}

GraftSubscription Observers::add(Context& owner, TypeIndex type, const GraftObserver& observer) {
    List& list = grownTo(lists_, listOf(observer.kind, type));
    // Room comes first: once the user data is owned here, failing would release it twice.
    makeRoomForOne(list);
    const ObserverPtr added(new Observer(++lastId_, owner, observer));
    kindsEver_ |= 1U << observer.kind;
    added->fromOutside = !invoker_->inCallback();
    list.insert(std::upper_bound(list.begin(), list.end(), added, runsBefore), added);
    return lastId_;
}

template <class Predicate>
void Observers::cancelIf(Predicate matches) {
    // Releasing runs plugin code, which may cancel others, so it waits until the lists are sound.
    const Invoker::Scope scope(*invoker_);
    List cancelled;
    for (List& list : lists_) {
        std::copy_if(list.begin(), list.end(), std::back_inserter(cancelled), matches);
        std::erase_if(list, matches);
    }
}

void Observers::cancel(GraftSubscription id) {
    cancelIf([&](const ObserverPtr& observer) { return observer->id == id; });
}

void Observers::cancelAllOf(const Context& owner) {
    cancelIf([&](const ObserverPtr& observer) { return observer->owner == &owner; });
}

void Observers::cancelOwnOf(const Context& owner) {
    cancelIf([&](const ObserverPtr& observer) {
        return observer->owner == &owner && !observer->fromOutside;
    });
}

void Observers::cancelMadeOnLoad(const Context& owner) {
    cancelIf([&](const ObserverPtr& observer) {
        return observer->owner == &owner && observer->id > owner.subscribedOnLoad.first &&
               observer->id <= owner.subscribedOnLoad.second;
    });
}

void Observers::reorder() noexcept {
    for (List& list : lists_) {
        std::sort(list.begin(), list.end(), runsBefore);
    }
}

void Observers::catchUp(GraftSubscription id, TypeIndex type) {
    const Invoker::Scope scope(*invoker_);
    // List the components first: any that the observer adds are announced in the usual way.
    std::vector<std::pair<GraftActor, Cell>> existing;
    storage_->forEachTable([&](const Table& table) {
        if (Column* column = table.columns().find(type)) {
            column->forEachRow([&](Row row) {
                if (column->state(row).announced) {
                    existing.emplace_back(table.actorAt(row), Cell(column, row));
                }
            });
        }
    });
    const std::size_t index = listOf(GRAFT_OBSERVE_ADDED, type);
    for (const auto& [actor, cell] : existing) {
        const auto found = std::ranges::find(lists_[index], id, &Observer::id);
        if (const ObserverPtr observer = found != lists_[index].end() ? *found : nullptr) {
            callObserver(
                *observer, GRAFT_OBSERVE_ADDED, type,
                {sizeof(GraftObserverEvent), actor, cell.value(), nullptr, 0, GRAFT_OK, {}});
        }
    }
}

[[gnu::noinline]] bool Observers::lookFor(GraftObserverKind kind, GraftActor actor) const {
    if (kind >= GRAFT_OBSERVE_CREATED) {
        return any(kind, noType);
    }
    bool found = false;
    storage_->forEachComponent(actor, [&](Cell cell) { found = found || any(kind, cell.type()); });
    return found;
}

[[gnu::noinline]] void Observers::deliver(GraftObserverKind kind, GraftActor actor, Cell cell) {
    void* const value = cell ? cell.value() : nullptr;
    const GraftObserverEvent event{sizeof(event), actor, value, nullptr, 0, GRAFT_OK, {}};
    Delivery(*this, kind, cell ? cell.type() : noType, event).finish();
}

inline void Observers::callObserver(const Observer& observer, GraftObserverKind kind,
                                    TypeIndex type, const GraftObserverEvent& event) {
    invoker_->invokeLazily(
        *observer.owner,
        [&] {
            return Site{kindNames[kind], type, event.actor};
        },
        [&observer, &event](GraftWorld* world) {
            return observer.notify(world, observer.userData.get(), &event);
        });
}

void Observers::Delivery::finish() {
    const Invoker::Scope scope(*observers_->invoker_);  // Releasing an observer is plugin code too.
    const auto wasReached = [this](const ObserverPtr& each) {
        return std::pair(each->owner->rank, each->id) <= std::pair(reachedRank_, reachedId_);
    };
    // The list may change during any call, so each next observer is looked up afresh.
    for (bool wasLast = !observers_->any(kind_, type_); !wasLast;) {
        const List& list = observers_->lists_[listOf(kind_, type_)];
        const auto next =
            reachedId_ != 0 ? std::ranges::partition_point(list, wasReached) : list.begin();
        if (next == list.end()) {
            return;
        }
        // An observer that is added from now on is too new for this event.
        wasLast = next + 1 == list.end();
        // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): it may cancel itself
        const ObserverPtr observer = *next;
        reachedRank_ = observer->owner->rank;
        reachedId_ = observer->id;
        if (observer->id <= newest_ && !observer->owner->retiring) {
            observers_->callObserver(*observer, kind_, type_, event_);
        }
    }
}

}  // namespace graft::host
