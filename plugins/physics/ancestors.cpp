#include "ancestors.hpp"

#include "common/same_bits.hpp"

namespace graft::physics {
namespace {

Actor parentOf(Actor actor) {
    const auto* parent = actor.get<const core::Parent>();
    return parent != nullptr ? parent->actor.in(actor.world()) : Actor();
}

bool isListed(Actor actor) {
    return actor.alive() && actor.has<core::Transform>();
}

}  // namespace

GraftActor ownerOf(Actor actor) {
    GraftActor owner = actor.handle();
    const Body* body = actor.get<const Body>();
    for (int level = 0; level < core::mostAncestors && actor.handle() != 0 &&
                        (body == nullptr || body->motion != Motion::dynamic);
         ++level) {
        actor = parentOf(actor);
        body = actor.get<const Body>();
        owner = body != nullptr && body->motion != Motion::fixed ? actor.handle() : owner;
    }
    return owner;
}

Ancestors::Values Ancestors::Values::of(Actor actor) {
    Values values;
    if (const auto* local = actor.get<const core::Transform>()) {
        values.local = *local;
    }
    if (const auto* parent = actor.get<const core::Parent>()) {
        values.parent = *parent;
    }
    if (const auto* body = actor.get<const Body>()) {
        values.motion = body->motion;
    }
    return values;
}

bool Ancestors::Values::isSameAs(const Values& other) const {
    const bool hasSameLocal =
        local && other.local ? common::haveSameBits(*local, *other.local) : !local && !other.local;
    const bool hasSameParent = parent && other.parent
                                   ? parent->actor == other.parent->actor &&
                                         common::haveSameBits(parent->world, other.parent->world)
                                   : !parent && !other.parent;
    return hasSameLocal && hasSameParent && motion == other.motion;
}

void Ancestors::watch(Actor body) {
    chain_.clear();
    for (Actor above = parentOf(body); above.handle() != 0 && chain_.size() < core::mostAncestors;
         above = parentOf(above)) {
        chain_.push_back(above.handle());
    }
    if (const auto known = chains_.find(body.handle());
        known != chains_.end() && known->second == chain_) {
        return;
    }
    forget(body.handle());
    for (const GraftActor handle : chain_) {
        const auto [ancestor, isNew] = ancestors_.try_emplace(handle);
        ancestor->second.bodies.insert(body.handle());
        if (const Actor above(body.world().context(), handle); isNew) {
            ancestor->second.seen = Values::of(above);
            if (!isListed(above)) {
                unlisted_.insert(handle);
            }
        }
    }
    if (!chain_.empty()) {
        chains_[body.handle()] = chain_;
    }
}

void Ancestors::forget(GraftActor body) {
    const auto chain = chains_.extract(body);
    if (chain.empty()) {
        return;
    }
    for (const GraftActor handle : chain.mapped()) {
        // A cycle lists an ancestor several times.
        if (const auto found = ancestors_.find(handle); found != ancestors_.end()) {
            found->second.bodies.erase(body);
            if (found->second.bodies.empty()) {
                ancestors_.erase(found);
                unlisted_.erase(handle);
            }
        }
    }
}

std::size_t Ancestors::depthOf(GraftActor body) const {
    const auto chain = chains_.find(body);
    return chain != chains_.end() ? chain->second.size() : 0;
}

// It looks at each ancestor where that is less work than looking up each actor that may have moved.
void Ancestors::findChanged(World world, std::vector<GraftActor>& bodies) {
    constexpr std::size_t few = 32;
    constexpr std::size_t visitsForEachLook = 4;
    constexpr std::size_t patience = 64;
    hasRoster_ = ancestors_.size() > few && visits_ <= visitsForEachLook * ancestors_.size() &&
                 checkWritten(world, bodies);
    if (ancestors_.empty()) {
        return;
    }
    if (!hasRoster_) {
        visits_ -= visits_ / patience;
        for (const auto& [handle, ancestor] : ancestors_) {
            check({world.context(), handle}, bodies);
        }
    }
    checked_ = world.now();
}

bool Ancestors::checkWritten(World world, std::vector<GraftActor>& bodies) {
    for (const ActorRef gone : placed_.update(world).removed) {
        if (ancestors_.contains(gone.handle())) {
            unlisted_.insert(gone.handle());
        }
    }
    if (!hasRoster_) {
        for (const auto& [handle, ancestor] : ancestors_) {
            unlisted_.insert(handle);
        }
    }
    for (auto each = unlisted_.begin(); each != unlisted_.end();) {
        const Actor actor(world.context(), *each);
        check(actor, bodies);
        each = isListed(actor) ? unlisted_.erase(each) : std::next(each);
    }
    visits_ = 0;
    return static_cast<bool>(world.query().includeInactive().changedSince(checked_).each(
        [&](Actor actor, const core::Transform&, const core::Parent*, const Body*) {
            ++visits_;
            check(actor, bodies);
        }));
}

void Ancestors::check(Actor actor, std::vector<GraftActor>& bodies) {
    const auto found = ancestors_.find(actor.handle());
    if (found == ancestors_.end()) {
        return;
    }
    Ancestor& ancestor = found->second;
    if (const Values now = Values::of(actor); !now.isSameAs(ancestor.seen)) {
        ancestor.seen = now;
        bodies.insert(bodies.end(), ancestor.bodies.begin(), ancestor.bodies.end());
    }
}

}  // namespace graft::physics
