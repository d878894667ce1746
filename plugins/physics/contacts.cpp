#include "contacts.hpp"

#include "one_way.hpp"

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

bool isBorne(const Contact& contact) {
    return contact.wasReported && !contact.wasPassing;
}

float partingSpeedOf(const Pair& pair, const Manifold& manifold) {
    return partingSpeedOf(manifold, speedOf(pair.first->body), speedOf(pair.second->body));
}

/// Whether a one-way pair that lasts is solid as the step ends.
bool endsSolid(const Contact& contact, float dt) {
    const Pair& pair = contact.pair;
    const Manifold manifold = Manifold::of(pair, Placement::of(pair));
    if (manifold.count == 0) {
        return isBorne(contact);
    }
    Proxy* const rider = contact.rider(manifold, dt);
    if (rider != nullptr && rider->drop != Drop::none) {
        rider->drop = Drop::sinking;
        return false;
    }
    return rider != nullptr && (isBorne(contact) || partingSpeedOf(pair, manifold) <= risingSpeed);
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
    touch.point = toVec3(spot.point);
    touch.normal = toVec3(spot.normal);
    touch.depth = spot.depth;
}

// A load may press a body deep into its platform. And two dynamic bodies meet only once they
// overlap, by as much as they close in during a step.
Proxy* Contact::rider(const Manifold& manifold, float dt) const {
    const bool meetsLate = !wasPassing && pair.first->isDynamic() && pair.second->isDynamic();
    const float lateness = meetsLate ? std::max(-partingSpeedOf(pair, manifold), 0.0F) * dt : 0;
    return riderOf(pair, manifold, isBorne(*this) ? largestFloat : deepestLanding + lateness);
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
        if (contact.touch.points == Touch::passing) {
            contact.wasPassing = true;
            contact.touch.points = 0;
        }
        contact.wasReported = !contact.wasPassing;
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

void Contacts::report(World world, float dt) {
    const Producers producers = world.producers();
    const auto isOver = [](const Contact& contact) {
        return !contact.isValid || !(contact.lasts || contact.hasMet);
    };
    for (Contact& contact : contacts_) {
        contact.isValid = contact.pair.isValid();
        if (contact.isValid && !contact.lasts) {
            lookAgain(contact);
        }
        contact.passes = contact.isValid && contact.lasts && !contact.hasMet &&
                         contact.pair.isOneWay() && !endsSolid(contact, dt);
        if (const Touch& touch = contact.touch;
            contact.wasReported && (isOver(contact) || contact.passes)) {
            producers.separate({touch.first.in(world), touch.firstCollider},
                               {touch.second.in(world), touch.secondCollider});
        }
    }
    std::erase_if(contacts_, isOver);
    for (Contact& contact : contacts_) {
        Touch& touch = contact.touch;
        if (contact.passes) {
            touch.points = Touch::passing;
            touch.pressure = {};
            touch.friction = {};
            continue;
        }
        producers.touch({sideOf(world, *contact.pair.first, touch.firstCollider),
                         sideOf(world, *contact.pair.second, touch.secondCollider), touch.point,
                         touch.normal, touch.depth});
    }
}

}  // namespace graft::physics
