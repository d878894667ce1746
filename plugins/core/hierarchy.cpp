#include "hierarchy.hpp"

#include "common/same_bits.hpp"

namespace graft::core {
namespace {

using common::haveSameBits;

bool isAsSeen(const Transform* now, const std::optional<Transform>& seen) {
    return now != nullptr && seen ? haveSameBits(*now, *seen) : now == nullptr && !seen;
}

std::optional<Transform> copyOf(const Transform* transform) {
    return transform != nullptr ? std::optional(*transform) : std::nullopt;
}

/// What the actor's children are relative to, or null.
const Transform* baseOf(Actor parent) {
    const auto* local = parent.get<const Transform>();
    return local != nullptr ? &worldTransform(*local, parent.get<const Parent>()) : nullptr;
}

}  // namespace

Hierarchy::Link& Hierarchy::updateLink(Actor child, const Parent& parent) {
    Link& link = links_[child.handle()];
    if (link.parent != parent.actor.handle()) {
        leaveSiblings(child.handle(), link);
        link.parent = parent.actor.handle();
        link.world.reset();
        if (parent.actor) {
            link.siblings = &children_[link.parent];
            link.siblings->links.emplace(child.handle(), &link);
        }
    }
    return link;
}

void Hierarchy::leaveSiblings(GraftActor child, Link& link) {
    if (Siblings* const siblings = std::exchange(link.siblings, nullptr)) {
        siblings->links.erase(child);
        if (siblings->links.empty()) {
            children_.erase(link.parent);
            unplacedParents_.erase(link.parent);
        }
    }
}

void Hierarchy::link(Actor child, const Parent& parent) {
    updateLink(child, parent);
}

void Hierarchy::unlink(Actor child) {
    if (const auto found = links_.find(child.handle()); found != links_.end()) {
        leaveSiblings(child.handle(), found->second);
        links_.erase(found);
    }
}

void Hierarchy::sweep(World world) {
    ++sweeps_;
    due_.clear();
    mayRepair_ = false;
    if (findChangedChildren(world) && findChangedParents(world)) {
        swept_ = world.now();
    }
    markDescendants(world);
    if (mayRepair_) {
        resolveInQueryOrder(world);
        return;
    }
    for (const Step& step : due_) {
        if (step.link->finished != sweeps_ && step.actor.alive()) {
            resolve(step.actor);
        }
    }
}

bool Hierarchy::findChangedChildren(World world) {
    return static_cast<bool>(world.query().includeInactive().changedSince(swept_).each(
        [&](Actor child, const Parent& parent, const Transform* local) {
            Link& link = updateLink(child, parent);
            if (!isAsSeen(local, link.local) || !isAsSeen(&parent.world, link.world)) {
                mayRepair_ = mayRepair_ || !link.world;
                markDue(child, link);
            }
        }));
}

// Most actors that move have no children. So it looks at each parent instead where that is less
// work than looking up each actor that may have moved.
bool Hierarchy::findChangedParents(World world) {
    constexpr std::size_t fewParents = 32;
    constexpr std::size_t lookUpsForEachParent = 4;
    const std::size_t mostLookUps = lookUpsForEachParent * children_.size();
    const auto lookUp = [&](Actor actor) {
        if (const auto found = children_.find(actor.handle()); found != children_.end()) {
            checkParent(actor, found->second);
        }
    };
    const bool hadRoster = std::exchange(hasRoster_, children_.size() > fewParents);
    std::size_t changed = 0;
    if (hasRoster_) {
        for (const ActorRef gone : placedActors_.update(world).removed) {
            lookUp(gone.in(world));
        }
        for (const GraftActor parent : unplacedParents_) {
            lookUp(Actor(world.context(), parent));
        }
        if (!world.query().with<Transform>().includeInactive().changedSince(swept_).each(
                [&](Actor actor) {
                    if (++changed <= mostLookUps) {
                        lookUp(actor);
                    }
                })) {
            return false;
        }
    }
    if (!hasRoster_ || !hadRoster || changed > mostLookUps) {
        for (const auto& [parent, siblings] : children_) {
            checkParent(Actor(world.context(), parent), siblings);
        }
    }
    return true;
}

void Hierarchy::checkParent(Actor parent, const Siblings& siblings) {
    const bool isGone = !parent.alive();
    if (isGone || !isAsSeen(baseOf(parent), siblings.base)) {
        mayRepair_ = mayRepair_ || isGone;
        markAllDue(parent.world(), siblings);
    }
}

void Hierarchy::markDue(Actor child, Link& link) {
    if (std::exchange(link.due, sweeps_) != sweeps_) {
        link.world.reset();  // If its Parent is parked, it is placed when that returns.
        due_.push_back({child, &link});
    }
}

void Hierarchy::markAllDue(World world, const Siblings& siblings) {
    for (const auto& [child, link] : siblings.links) {
        markDue(Actor(world.context(), child), *link);
    }
}

void Hierarchy::markDescendants(World world) {
    for (std::size_t next = 0; next < due_.size();) {
        if (const auto found = children_.find(due_[next++].actor.handle());
            found != children_.end()) {
            markAllDue(world, found->second);
        }
    }
}

// The order of repairs decides where a cycle is broken, and which actor ends first. The order of
// `due_` depends on what the index remembers, but that of a query depends on the World alone.
void Hierarchy::resolveInQueryOrder(World world) {
    for (const Step& step : due_) {
        step.actor.get<Parent>();  // It counts as a write, so the query visits the actor.
    }
    world.query().with<Parent>().includeInactive().changedSince(world.now()).each([&](Actor actor) {
        if (const auto found = links_.find(actor.handle());
            found != links_.end() && found->second.due == sweeps_) {
            resolve(actor);
        }
    });
}

void Hierarchy::resolve(Actor actor) {
    chain_.clear();
    while (const auto* parent = actor.get<const Parent>()) {
        Link& link = updateLink(actor, *parent);
        if (link.reached == sweeps_) {
            if (link.finished != sweeps_) {
                const Actor last = chain_.back().actor;
                Parent& broken = *last.get<Parent>();
                broken.actor = {};
                updateLink(last, broken);
                last.log("core.Parent: actor made it its own ancestor, and has been set to null",
                         LogLevel::error);
            }
            break;
        }
        // No query shows whether an actor that has been destroyed has changed.
        if (link.due != sweeps_ && actor.alive()) {
            break;
        }
        link.reached = sweeps_;
        chain_.push_back({actor, &link});
        actor = parent->actor.in(actor.world());
    }
    for (auto step = chain_.rbegin(); step != chain_.rend(); ++step) {
        place(step->actor, *step->link);
        step->link->finished = sweeps_;
    }
}

void Hierarchy::place(Actor child, Link& link) {
    const Actor above(child.world().context(), link.parent);
    if (link.parent != 0 && !above.alive()) {
        child.destroy();
        return;
    }
    const Transform* base = link.parent != 0 ? baseOf(above) : nullptr;
    link.local = copyOf(child.get<const Transform>());
    const Transform& stored = child.get<const Parent>()->world;
    link.world = !link.local ? stored : base != nullptr ? combined(*base, *link.local) : link.local;
    if (!haveSameBits(stored, *link.world)) {
        child.get<Parent>()->world = *link.world;
    }
    if (link.siblings == nullptr) {
        return;
    }
    if (base == nullptr) {
        unplacedParents_.insert(link.parent);
    } else if (!link.siblings->base) {
        unplacedParents_.erase(link.parent);
    }
    link.siblings->base = copyOf(base);
}

void Hierarchy::destroyDescendants(Actor ancestor) {
    // Destroys all levels now, since a teardown has only a limited number of passes.
    std::vector<GraftActor> due;
    for (GraftActor parent = ancestor.handle(); parent != 0;) {
        if (const auto found = children_.find(parent); found != children_.end()) {
            for (const auto& [handle, link] : found->second.links) {
                const Actor child(ancestor.world().context(), handle);
                if (child.alive() && parentOf(child).handle() == parent) {
                    child.destroy();
                    due.push_back(handle);
                }
            }
        }
        parent = due.empty() ? 0 : due.back();
        due.resize(due.empty() ? 0 : due.size() - 1);
    }
}

}  // namespace graft::core
