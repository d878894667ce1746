#include "contacts.hpp"

#include <algorithm>

namespace graft::physics {
namespace {

/// A pair lasts until it is this far apart, so that a resting body does not flicker.
constexpr float separationGap = 0.02F;

PairKey keyOf(const Touch& touch) {
    return touch.key();
}

PairKey keyOf(const Overlap& overlap) {
    return overlap.pair.key();
}

/// For a pair that no search has found at the end of the step.
void lookAgain(Contact& contact) {
    if (const std::optional<Spot> spot = overlapOf(contact.pair)) {
        contact.setSpot(*spot);
        contact.lasts = true;
    } else if (contact.wasReported && !contact.hasMet) {
        contact.touch.depth = 0;
        contact.lasts = gapOf(contact.pair) <= separationGap;
    }
}

graft::Collider sideOf(World world, const Proxy& proxy, std::uint32_t collider) {
    const ColliderKind solid =
        proxy.isFixed() ? ColliderKind::staticBody : ColliderKind::dynamicBody;
    return {{world.context(), proxy.actor},
            collider,
            proxy.parts[collider].trigger ? ColliderKind::trigger : solid};
}

}  // namespace

void Contact::setSpot(const Spot& spot) {
    touch.point = fromBox2d(spot.point);
    touch.normal = fromBox2d(spot.normal);
    touch.depth = spot.depth;
}

Contact Contacts::contactOf(const Touch& touch) const {
    return {touch,
            {mirror_->find(touch.first.handle()), mirror_->find(touch.second.handle()),
             touch.firstCollider, touch.secondCollider, touch.trigger}};
}

Contact Contacts::contactOf(const Overlap& overlap) {
    const Pair& pair = overlap.pair;
    return {{Actor(nullptr, pair.first->actor), Actor(nullptr, pair.second->actor),
             pair.firstCollider, pair.secondCollider, pair.trigger},
            pair};
}

template <class Item, class Update>
void Contacts::merge(const std::vector<Item>& items, Update update) {
    const std::size_t before = contacts_.size();
    std::size_t next = 0;
    for (const Item& item : items) {
        const PairKey key = keyOf(item);
        while (next < before && contacts_[next].touch.key() < key) {
            ++next;
        }
        if (next < before && contacts_[next].touch.key() == key) {
            update(contacts_[next], item);
        } else if (contacts_.size() == before || contacts_.back().touch.key() != key) {
            update(contacts_.emplace_back(contactOf(item)), item);
        }
    }
    std::ranges::inplace_merge(contacts_, contacts_.begin() + static_cast<std::ptrdiff_t>(before),
                               {}, [](const Contact& contact) { return contact.touch.key(); });
}

void Contacts::addReported(std::vector<Touch>& touches) {
    if (!std::ranges::is_sorted(touches, {}, &Touch::key)) {
        std::ranges::stable_sort(touches, {}, &Touch::key);
    }
    merge(touches, [](Contact& contact, const Touch& /*touch*/) {
        contact.wasReported = true;
        contact.touch.fingerprint = 0;
    });
}

void Contacts::addBeginning(const std::vector<Overlap>& overlaps) {
    merge(overlaps, [](Contact& /*contact*/, const Overlap& /*overlap*/) {});
}

void Contacts::addMet(const std::vector<Overlap>& overlaps) {
    merge(overlaps, [](Contact& contact, const Overlap& overlap) {
        contact.hasMet = true;
        contact.setSpot(overlap.spot);
    });
}

void Contacts::addMetIfNew(const std::vector<Overlap>& overlaps) {
    merge(overlaps, [](Contact& contact, const Overlap& overlap) {
        if (!contact.wasReported) {
            contact.hasMet = true;
            contact.setSpot(overlap.spot);
        }
    });
}

void Contacts::addLasting(const std::vector<Overlap>& overlaps) {
    merge(overlaps, [](Contact& contact, const Overlap& overlap) {
        contact.lasts = true;
        contact.setSpot(overlap.spot);
    });
}

void Contacts::check() {
    for (Contact& contact : contacts_) {
        contact.isValid = contact.pair.isValid();
    }
}

void Contacts::report(World world) {
    const Producers producers = world.producers();
    const auto isOver = [](const Contact& contact) {
        return !contact.isValid || !(contact.lasts || contact.hasMet);
    };
    for (Contact& contact : contacts_) {
        contact.isValid = contact.pair.isValid();
        if (contact.isValid && !contact.lasts) {
            lookAgain(contact);
        }
        if (const Touch& touch = contact.touch; contact.wasReported && isOver(contact)) {
            producers.separate({touch.first.in(world), touch.firstCollider},
                               {touch.second.in(world), touch.secondCollider});
        }
    }
    std::erase_if(contacts_, isOver);
    for (const Contact& contact : contacts_) {
        const Touch& touch = contact.touch;
        producers.touch({sideOf(world, *contact.pair.first, touch.firstCollider),
                         sideOf(world, *contact.pair.second, touch.secondCollider), touch.point,
                         touch.normal, touch.depth});
    }
}

}  // namespace graft::physics
