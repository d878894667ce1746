#include "dispatch/observers.hpp"

#include <algorithm>

namespace graft::host {
namespace {

/// By GraftObserverKind.
constexpr std::array<std::string_view, 6> kindNames{
    "onAdded", "onRemoved", "onChanged observer", "onCreated", "onDestroyed", "onRefused"};

}  // namespace

bool Observers::runsBefore(const std::shared_ptr<Observer>& left,
                           const std::shared_ptr<Observer>& right) {
    return std::pair(left->owner->rank, left->id) < std::pair(right->owner->rank, right->id);
}

GraftSubscription Observers::add(Context& owner, TypeIndex type, const GraftObserver& observer) {
    const std::size_t index = listOf(observer.kind, type);
    lists_.resize(std::max(lists_.size(), index + 1));
    List& list = lists_[index];
    // Room comes first: once the user data is owned here, failing would release it twice.
    if (list.size() == list.capacity()) {
        list.reserve(2 * list.size() + 1);
    }
    auto added = std::make_shared<Observer>(++lastId_, owner, observer);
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
    cancelIf([&](const std::shared_ptr<Observer>& observer) { return observer->id == id; });
}

void Observers::cancelAllOf(const Context& owner) {
    cancelIf([&](const std::shared_ptr<Observer>& observer) { return observer->owner == &owner; });
}

void Observers::cancelOwnOf(const Context& owner) {
    cancelIf([&](const std::shared_ptr<Observer>& observer) {
        return observer->owner == &owner && !observer->fromOutside;
    });
}

void Observers::reorder() noexcept {
    for (List& list : lists_) {
        std::sort(list.begin(), list.end(), runsBefore);
    }
}

void Observers::catchUp(GraftSubscription id, TypeIndex type) {
    const Invoker::Scope scope(*invoker_);
    // They are listed first: one that the observer adds is announced to it in the usual way.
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
        const auto found = std::find_if(lists_[index].begin(), lists_[index].end(),
                                        [&](const auto& each) { return each->id == id; });
        if (const std::shared_ptr<Observer> observer =
                found != lists_[index].end() ? *found : nullptr) {
            tell(*observer, GRAFT_OBSERVE_ADDED, type,
                 {0, actor, cell.value(), nullptr, 0, GRAFT_OK, {}});
        }
    }
}

void Observers::tell(const Observer& observer, GraftObserverKind kind, TypeIndex type,
                     GraftObserverEvent event) {
    event.structSize = sizeof(event);
    invoker_->invoke(*observer.owner, {kindNames[kind], type, event.actor}, [&](GraftWorld* world) {
        return observer.notify(world, observer.userData.get(), &event);
    });
}

void Observers::finishDeliveries(const void* value) {
    for (Delivery* delivery = innermost_; delivery != nullptr; delivery = delivery->outer_) {
        if (delivery->event_.value == value) {
            delivery->finish();
        }
    }
}

Observers::Delivery::Delivery(Observers& observers, GraftObserverKind kind, TypeIndex type,
                              const GraftObserverEvent& event)
    : observers_(&observers),
      outer_(std::exchange(observers.innermost_, this)),
      kind_(kind),
      type_(type),
      event_(event),
      newest_(observers.lastId_) {}

void Observers::Delivery::finish() {
    const Invoker::Scope scope(*observers_->invoker_);  // Releasing an observer is plugin code too.
    // The list may change during any call, so each next observer is looked up afresh.
    while (observers_->any(kind_, type_)) {
        const List& list = observers_->lists_[listOf(kind_, type_)];
        const auto next = std::partition_point(list.begin(), list.end(), [&](const auto& each) {
            return std::pair(each->owner->rank, each->id) <= reached_;
        });
        if (next == list.end()) {
            return;
        }
        // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): it may cancel itself
        const std::shared_ptr<Observer> observer = *next;
        reached_ = {observer->owner->rank, observer->id};
        if (observer->id <= newest_ && !observer->owner->retiring) {
            observers_->tell(*observer, kind_, type_, event_);
        }
    }
}

}  // namespace graft::host
