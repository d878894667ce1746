#include "invoke/observers.hpp"

namespace graft::host {

bool Observers::runsBefore(const ObserverPtr& left, const ObserverPtr& right) {
    return std::pair(left->owner->rank, left->id) < std::pair(right->owner->rank, right->id);
}

void Observers::link(std::size_t list) noexcept {
    Observer* first = nullptr;
    for (auto each = lists_[list].rbegin(); each != lists_[list].rend(); ++each) {
        (*each)->next = std::exchange(first, each->get());
    }
    if (Firsts& firsts = firsts_[list % kindCount]; list / kindCount < firsts.count) {
        const Observer* const before = std::exchange(firsts.byType[list / kindCount], first);
        revision_ += (first == nullptr) != (before == nullptr) ? 1U : 0U;
    }
}

[[gnu::noinline]] void Observers::release(Invoker& invoker, Observer* observer) noexcept {
    const Invoker::Scope scope(invoker);  // Releasing its data is plugin code too.
    delete observer;
}

GraftSubscription Observers::add(Context& owner, TypeIndex type, const GraftObserver& observer) {
    const std::size_t index = listOf(observer.kind, type);
    Firsts& firsts = firsts_[observer.kind];
    grownTo(firsts.byType, placeOf(observer.kind, type));
    firsts.count = firsts.byType.size();
    List& list = grownTo(lists_, index);
    // Room comes first: once the user data is owned here, failing would release it twice.
    makeRoomForOne(list);
    const ObserverPtr added(
        new Observer(++lastId_, owner, type, invoker_->nameOf({{}, type}).type, observer));
    added->fromOutside = !invoker_->inCallback();
    list.insert(std::upper_bound(list.begin(), list.end(), added, runsBefore), added);
    link(index);
    return lastId_;
}

template <class Predicate>
void Observers::cancelIf(Predicate matches) {
    // Releasing runs plugin code, which may cancel others, so it waits until the lists are sound.
    const Invoker::Scope scope(*invoker_);
    List cancelled;
    for (std::size_t index = 0; index < lists_.size(); ++index) {
        List& list = lists_[index];
        if (std::ranges::none_of(list, matches)) {
            continue;
        }
        std::copy_if(list.begin(), list.end(), std::back_inserter(cancelled), matches);
        for (Delivery* delivery = innermost_; delivery != nullptr; delivery = delivery->outer_) {
            while (delivery->next_ != nullptr && matches(delivery->next_)) {
                delivery->next_ = delivery->next_->next;
            }
        }
        std::erase_if(list, matches);
        link(index);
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

bool Observers::hasOwnOf(const Context& owner) const {
    return std::ranges::any_of(lists_, [&](const List& list) {
        return std::ranges::any_of(list, [&](const ObserverPtr& observer) {
            return observer->owner == &owner && !observer->fromOutside;
        });
    });
}

void Observers::cancelMadeOnLoad(const Context& owner) {
    cancelIf([&](const ObserverPtr& observer) {
        return observer->owner == &owner && observer->id > owner.subscribedOnLoad.first &&
               observer->id <= owner.subscribedOnLoad.second;
    });
}

void Observers::reorder() noexcept {
    for (std::size_t list = 0; list < lists_.size(); ++list) {
        std::sort(lists_[list].begin(), lists_[list].end(), runsBefore);
        link(list);
    }
}

[[gnu::noinline]] void Observers::catchUp(GraftSubscription id, TypeIndex type) {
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
        if (found != lists_[index].end()) {
            callObserver(
                **found,
                {sizeof(GraftObserverEvent), actor, cell.value(), nullptr, 0, GRAFT_OK, {}});
        }
    }
}

[[gnu::noinline]] void Observers::findKinds(const Columns& columns) const {
    unsigned kinds = 0;
    for (const GraftObserverKind kind : {GRAFT_OBSERVE_CREATED, GRAFT_OBSERVE_DESTROYED}) {
        kinds |= any(kind, noType) ? 1U << kind : 0;
    }
    for (const Column* column : columns.declared()) {
        for (const GraftObserverKind kind : {GRAFT_OBSERVE_ADDED, GRAFT_OBSERVE_REMOVED}) {
            kinds |= any(kind, column->type()) ? 1U << kind : 0;
        }
    }
    columns.observed() = {revision_, kinds};
}

[[gnu::flatten, gnu::noinline]] void Observers::Delivery::finish() {
    while (Observer* const observer = next_) {
        next_ = observer->next;
        if (observer->id <= newest_ && !observer->owner->retiring) {
            observers_->callObserver(*observer, *event_);
        }
    }
}

bool Observers::Delivery::finishUnlessVetoed() {
    while (Observer* const observer = next_) {
        next_ = observer->next;
        if (observer->id <= newest_ && !observer->owner->retiring &&
            observers_->callObserver(*observer, *event_) == GRAFT_ERROR_VETOED) {
            return false;
        }
    }
    return true;
}

[[gnu::noinline]] bool Observers::allowCreation(GraftActor actor) {
    const GraftObserverEvent event{sizeof(event), actor, nullptr, nullptr, 0, GRAFT_OK, {}};
    return Delivery(*this, firstOf(GRAFT_OBSERVE_CREATING, noType), event).finishUnlessVetoed();
}

void Observers::notifyOfPeer(std::uint64_t peer, bool joined) {
    if (Observer* const first = firstOf(GRAFT_OBSERVE_PEERS, noType)) {
        const GraftPeerEvent change{sizeof(change), joined ? 1U : 0U, peer};
        deliverInTurn(*first, {sizeof(GraftObserverEvent), 0, &change, nullptr, 0, GRAFT_OK, {}});
    }
}

[[gnu::noinline]] void Observers::deliverInTurn(Observer& first, const GraftObserverEvent& event) {
    Delivery(*this, &first, event).finish();
}

[[gnu::noinline]] void Observers::notifyFrom(Observer& first, GraftActor actor, Cell cell) {
    const void* const value = cell ? cell.value() : nullptr;
    deliverInTurn(first, {sizeof(GraftObserverEvent), actor, value, nullptr, 0, GRAFT_OK, {}});
}

void Observers::notifyRefusal(GraftActor actor, GraftId type, GraftStatus status,
                              std::string_view message) {
    if (Observer* const first = firstOf(GRAFT_OBSERVE_REFUSED, noType)) {
        const GraftObserverEvent event{sizeof(event), actor,  nullptr,         nullptr,
                                       type,          status, abiText(message)};
        deliverInTurn(*first, event);
    }
}

void Observers::finishDeliveries(const void* value) {
    for (Delivery* delivery = innermost_; delivery != nullptr; delivery = delivery->outer_) {
        if (delivery->event_->value == value) {
            delivery->finish();
        }
    }
}

}  // namespace graft::host
