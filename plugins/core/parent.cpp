// The hooks of Parent.
#include "family.hpp"
#include "hierarchy.hpp"

namespace graft::core {
namespace {

/// An order of the actors that has nothing to do with the order of their creation.
std::uint64_t rankOf(Actor actor) {
    constexpr std::uint64_t odd = 0x9e3779b97f4a7c15U;
    const std::uint64_t mixed = actor.handle() * odd;
    return (mixed ^ mixed >> 32U) * odd;
}

/// Whether the search for a cycle can end at `ancestor`, so that a long chain does not take
/// quadratic time to make. An actor that has no child closes no cycle. But the index lacks the
/// children that are new. In a cycle of those, some other new Parent goes all the way round: that
/// of an actor with a child in the index, or else the one of the highest rank.
bool canStopAt(Actor ancestor, Actor self, bool isStored) {
    const Hierarchy& hierarchy = hierarchyOf(self.world());
    if (hierarchy.hasChildren(self)) {
        return false;
    }
    return hierarchy.isLinked(self)
               ? !isStored
               : isStored && (rankOf(ancestor) > rankOf(self) || hierarchy.isLinked(ancestor));
}

}  // namespace

bool Parent::validate(Actor self) const {
    // A plain write may have left a cycle further up. In a cycle, `fast` catches up with `slow`.
    Actor slow = actor.in(self.world());
    Actor fast = slow;
    const bool isStored = this == self.get<const Parent>();
    for (int steps = 1; fast.handle() != 0; ++steps) {
        if (fast == self) {
            return self.refuse("actor would make it its own ancestor");
        }
        if (steps > mostAncestors && canStopAt(fast, self, isStored)) {
            break;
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
    keepInPlaceIfAsked(self, *this);
    world = worldTransform(self);
}

void Parent::onChanged(Actor self, const Change& change) {
    if (change.is<Parent>() || change.is<Transform>()) {
        world = worldTransform(self);
    }
}

}  // namespace graft::core
