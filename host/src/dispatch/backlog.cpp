#include "dispatch/backlog.hpp"

#include "dispatch/limits.hpp"

#include <algorithm>

namespace graft::host {
namespace {

constexpr Hooks hooksThatWait(1ULL << indexOf(Hook::onMessage) |
                              1ULL << indexOf(Hook::onCollision) |
                              1ULL << indexOf(Hook::onTrigger) |
                              1ULL << indexOf(Hook::onAnimationEvent) |
                              1ULL << indexOf(Hook::onEnvironmentPreview) |
                              1ULL << indexOf(Hook::onReady));

constexpr std::uint64_t lastEventNumber = ~std::uint64_t{0};
constexpr auto anyAtAll = [](const auto&... /*any*/) { return true; };

/// It sorts before all listeners of the actor.
Backlog::Listener firstListenerOf(GraftActor actor) {
    return {actor, 0, 0};
}

GraftTimer timerOf(const Backlog::Event& event) {
    const auto* message = std::get_if<Backlog::Message>(&event);
    return message != nullptr ? message->timer : 0;
}

}  // namespace

Stashed* Backlog::payloadOf(Event& event) {
    if (auto* message = std::get_if<Message>(&event)) {
        return &message->payload;
    }
    auto* preview = std::get_if<Preview>(&event);
    return preview != nullptr && preview->settings ? &*preview->settings : nullptr;
}

bool Backlog::isReadable(const Event& event) const {
    const auto* message = std::get_if<Message>(&event);
    return message == nullptr || entryOf(message->payload.type).message;
}

[[gnu::noinline]] bool Backlog::isBehind(const Listener& listener) const {
    for (auto each = events_.lower_bound({listener, 0});
         each != events_.end() && each->first.first == listener; ++each) {
        if (isReadable(each->second)) {
            return true;
        }
    }
    return false;
}

void Backlog::restoreHooks(TypeIndex type, Hooks hooks) {
    hooks_.resize(std::max<std::size_t>(hooks_.size(), type + 1U));
    hooks_[type] = hooks & hooksThatWait;
}

void Backlog::noteTypes() {
    const Catalog& catalog = storage_->catalog();
    hooks_.resize(catalog.types().size());
    hasUnloadedTypes_ = false;
    for (std::size_t index = 0; index < hooks_.size(); ++index) {
        const auto type = static_cast<TypeIndex>(index);
        const TypeEntry& entry = entryOf(type);
        if (entry.owner != noPlugin) {
            hooks_[type] = entry.behaviour != nullptr ? entry.behaviour->hooks & hooksThatWait : 0;
        }
        hasUnloadedTypes_ = hasUnloadedTypes_ || (entry.prototype && isUnloaded(type));
    }
    for (auto each = events_.begin(); each != events_.end();) {
        const auto place = each++;
        const auto [listener, number] = place->first;
        const std::optional<TypeIndex> renamed =
            listener.slot == 0 && !isStored(listener)
                ? catalog.findRenamedType(entryOf(listener.type).name)
                : std::nullopt;
        if (renamed && *renamed != listener.type) {
            add({{listener.actor, 0, *renamed}, number}, take(place));
        }
    }
    recheck();
}

bool Backlog::isStored(const Listener& listener) const {
    if (listener.slot != 0) {
        return storage_->slots().find(listener.actor, listener.slot) != nullptr;
    }
    bool found = false;
    storage_->forEachStored(listener.actor,
                            [&](Cell cell) { found = found || cell.type() == listener.type; });
    return found;
}

Backlog::Standing Backlog::standingOf(const Listener& listener, Cell& cell) const {
    if (!isStored(listener)) {
        return Standing::gone;
    }
    if (const Slots::Slot* slot = storage_->slots().find(listener.actor, listener.slot)) {
        cell = storage_->isParked(*slot) ? Cell() : storage_->stash()[slot->data];
    } else {
        cell = storage_->find(listener.actor, listener.type);
    }
    if (!cell || !invoker_->canRun(cell.type())) {
        return Standing::away;
    }
    if (cell.state().switchedOff) {
        return Standing::switchedOff;
    }
    return cell.column().page(tileOf(cell.row())).running.test(placeOf(cell.row()))
               ? Standing::running
               : Standing::away;
}

bool Backlog::admits(const Listener& listener, Cell cell, const Event& event) {
    if (!storage_->isReachable(listener.actor) ||
        timers_.contains({listener.actor, timerOf(event), listener})) {
        return false;
    }
    // One that is switched off and on while it is away gets no `onDisable` in place of the exit.
    const auto* contact = std::get_if<Contact>(&event);
    if (Cell unused; cell.state().switchedOff &&
                     (contact == nullptr || contact->event.phase != GRAFT_CONTACT_EXIT ||
                      standingOf(listener, unused) != Standing::away)) {
        return false;
    }
    const bool hasRoom = counts_[event.index()] < mostQueued;
    if (!hasRoom && !std::exchange(warnedOfLimit_, true)) {
        warn(concat(mostQueued, " events of one kind wait for plugins that are suspended or ",
                    "unloaded, so ", entryOf(cell.type()).name,
                    " misses further ones; resume or load its plugin, or purge it"));
    }
    return hasRoom;
}

[[gnu::noinline]] void Backlog::keep(const Listener& listener, Cell cell, const Event& event) {
    if (!admits(listener, cell, event)) {
        return;
    }
    Event copy = event;
    if (Stashed* payload = payloadOf(copy)) {
        const Invoker::Scope scope(*invoker_);  // A copy is plugin code too.
        Stash& stash = storage_->stash();
        const Cell source = stash[*payload];
        const auto kept = stash.put(storage_->catalog(), payload->type, source.value());
        if (!kept) {
            valueFailed(payload->type);
            return warn(errors_->message());
        }
        if (const ParkedValues* parked = source.column().parkedFields().of(source.row())) {
            source.column().parkedFields().add(kept->row, *parked);
        }
        *payload = *kept;
    }
    restore(listener, std::move(copy));
}

[[gnu::noinline]] void Backlog::keep(const Listener& listener, Cell cell, const Letter& letter) {
    Message message{{letter.type, letter.row}, letter.sender, letter.peer, letter.timer};
    if (letter.row != noRow) {
        return keep(listener, cell, message);
    }
    if (!admits(listener, cell, message)) {
        return;
    }
    if (const auto kept = storage_->stash().put(storage_->catalog(), letter.type, letter.payload)) {
        message.payload = *kept;
        restore(listener, message);
    } else {
        valueFailed(letter.type);
        warn(errors_->message());
    }
}

void Backlog::restore(const Listener& listener, Event event) {
    storage_->actors()[listener.actor].hasTimersOrSubscriptions = true;
    add({listener, ++newest_}, std::move(event));
    due_.insert(listener.actor);
}

void Backlog::add(const Key& key, Event event) {
    if (const GraftTimer timer = timerOf(event); timer != 0) {
        timers_.emplace(key.first.actor, timer, key.first);
    }
    const std::size_t kind = event.index();
    events_.emplace(key, std::move(event));
    ++counts_[kind];
}

Backlog::Event Backlog::take(Events::iterator place) {
    const Listener listener = place->first.first;
    Event event = std::move(place->second);
    events_.erase(place);
    timers_.erase({listener.actor, timerOf(event), listener});
    --counts_[event.index()];
    warnedOfLimit_ = warnedOfLimit_ && !isEmpty();
    return event;
}

void Backlog::release(Event& event) {
    if (const Stashed* payload = payloadOf(event)) {
        const Invoker::Scope scope(*invoker_);  // Its destructor is plugin code too.
        storage_->stash().drop(*payload);
    }
}

[[gnu::noinline]] void Backlog::markDue(GraftActor actor) {
    const auto first = events_.lower_bound({firstListenerOf(actor), 0});
    if (first != events_.end() && first->first.first.actor == actor) {
        due_.insert(actor);
    }
}

void Backlog::addDue(GraftActor actor, std::vector<Key>& keys) const {
    auto each = storage_->isReachable(actor) ? events_.lower_bound({firstListenerOf(actor), 0})
                                             : events_.end();
    while (each != events_.end() && each->first.first.actor == actor) {
        const auto end = events_.upper_bound({each->first.first, lastEventNumber});
        if (Cell unused; standingOf(each->first.first, unused) != Standing::away) {
            std::for_each(each, end, [&](const auto& entry) { keys.push_back(entry.first); });
        }
        each = end;
    }
}

std::vector<Backlog::Key> Backlog::takeDue() {
    if (std::exchange(allDue_, false)) {
        for (const auto& [key, event] : events_) {
            due_.insert(due_.end(), key.first.actor);
        }
    }
    std::vector<Key> keys;
    for (const GraftActor actor : std::exchange(due_, {})) {
        addDue(actor, keys);
    }
    std::ranges::sort(keys, {}, &Key::second);
    return keys;
}

void Backlog::deliver(const std::function<void(GraftActor, Cell, const Event&)>& tell) {
    // A handler may let one of these hear again, but its later events must not pass the earlier.
    std::set<Listener> passedOver;
    for (const Key& key : takeDue()) {
        const Listener& listener = key.first;
        const auto place = events_.find(key);
        if (place == events_.end()) {
            continue;
        }
        Cell cell;
        const Standing standing =
            storage_->isReachable(listener.actor) ? standingOf(listener, cell) : Standing::away;
        // For one that is switched off, `onDisable` has ended its contacts.
        const bool isVoid =
            standing == Standing::gone ||
            (standing == Standing::switchedOff && std::holds_alternative<Contact>(place->second));
        if (isVoid) {
            Event event = take(place);
            release(event);
        } else if (standing != Standing::running) {
            passedOver.insert(listener);
        } else if (isReadable(place->second) && !passedOver.contains(listener)) {
            Event event = take(place);
            tell(listener.actor, cell, event);
            release(event);
        }
    }
}

template <class Within, class Predicate>
void Backlog::drop(const Listener& first, Within isWithin, Predicate matches) {
    // Releasing runs plugin code, which may come back here, so it waits until the walk is over.
    std::vector<Event> dropped;
    for (auto each = events_.lower_bound({first, 0});
         each != events_.end() && isWithin(each->first.first);) {
        if (const auto place = each++; matches(place->first.first, place->second)) {
            dropped.push_back(take(place));
        }
    }
    for (Event& event : dropped) {
        release(event);
    }
}

[[gnu::noinline]] void Backlog::forget(GraftActor actor) {
    drop(
        firstListenerOf(actor), [&](const Listener& each) { return each.actor == actor; },
        anyAtAll);
}

[[gnu::noinline]] void Backlog::forget(const Listener& listener) {
    drop(
        listener, [&](const Listener& each) { return each == listener; }, anyAtAll);
}

void Backlog::forgetTimer(GraftActor actor, GraftTimer timer) {
    const auto found = timers_.lower_bound({actor, timer, firstListenerOf(actor)});
    if (found != timers_.end() && std::get<0>(*found) == actor && std::get<1>(*found) == timer) {
        drop(
            firstListenerOf(actor), [&](const Listener& each) { return each.actor == actor; },
            [&](const Listener& /*each*/, const Event& event) { return timerOf(event) == timer; });
    }
}

void Backlog::forgetIf(const std::function<bool(const Event&)>& matches) {
    drop(firstListenerOf(0), anyAtAll,
         [&](const Listener& /*each*/, const Event& event) { return matches(event); });
}

void Backlog::forgetType(TypeIndex type) {
    drop(firstListenerOf(0), anyAtAll, [&](const Listener& listener, Event& event) {
        const Stashed* payload = payloadOf(event);
        return (payload != nullptr && payload->type == type) || !isStored(listener);
    });
}

std::vector<std::pair<Backlog::Listener, const Backlog::Event*>> Backlog::list() const {
    std::vector<const Events::value_type*> entries;
    entries.reserve(events_.size());
    for (const Events::value_type& entry : events_) {
        entries.push_back(&entry);
    }
    std::ranges::sort(entries, {}, [](const auto* entry) { return entry->first.second; });
    std::vector<std::pair<Listener, const Event*>> listed;
    listed.reserve(entries.size());
    for (const Events::value_type* entry : entries) {
        listed.emplace_back(entry->first.first, &entry->second);
    }
    return listed;
}

}  // namespace graft::host
