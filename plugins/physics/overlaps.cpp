#include "overlaps.hpp"

#include "limits.hpp"

#include <algorithm>

namespace graft::physics {
namespace {

/// A collider that is smaller than the body's own counts 1, and any other this much.
constexpr std::size_t fullWeight = 16;

bool isAdmittedBefore(const Proxy* one, const Proxy* other) {
    return std::tuple(other->isFixed(), other->outer, one->actor) <
           std::tuple(one->isFixed(), one->outer, other->actor);
}

bool isAdmittedAfter(const Proxy* later, const Proxy* earlier) {
    return isAdmittedBefore(earlier, later);
}

bool isOverloaded(const Proxy& proxy, bool byTriggers) {
    return proxy.load[byTriggers ? 1 : 0] + fullWeight * overlapsForEachCollider >
           fullWeight * (mostOverlaps + overlapsForEachCollider * proxy.parts.size());
}

/// Counts the pair for the one of its bodies that is admitted later.
void charge(Proxy& proxy, const Pair& pair) {
    const bool isFirst = pair.first == &proxy;
    const float own = (isFirst ? pair.firstPart() : pair.secondPart()).outer;
    const float theirs = (isFirst ? pair.secondPart() : pair.firstPart()).outer;
    proxy.load[pair.trigger ? 1 : 0] += theirs < own ? 1 : fullWeight;
}

BoundsTree::Kinds kindsMetBy(const Proxy& proxy, const Part& part) {
    if (isOverloaded(proxy, false)) {
        return 0;
    }
    const bool senses = !isOverloaded(proxy, true);
    if (part.trigger) {
        return senses ? kinds::sensed : 0;
    }
    const BoundsTree::Kinds solids =
        proxy.isFixed() ? kinds::kinematic | kinds::dynamic : kinds::solid;
    return senses ? solids | kinds::trigger : solids;
}

std::string problemOf(Admission admission) {
    return admission == Admission::leftOut
               ? "physics.Body: it overlaps too many solid colliders, and is left out until there "
                 "is room; spread the bodies, or keep them apart with groups and mask"
               : "physics.Body: it has too many trigger contacts, and gets none until there is "
                 "room; spread the bodies, or keep them apart with groups and mask";
}

}  // namespace

std::vector<Overlap>& Overlaps::find(World world, std::vector<GraftActor>& changed) {
    found_.clear();
    if (changed.empty()) {
        return found_;
    }
    queue_.clear();
    witnesses_.clear();
    taken_ = 0;
    const auto enqueue = [&](GraftActor actor, bool always) {
        Proxy* const proxy = mirror_->find(actor);
        if (proxy != nullptr && (std::exchange(proxy->needsSearch, false) || always) &&
            !std::exchange(proxy->isQueued, true)) {
            queue_.push_back(proxy);
        }
    };
    std::ranges::for_each(changed, [&](GraftActor actor) { enqueue(actor, false); });
    std::ranges::for_each(crowded_, [&](GraftActor actor) { enqueue(actor, true); });
    crowded_.clear();
    if (!std::ranges::is_sorted(queue_, isAdmittedBefore)) {
        std::ranges::sort(queue_, isAdmittedBefore);
    }

    while (Proxy* const proxy = takeNext()) {
        const Admission admission = search(*proxy);
        const bool isNews = std::exchange(proxy->admission, admission) != admission;
        if (std::exchange(proxy->isHidden, false) || isNews) {
            mirror_->updateKinds(*proxy);
        }
        if (isNews) {
            changed.push_back(proxy->actor);
        }
        if (isNews && admission != Admission::whole) {
            errors_->logOnce({world.context(), proxy->actor}, problemOf(admission));
        }
        if (admission != Admission::whole) {
            hideQueued();
            crowded_.push_back(proxy->actor);
        }
        keepCandidates(*proxy);
    }
    if (!crowded_.empty()) {
        std::erase_if(found_, [](const Overlap& overlap) { return !overlap.pair.isValid(); });
    }
    sortByPair(found_);
    return found_;
}

Proxy* Overlaps::takeNext() {
    Proxy* next = taken_ < queue_.size() ? queue_[taken_] : nullptr;
    if (!recounts_.empty() && (next == nullptr || isAdmittedBefore(recounts_.front(), next))) {
        std::ranges::pop_heap(recounts_, isAdmittedAfter);
        next = recounts_.back();
        recounts_.pop_back();
    } else {
        ++taken_;
    }
    if (next != nullptr) {
        next->isQueued = false;
    }
    return next;
}

// The next body of a pile mostly overlaps the same colliders, which spares it the search. A load
// that is not over the limit by those alone is counted afresh, so the result is the same.
void Overlaps::hearWitnesses(Proxy& proxy) const {
    proxy.load = {};
    for (const Witness& witness : witnesses_) {
        if (witness.own < proxy.parts.size()) {
            const Pair pair = Pair::of(proxy, witness.own, *witness.other, witness.theirs);
            if (pair.trigger == witness.trigger && pair.canMeet() &&
                (overlapsDeeply(pair) || overlapOf(pair))) {
                charge(proxy, pair);
            }
        }
    }
    proxy.load = {isOverloaded(proxy, false) ? proxy.load[0] : 0,
                  isOverloaded(proxy, true) ? proxy.load[1] : 0};
}

void Overlaps::keepWitnesses(const Proxy& proxy) {
    witnesses_.clear();
    if (!isOverloaded(proxy, false) && !isOverloaded(proxy, true)) {
        return;
    }
    for (const auto& [pair, spot] : candidates_) {
        const Witness witness =
            pair.first == &proxy
                ? Witness{pair.firstCollider, pair.second, pair.secondCollider, pair.trigger}
                : Witness{pair.secondCollider, pair.first, pair.firstCollider, pair.trigger};
        if (isAdmittedBefore(witness.other, &proxy)) {
            witnesses_.push_back(witness);
        }
    }
}

Admission Overlaps::search(Proxy& proxy) {
    candidates_.clear();
    hearWitnesses(proxy);
    const bool wasOver = isOverloaded(proxy, false) || isOverloaded(proxy, true);
    for (std::uint32_t index = 0; index < proxy.parts.size(); ++index) {
        const Part& part = proxy.parts[index];
        BoundsTree::Kinds wanted = kindsMetBy(proxy, part);
        mirror_->tree().forEachNear(part.leaf, part.bounds, wanted, [&](BoundsTree::Item item) {
            consider(proxy, index, item);
            wanted = kindsMetBy(proxy, part);
        });
    }
    if (!wasOver) {
        keepWitnesses(proxy);
    }
    if (isOverloaded(proxy, false)) {
        return Admission::leftOut;
    }
    return isOverloaded(proxy, true) ? Admission::withoutTriggers : Admission::whole;
}

void Overlaps::consider(Proxy& proxy, std::uint32_t index, BoundsTree::Item item) {
    Proxy& other = mirror_->at(item);
    // A body that is still queued will find the pair itself.
    if (other.isQueued ||
        !intersect(proxy.parts[index].bounds, other.parts[item.collider].bounds)) {
        return;
    }
    const Pair pair = Pair::of(proxy, index, other, item.collider);
    if (pair.isSpared()) {
        return;
    }
    const bool isDeep = overlapsDeeply(pair);
    const std::optional<Spot> spot = isDeep ? std::nullopt : overlapOf(pair);
    if (isDeep || spot) {
        candidates_.push_back({pair, spot});
        if (isAdmittedBefore(&other, &proxy)) {
            charge(proxy, pair);
        }
    }
}

void Overlaps::keepCandidates(Proxy& proxy) {
    if (proxy.admission == Admission::leftOut) {
        return;
    }
    for (const auto& [pair, known] : candidates_) {
        if (pair.trigger && proxy.admission != Admission::whole) {
            continue;
        }
        if (const std::optional<Spot> spot = known ? known : overlapOf(pair)) {
            found_.push_back({pair, *spot});
        }
        Proxy& other = pair.first == &proxy ? *pair.second : *pair.first;
        if (isAdmittedBefore(&proxy, &other)) {
            charge(other, pair);
            if (isOverloaded(other, pair.trigger) && !std::exchange(other.isQueued, true)) {
                recounts_.push_back(&other);
                std::ranges::push_heap(recounts_, isAdmittedAfter);
            }
        }
    }
}

// Otherwise each body of a pile would walk past all that come after it.
void Overlaps::hideQueued() {
    for (std::size_t i = taken_; crowded_.empty() && i < queue_.size(); ++i) {
        if (Proxy& proxy = *queue_[i];
            proxy.admission != Admission::leftOut && !std::exchange(proxy.isHidden, true)) {
            mirror_->updateKinds(proxy);
        }
    }
}

}  // namespace graft::physics
