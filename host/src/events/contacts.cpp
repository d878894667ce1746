#include "events/contacts.hpp"

#include "events/event_values.hpp"
#include "storage/shuffling.hpp"
#include "storage/state_copier.hpp"
#include "storage/state_stream.hpp"

#include <algorithm>
#include <set>

namespace graft::host {
namespace {

/// By Contacts::Report::Kind.
constexpr auto reportNames = std::to_array<std::string_view>({"touch", "separate", "correct"});

Contacts::Pairs::key_type keyOf(const GraftContact& contact) {
    const Contacts::Side first{contact.first.actor, contact.first.id};
    const Contacts::Side second{contact.second.actor, contact.second.id};
    return first < second ? std::pair(first, second) : std::pair(second, first);
}

const GraftCollider& colliderOf(const GraftContact& contact, std::size_t side) {
    return side == 0 ? contact.first : contact.second;
}

/// Subtracting from zero leaves no negative zero.
GraftVec3 reversed(GraftVec3 vector) {
    return {0 - vector.x, 0 - vector.y, 0 - vector.z};
}

}  // namespace

void Contacts::copyState(StateCopier& copier) {
    copier.copy(pairs_, queue_.queued(), notLive_, cleared_);
}

void Contacts::save(StateWriter& writer) const {
    // In the hash, an actor in `notLive_` counts only through the pairs that it ends.
    const std::set<GraftActor> notLive(writer.isHashing() ? notLive_.begin() : notLive_.end(),
                                       notLive_.end());
    writer.put("contacts", writer.list(pairs_, [&](const auto& entry) {
        const Pair& pair = entry.second;
        Value saved = toValue(pair.contact);
        saved.set("staysFrom", pair.staysFrom);
        setIfAny(saved, "ended",
                 pair.ended || notLive.contains(pair.contact.first.actor) ||
                     notLive.contains(pair.contact.second.actor));
        setIfAny(saved, "firstIsOwedExit", pair.needsExit[0]);
        setIfAny(saved, "secondIsOwedExit", pair.needsExit[1]);
        return saved;
    }));
    writer.put("contactReports", writer.list(queue_.queued(), [](const Report& report) {
        Value saved = toValue(report.contact);
        saved.set("kind", choiceOf(reportNames, report.kind));
        return saved;
    }));
    writer.put("lapsed", writer.unhashed(writer.numbers(notLive_)));
}

void Contacts::restore(StateReader& /*reader*/, Node root) {
    root["contacts"].forEach([&](Node saved) {
        saved.allow({"first", "second", "point", "normal", "depth", "staysFrom", "ended",
                     "firstIsOwedExit", "secondIsOwedExit"});
        const Pair pair{readContact(saved),
                        saved["staysFrom"].count(),
                        saved["ended"].flag(),
                        {saved["firstIsOwedExit"].flag(), saved["secondIsOwedExit"].flag()}};
        pairs_[keyOf(pair.contact)] = pair;
    });
    root["contactReports"].forEach([&](Node saved) {
        saved.allow({"first", "second", "point", "normal", "depth", "kind"});
        queue_.push({static_cast<Report::Kind>(readChoice(saved["kind"], reportNames)),
                     readContact(saved)});
    });
    notLive_ = StateReader::readHandles(root["lapsed"]);
}

GraftStatus Contacts::touch(const GraftContact& contact) {
    GraftStatus status = checkLive(contact.first.actor);
    status = status == GRAFT_OK ? checkLive(contact.second.actor) : status;
    if (status == GRAFT_OK && contact.first.actor == contact.second.actor) {
        return errors_->fail(GRAFT_ERROR_INVALID_ARGUMENT, "an actor cannot touch itself");
    }
    if (std::max(contact.first.kind, contact.second.kind) > GRAFT_COLLIDER_TRIGGER) {
        return errors_->fail(GRAFT_ERROR_INVALID_ARGUMENT,
                             "a collider is dynamic, static or a trigger");
    }
    return status == GRAFT_OK ? enqueue({Report::Kind::touch, contact}) : status;
}

GraftStatus Contacts::correct(GraftActor actor, GraftVec3 displacement) {
    Report report{Report::Kind::correct};
    report.contact.first.actor = actor;
    report.contact.point = displacement;
    const GraftStatus status = checkLive(actor);
    return status == GRAFT_OK ? enqueue(report) : status;
}

GraftStatus Contacts::enqueue(const Report& report) {
    const GraftStatus status = queue_.checkRoom();
    if (status == GRAFT_OK) {
        queue_.push(report);
    }
    return status;
}

GraftStatus Contacts::deliverReports() {
    if (const GraftStatus status = invoker_->checkDepth(); status != GRAFT_OK) {
        return status;
    }
    endPairsOfNotLive();
    return queue_.deliver([&](const Report& report) {
        const GraftContact& contact = report.contact;
        if (report.kind == Report::Kind::touch) {
            applyTouch(contact);
        } else if (report.kind == Report::Kind::correct &&
                   storage_->isStarting(contact.first.actor)) {
            queue_.push(report);
        } else if (report.kind == Report::Kind::correct) {
            get<Fanout>().dispatchCorrection(contact.first.actor, contact.point);
        } else if (const auto pair = pairs_.find(keyOf(contact)); pair != pairs_.end()) {
            exit(pair);
        }
    });
}

void Contacts::endPairsOfNotLive() {
    std::sort(notLive_.begin(), notLive_.end());
    for (auto each = pairs_.begin(); !notLive_.empty() && each != pairs_.end(); ++each) {
        for (const GraftActor actor : {each->first.first.first, each->first.second.first}) {
            if (std::binary_search(notLive_.begin(), notLive_.end(), actor)) {
                each->second.ended = true;
                attendTo(each->first);
            }
        }
    }
    notLive_.clear();
}

void Contacts::applyTouch(const GraftContact& contact) {
    if (const auto old = pairs_.find(keyOf(contact)); old != pairs_.end() && old->second.ended) {
        exit(old);
    }
    if (!bothLive(contact)) {
        return;
    }
    storage_->actors()[contact.first.actor].touching = true;
    storage_->actors()[contact.second.actor].touching = true;
    const auto [place, isNew] = pairs_.try_emplace(keyOf(contact), Pair{contact});
    GraftContact& known = place->second.contact;
    known.point = contact.point;
    known.normal =
        known.first.actor == contact.first.actor ? contact.normal : reversed(contact.normal);
    known.depth = contact.depth;
    if (isNew) {
        attendTo(place->first);
        enter(place->second);
    }
}

void Contacts::deliverStays() {
    const ScopedCount busy = queue_.occupy();
    cleared_ = false;
    endPairsOfNotLive();
    listAttended();
    if (Shuffling* const shuffling = storage_->shuffling()) [[unlikely]] {
        shuffling->permute(attended_);
    }
    attendsToAll_ = true;  // Unless the loop comes to its end.
    auto kept = attended_.begin();
    auto next = pairs_.begin();
    for (auto key = attended_.begin(); key != attended_.end() && !cleared_; ++key) {
        const auto each = next != pairs_.end() && next->first == *key ? next : pairs_.find(*key);
        if (each != pairs_.end() && isQuiet(each->second)) {
            quiet_.add(key->first.first);
            quiet_.add(key->second.first);
            next = std::next(each);
        } else if (each != pairs_.end()) {
            *kept++ = *key;
            next = stay(each);
        }
    }
    attended_.erase(kept, attended_.end());
    sorted_ = attended_.size();
    attendsToAll_ =
        cleared_ || storage_->shuffling() != nullptr || std::exchange(hasLostTrack_, false);
}

void Contacts::attendTo(const Pairs::key_type& key) noexcept {
    try {
        // In a paused World no `deliverStays` takes them.
        attendsToAll_ = attendsToAll_ || attended_.size() > 2 * pairs_.size();
        if (!attendsToAll_) {
            attended_.push_back(key);
        }
    } catch (const std::bad_alloc&) {
        attendsToAll_ = true;
    }
}

void Contacts::listAttended() {
    if (quiet_.mayHaveGainedHooks() || attendsToAll_) {
        attendsToAll_ = true;
        quiet_.clear();
        attended_.clear();
        std::ranges::transform(pairs_, std::back_inserter(attended_), &Pairs::value_type::first);
    } else if (const auto added = attended_.begin() + static_cast<std::ptrdiff_t>(sorted_);
               added != attended_.end()) {
        std::sort(added, attended_.end());
        merged_.clear();
        std::merge(attended_.begin(), added, added, attended_.end(), std::back_inserter(merged_));
        merged_.erase(std::unique(merged_.begin(), merged_.end()), merged_.end());
        attended_.swap(merged_);
    }
}

bool Contacts::isQuiet(const Pair& pair) const {
    return !pair.ended && pair.staysFrom != 0 && bothLive(pair.contact) &&
           !quiet_.hears(pair.contact.first.actor) && !quiet_.hears(pair.contact.second.actor);
}

Contacts::Pairs::iterator Contacts::stay(Pairs::iterator each) {
    Pair& pair = each->second;
    if (pair.ended || !bothLive(pair.contact)) {
        return exit(each);
    }
    if (pair.staysFrom == 0) {
        enter(pair);
    }
    for (std::size_t side = 0; side < 2; ++side) {
        if (pair.needsExit[side] && pair.staysFrom <= get<Clock>().frame()) {
            dispatch(pair, side, GRAFT_CONTACT_STAY);
        }
    }
    return std::next(each);
}

void Contacts::clear() {
    cleared_ = true;
    for (const Report& report : queue_.takeAll()) {
        if (report.kind == Report::Kind::separate) {
            queue_.push(report);
        }
    }
}

bool Contacts::bothLive(const GraftContact& contact) const {
    return storage_->isLive(contact.first.actor) && storage_->isLive(contact.second.actor);
}

void Contacts::enter(Pair& pair) {
    if (!storage_->isReachable(pair.contact.first.actor) ||
        !storage_->isReachable(pair.contact.second.actor)) {
        return;
    }
    pair.staysFrom = get<Clock>().frame() + 1;
    for (std::size_t side = 0; side < 2; ++side) {
        pair.needsExit[side] = storage_->isLive(colliderOf(pair.contact, side).actor);
        dispatch(pair, side, GRAFT_CONTACT_ENTER);
    }
}

Contacts::Pairs::iterator Contacts::exit(Pairs::iterator pair) {
    Pair& ending = pair->second;
    ending.ended = true;
    for (std::size_t side = 0; side < 2; ++side) {
        const GraftActor actor = colliderOf(ending.contact, side).actor;
        if (ending.needsExit[side] &&
            (storage_->isLive(actor) || !storage_->actors().isAlive(actor))) {
            ending.needsExit[side] = false;
            dispatch(ending, side, GRAFT_CONTACT_EXIT);
        }
    }
    return ending.needsExit[0] || ending.needsExit[1] ? std::next(pair) : pairs_.erase(pair);
}

void Contacts::dispatch(const Pair& pair, std::size_t side, GraftContactPhase phase) const {
    const GraftContact& contact = pair.contact;
    const GraftCollider& own = colliderOf(contact, side);
    const GraftCollider& other = colliderOf(contact, 1 - side);
    const bool trigger = own.kind == GRAFT_COLLIDER_TRIGGER || other.kind == GRAFT_COLLIDER_TRIGGER;
    get<Fanout>().dispatchContact(
        own.actor, {trigger,
                    {0, phase, other.actor, own.id, other.id, contact.point,
                     side == 0 ? contact.normal : reversed(contact.normal), contact.depth}});
}

[[gnu::noinline]] void Contacts::addNotLive(GraftActor actor) {
    storage_->actors()[actor].touching = false;
    if (!errors_->attempt([&] { notLive_.push_back(actor); })) {
        attendsToAll_ = hasLostTrack_ = true;
        for (auto& [key, pair] : pairs_) {
            pair.ended = pair.ended || key.first.first == actor || key.second.first == actor;
        }
    }
}

}  // namespace graft::host
