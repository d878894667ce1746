#include "hierarchy.hpp"

namespace graft::core {
namespace {

Actor parentOf(Actor actor) {
    const Parent* parent = actor.get<Parent>();
    return parent != nullptr ? parent->actor.in(actor.world()) : Actor();
}

}  // namespace

bool Parent::validate(Actor self) const {
    // A plain write may have left a cycle further up. In a cycle, `fast` catches up with `slow`.
    Actor slow = actor.in(self.world());
    Actor fast = slow;
    for (std::size_t steps = 1; fast.handle() != 0; ++steps) {
        if (fast == self) {
            return self.refuse("actor would make it its own ancestor");
        }
        fast = parentOf(fast);
        slow = steps % 2 == 0 ? parentOf(slow) : slow;
        if (fast == slow && fast != self) {
            break;
        }
    }
    return true;
}

void Parent::awake(Actor self) {
    world = worldTransform(self);
}

void Parent::onChanged(Actor self, const Change& change) {
    if (change.is<Parent>() || change.is<Transform>()) {
        world = worldTransform(self);
    }
}

Hierarchy::Link& Hierarchy::updateLink(Actor child, const Parent& parent) {
    Link& link = links_[child.handle()];
    if (link.parent != parent.actor.handle()) {
        children_.erase({link.parent, child.handle()});
        link.parent = parent.actor.handle();
        children_.emplace(link.parent, child.handle());
    }
    return link;
}

void Hierarchy::link(Actor child, const Parent& parent) {
    updateLink(child, parent);
}

void Hierarchy::unlink(Actor child) {
    if (const auto found = links_.find(child.handle()); found != links_.end()) {
        children_.erase({found->second.parent, child.handle()});
        links_.erase(found);
    }
}

void Hierarchy::sweep(World world) {
    ++sweeps_;
    world.query().with<Parent>().includeInactive().each([&](Actor actor) { resolve(actor); });
}

void Hierarchy::resolve(Actor actor) {
    chain_.clear();
    while (auto* parent = actor.get<Parent>()) {
        Link& link = updateLink(actor, *parent);
        if (link.reached == sweeps_) {
            if (link.finished != sweeps_) {
                chain_.back().parent->actor = {};
                chain_.back().actor.log(
                    "core.Parent: actor made it its own ancestor, and has been set to null",
                    LogLevel::error);
            }
            break;
        }
        link.reached = sweeps_;
        chain_.push_back({actor, parent, &link});
        actor = parent->actor.in(actor.world());
    }
    for (auto step = chain_.rbegin(); step != chain_.rend(); ++step) {
        const Actor above = step->parent->actor.in(step->actor.world());
        const Transform* local = step->actor.get<Transform>();
        const Transform* base = above.get<Transform>();
        if (step->parent->actor && !above.alive()) {
            step->actor.destroy();
        } else if (local != nullptr) {
            step->parent->world = base != nullptr
                                      ? combined(worldTransform(*base, above.get<Parent>()), *local)
                                      : *local;
        }
        step->link->finished = sweeps_;
    }
}

void Hierarchy::destroyDescendants(Actor ancestor) {
    // Destroys all levels now, since a teardown has only a limited number of passes.
    std::vector<GraftActor> due;
    for (GraftActor parent = ancestor.handle(); parent != 0;) {
        for (auto each = children_.lower_bound({parent, 0});
             each != children_.end() && each->first == parent; ++each) {
            const Actor child(ancestor.world().context(), each->second);
            if (child.alive() && parentOf(child).handle() == parent) {
                child.destroy();
                due.push_back(each->second);
            }
        }
        parent = due.empty() ? 0 : due.back();
        due.resize(due.empty() ? 0 : due.size() - 1);
    }
}

}  // namespace graft::core
