#include "sleep.hpp"

#include "hash.hpp"

namespace graft::physics {

void Sleep::follow(std::vector<Sleeper>& sleepers, std::vector<Touch>& touches, bool mayDiffer,
                   std::vector<GraftActor>& changed) {
    sleepers_.follow(sleepers, mayDiffer, changed);
    touches_.follow(touches, mayDiffer, changed);
}

bool Sleep::disturb(GraftActor actor) {
    const IndexedList<Touch>::Slots& slots = touches_.slotsOf(actor);
    for (const std::uint32_t slot : slots) {
        Touch touch = touches_.all()[slot];
        touch.fingerprint = 0;
        touches_.replace(slot, touch);
    }
    return !slots.empty();
}

// A sum, because the partners come in any order.
std::uint64_t Sleep::fingerprintAsleep(const Proxy& proxy) const {
    std::uint64_t sum = proxy.fingerprint();
    mirror_->forEachJoined(proxy.actor, [&](const Proxy& other) {
        sum += other.isValid ? Hash().add(other.actor, other.fingerprint()).value() : 0;
    });
    return sum;
}

void Sleep::review(GraftActor actor) {
    reviewAlone(actor);
    mirror_->forEachJoined(actor, [&](const Proxy& other) {
        if (other.isDynamic()) {
            reviewAlone(other.actor);
        }
    });
}

void Sleep::reviewAlone(GraftActor actor) {
    Proxy* const proxy = mirror_->find(actor);
    if (proxy != nullptr && proxy->isAwake) {
        return;
    }
    const bool canSleep = proxy != nullptr && proxy->isValid && proxy->isDynamic();
    bool sleeps = !sleepers_.slotsOf(actor).empty();
    for (const std::uint32_t slot : sleepers_.slotsOf(actor)) {
        if (!canSleep || sleepers_.all()[slot].fingerprint != fingerprintAsleep(*proxy)) {
            endedSleepers_.push_back(slot);
            sleeps = false;
        }
    }
    if (!sleeps) {
        markAwake(proxy);
    }
    for (const std::uint32_t slot : touches_.slotsOf(actor)) {
        if (!holds(touches_.all()[slot])) {
            endRest(slot);
        }
    }
    spread();
}

bool Sleep::holds(const Touch& touch) const {
    const Proxy* const first = mirror_->find(touch.first.handle());
    const Proxy* const second = mirror_->find(touch.second.handle());
    return first != nullptr && second != nullptr && first->isValid && second->isValid &&
           touch.fingerprint == fingerprintOf(*first, *second);
}

void Sleep::wake(Proxy* proxy) {
    markAwake(proxy);
    spread();
}

void Sleep::wakeAll() {
    for (const Sleeper& sleeper : sleepers_.all()) {
        wake(mirror_->find(sleeper.actor.handle()));
    }
}

void Sleep::endRest(std::uint32_t slot) {
    endedTouches_.push_back(slot);
    if (const Touch& touch = touches_.all()[slot]; !touch.trigger) {
        markAwake(mirror_->find(touch.first.handle()));
        markAwake(mirror_->find(touch.second.handle()));
    }
}

void Sleep::markAwake(Proxy* proxy) {
    if (proxy != nullptr && !proxy->isAwake && proxy->canMove()) {
        proxy->isAwake = true;
        movers_->add(*proxy);
        waking_.push_back(proxy->actor);
    }
}

void Sleep::spread() {
    while (!waking_.empty()) {
        const GraftActor actor = waking_.back();
        waking_.pop_back();
        for (const std::uint32_t slot : sleepers_.slotsOf(actor)) {
            endedSleepers_.push_back(slot);
        }
        for (const std::uint32_t slot : touches_.slotsOf(actor)) {
            endRest(slot);
        }
        mirror_->forEachJoined(actor, [&](Proxy& other) { markAwake(&other); });
    }
}

std::vector<Touch>& Sleep::takeEnded() {
    taken_.clear();
    sleepers_.remove(endedSleepers_, [](const Sleeper& /*sleeper*/) {});
    touches_.remove(endedTouches_, [&](const Touch& touch) { taken_.push_back(touch); });
    return taken_;
}

bool Sleep::isResting(const Pair& pair) const {
    if (pair.first->isAwake || pair.second->isAwake) {
        return false;
    }
    const IndexedList<Touch>::Slots& one = touches_.slotsOf(pair.first->actor);
    const IndexedList<Touch>::Slots& other = touches_.slotsOf(pair.second->actor);
    return std::ranges::any_of(one.size() < other.size() ? one : other, [&](std::uint32_t slot) {
        return touches_.all()[slot].key() == pair.key();
    });
}

bool Sleep::settle(const Mover& mover) {
    if (mover.fallsAsleep && mover.proxy->isValid) {
        sleepers_.add({mover.record.actor, fingerprintAsleep(*mover.proxy)});
    }
    return mover.fallsAsleep;
}

bool Sleep::settle(const Contact& contact) {
    const auto isAtRest = [&](const Proxy& proxy) {
        return proxy.mover == Proxy::noMover || movers_->of(proxy).fallsAsleep;
    };
    if (!contact.lasts || !isAtRest(*contact.pair.first) || !isAtRest(*contact.pair.second)) {
        return false;
    }
    Touch touch = contact.touch;
    touch.fingerprint = fingerprintOf(*contact.pair.first, *contact.pair.second);
    touches_.add(touch);
    return true;
}

}  // namespace graft::physics
