#include "events/backlog.hpp"

#include "events/deliverable.hpp"
#include "events/event_values.hpp"
#include "invoke/limits.hpp"
#include "storage/state_copier.hpp"

#include <algorithm>

namespace graft::host {
namespace {

constexpr std::uint64_t lastEventNumber = ~std::uint64_t{0};
constexpr auto matchAll = [](const auto&... /*any*/) { return true; };

/// It sorts before all listeners of the actor.
Backlog::Listener firstListenerOf(GraftActor actor) {
    return {actor, 0, 0};
}

GraftTimer timerOf(const Backlog::Event& event) {
    const auto* message = std::get_if<Backlog::Message>(&event);
    return message != nullptr ? message->timer : 0;
}

}  // namespace

Hook Backlog::hookOf(const Event& event) {
    const auto* contact = std::get_if<Contact>(&event);
    return contact != nullptr ? hookOf(*contact)
                              : hooks[event.index() == 0 ? 0 : event.index() + 1];
}

ValueKey* Backlog::payloadOf(Event& event) {
    if (auto* message = std::get_if<Message>(&event)) {
        return &message->payload;
    }
    auto* preview = std::get_if<Preview>(&event);
    return preview != nullptr && preview->settings ? &*preview->settings : nullptr;
}

bool Backlog::isReadable(const Event& event) const {
    const auto* message = std::get_if<Message>(&event);
    return message == nullptr || isDeliverable(*storage_, message->payload);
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

void Backlog::noteNewTypes() {
    for (auto each = events_.begin(); each != events_.end();) {
        const auto place = each++;
        const auto [listener, number] = place->first;
        const std::optional<TypeIndex> renamed =
            listener.slot == 0 && !isStored(listener)
                ? storage_->catalog().findRenamedType(entryOf(listener.type).name)
                : std::nullopt;
        if (renamed && *renamed != listener.type) {
            add({{listener.actor, 0, *renamed}, number}, take(place));
        }
    }
    recheck();
}

bool Backlog::isStored(const Listener& listener) const {
    return listener.slot != 0
               ? storage_->slots().find(listener.actor, listener.slot) != nullptr
               : static_cast<bool>(storage_->findStored(listener.actor, listener.type));
}

Backlog::ListenerState Backlog::stateOf(const Listener& listener, Cell& cell) const {
    if (!isStored(listener)) {
        return ListenerState::gone;
    }
    if (const Slots::Slot* slot = storage_->slots().find(listener.actor, listener.slot)) {
        cell = storage_->isParked(*slot) ? Cell() : storage_->valueStore()[slot->data];
    } else {
        cell = storage_->find(listener.actor, listener.type);
    }
    if (!cell || !invoker_->canRun(cell.type())) {
        return ListenerState::unavailable;
    }
    if (cell.state().switchedOff) {
        return ListenerState::switchedOff;
    }
    return cell.column().receives(cell.row()) ? ListenerState::running : ListenerState::unavailable;
}

bool Backlog::accepts(const Listener& listener, Cell cell, const Event& event) {
    if (!storage_->isReachable(listener.actor) ||
        timers_.contains({listener.actor, timerOf(event), listener})) {
        return false;
    }
    // An unavailable listener that is switched off and on gets no `onDisable`, so it needs *exit*.
    const auto* contact = std::get_if<Contact>(&event);
    if (Cell unused; cell.state().switchedOff &&
                     (contact == nullptr || contact->event.phase != GRAFT_CONTACT_EXIT ||
                      stateOf(listener, unused) != ListenerState::unavailable)) {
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
    if (!accepts(listener, cell, event)) {
        return;
    }
    Event copy = event;
    const Invoker::Scope scope(*invoker_);  // A copy is plugin code too.
    const ValueKey* const payload = payloadOf(copy);
    payload != nullptr
        ? appendWith(listener, copy, storage_->valueStore().copy(storage_->catalog(), *payload))
        : append(listener, std::move(copy));
}

[[gnu::noinline]] void Backlog::keep(const Listener& listener, Cell cell,
                                     const MessageView& message) {
    Message waiting{{message.type, message.row}, message.sender, message.peer, message.timer};
    if (message.row != noRow) {
        return keep(listener, cell, waiting);
    }
    if (accepts(listener, cell, waiting)) {
        appendWith(listener, waiting,
                   storage_->valueStore().put(storage_->catalog(), message.type, message.payload));
    }
}

void Backlog::appendWith(const Listener& listener, Event event, std::optional<ValueKey> copy) {
    ValueKey& payload = *payloadOf(event);
    if (!copy) {
        valueFailed(payload.type);
        return warn(errors_->message());
    }
    payload = *copy;
    storeOrDrop(copy, [&] { append(listener, std::move(event)); });
}

void Backlog::append(const Listener& listener, Event event) {
    storage_->actors()[listener.actor].hasExtraState = true;
    due_.insert(listener.actor);
    add({listener, ++newest_}, std::move(event));
}

void Backlog::add(const Key& key, Event event) {
    const GraftTimer timer = timerOf(event);
    const std::tuple timerKey(key.first.actor, timer, key.first);
    if (timer != 0) {
        timers_.insert(timerKey);
    }
    const std::size_t kind = event.index();
    withRollback([&] { events_.emplace(key, std::move(event)); }, [&] { timers_.erase(timerKey); });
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
    if (const ValueKey* payload = payloadOf(event)) {
        const Invoker::Scope scope(*invoker_);  // Its destructor is plugin code too.
        storage_->valueStore().drop(*payload);
    }
}

[[gnu::noinline]] void Backlog::markDue(GraftActor actor) {
    const auto first = events_.lower_bound({firstListenerOf(actor), 0});
    if (first != events_.end() && first->first.first.actor == actor) {
        allDue_ = !errors_->attempt([&] { due_.insert(actor); }) || allDue_;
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
        auto each = storage_->isReachable(actor) ? events_.lower_bound({firstListenerOf(actor), 0})
                                                 : events_.end();
        while (each != events_.end() && each->first.first.actor == actor) {
            const auto end = events_.upper_bound({each->first.first, lastEventNumber});
            if (Cell unused; stateOf(each->first.first, unused) != ListenerState::unavailable) {
                std::for_each(each, end, [&](const auto& entry) { keys.push_back(entry.first); });
            }
            each = end;
        }
    }
    std::ranges::sort(keys, {}, &Key::second);
    return keys;
}

void Backlog::deliver(const std::function<void(GraftActor, Cell, const Event&)>& handle) {
    // A handler may let a skipped listener run again. Its later events must not pass the earlier.
    std::set<Listener> skipped;
    for (const Key& key : takeDue()) {
        const Listener& listener = key.first;
        const auto place = events_.find(key);
        if (place == events_.end()) {
            continue;
        }
        Cell cell;
        const ListenerState state = storage_->isReachable(listener.actor)
                                        ? stateOf(listener, cell)
                                        : ListenerState::unavailable;
        // `onDisable` has ended the contacts of a listener that is switched off.
        const bool isObsolete =
            state == ListenerState::gone ||
            (state == ListenerState::switchedOff && std::holds_alternative<Contact>(place->second));
        if (isObsolete) {
            Event event = take(place);
            release(event);
        } else if (state != ListenerState::running) {
            skipped.insert(listener);
        } else if (isReadable(place->second) && !skipped.contains(listener)) {
            Event event = take(place);
            errors_->attempt([&] { handle(listener.actor, cell, event); });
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
            makeRoomForOne(dropped);
            dropped.push_back(take(place));
        }
    }
    for (Event& event : dropped) {
        release(event);
    }
}

void Backlog::forgetActor(GraftActor actor) {
    drop(
        firstListenerOf(actor), [&](const Listener& each) { return each.actor == actor; },
        matchAll);
}

[[gnu::noinline]] void Backlog::forget(const Listener& listener) {
    drop(
        listener, [&](const Listener& each) { return each == listener; }, matchAll);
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
    drop(firstListenerOf(0), matchAll,
         [&](const Listener& /*each*/, const Event& event) { return matches(event); });
}

void Backlog::forgetType(TypeIndex /*type*/) {
    drop(firstListenerOf(0), matchAll,
         [&](const Listener& listener, const Event& /*event*/) { return !isStored(listener); });
}

void Backlog::forEachValue(const ValueVisitor& visit) {
    for (auto each = events_.begin(); each != events_.end();) {
        const auto place = each++;
        if (ValueKey* payload = payloadOf(place->second)) {
            visit(*payload, Role::message);
            if (payload->type == noType) {
                take(place);
            }
        }
    }
}

void Backlog::copyState(StateCopier& copier) {
    copier.copy(events_, timers_, counts_, newest_, due_, allDue_);
}

void Backlog::save(StateWriter& writer) const {
    std::vector<const Events::value_type*> entries;
    entries.reserve(events_.size());
    for (const Events::value_type& entry : events_) {
        entries.push_back(&entry);
    }
    std::ranges::sort(entries, {}, [](const auto* entry) { return entry->first.second; });
    writer.put("backlog", writer.list(entries, [&](const auto* entry) {
        const Listener& listener = entry->first.first;
        Value saved = Value::Object{{"actor", Value::Handle{listener.actor}}};
        setIfAny(saved, "slot", listener.slot);
        setIfAny(saved, "component", listener.slot == 0 ? writer.nameOf(listener.type) : "");
        saved.set("event", writeWithHook(writer, entry->second));
        return saved;
    }));
}

void Backlog::restore(StateReader& reader, Node root) {
    root["backlog"].forEach([&](Node saved) {
        saved.allow({"actor", "slot", "component", "event"});
        const GraftActor actor = reader.actorOf(saved["actor"]);
        if (saved && storage_->actors()[actor].stage != Stage::started) {
            saved["actor"].expected("an actor that has started");
        }
        const GraftSlot slot = saved["slot"].count();
        const TypeIndex type = slot == 0 ? reader.typeOf(saved.need("component")) : noType;
        if (auto event = readWithHook(reader, saved.need("event")); event && saved) {
            append({actor, slot, type}, std::move(*event));
        }
    });
}

}  // namespace graft::host
