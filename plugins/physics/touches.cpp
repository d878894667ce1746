#include "touches.hpp"

#include <box2d/b2_distance.h>

#include <algorithm>
#include <numeric>
#include <optional>

namespace graft::physics {
namespace {

/// A pair lasts until it is this far apart, so that a resting body does not flicker.
constexpr float separationGap = 0.02F;

bool canTouch(b2Fixture& one, b2Fixture& other) {
    const Proxy& first = Proxy::of(one);
    const Proxy& second = Proxy::of(other);
    const Collider& a = first.colliders()[Proxy::indexOf(one)];
    const Collider& b = second.colliders()[Proxy::indexOf(other)];
    const bool areBothFixed = first.motion() == Motion::fixed && second.motion() == Motion::fixed;
    return !first.isSameBodyAs(second) && (a.groups & b.mask) != 0 && (b.groups & a.mask) != 0 &&
           (a.trigger || b.trigger || !areBothFixed);
}

/// With `manifold` from `one` to `other`, or none for a trigger.
Touch describe(b2Fixture& one, b2Fixture& other, const b2Manifold& manifold) {
    Touch touch{Actor(nullptr, Proxy::of(one).actor()), Actor(nullptr, Proxy::of(other).actor()),
                Proxy::indexOf(one), Proxy::indexOf(other), one.IsSensor() || other.IsSensor()};
    if (manifold.pointCount > 0) {
        b2WorldManifold placed{};
        placed.Initialize(&manifold, one.GetBody()->GetTransform(), one.GetShape()->m_radius,
                          other.GetBody()->GetTransform(), other.GetShape()->m_radius);
        const int last = manifold.pointCount - 1;
        touch.point = fromBox2d(0.5F * (placed.points[0] + placed.points[last]));
        touch.normal = fromBox2d(placed.normal);
        touch.depth = std::max({0.0F, -placed.separations[0], -placed.separations[last]});
    }
    if (touch.second < touch.first) {
        std::swap(touch.first, touch.second);
        std::swap(touch.firstCollider, touch.secondCollider);
        touch.normal = Vec3{} - touch.normal;
    }
    return touch;
}

float gapBetween(const b2Fixture& one, const b2Fixture& other) {
    b2DistanceInput input;
    input.proxyA.Set(one.GetShape(), 0);
    input.proxyB.Set(other.GetShape(), 0);
    input.transformA = one.GetBody()->GetTransform();
    input.transformB = other.GetBody()->GetTransform();
    input.useRadii = true;
    b2SimplexCache cache{};
    b2DistanceOutput output{};
    b2Distance(&output, &cache, &input);
    return output.distance;
}

/// Nothing unless they overlap now.
std::optional<Touch> overlapOf(b2Fixture& one, b2Fixture& other) {
    const auto isRound = [](const b2Fixture& each) { return each.GetType() == b2Shape::e_circle; };
    b2Manifold manifold{};
    if (one.IsSensor() || other.IsSensor()) {
        return gapBetween(one, other) <= 10 * b2_epsilon
                   ? std::optional(describe(one, other, manifold))
                   : std::nullopt;
    }
    if (isRound(one) && !isRound(other)) {
        return overlapOf(other, one);
    }
    const b2Shape* a = one.GetShape();
    const b2Shape* b = other.GetShape();
    const b2Transform& atA = one.GetBody()->GetTransform();
    const b2Transform& atB = other.GetBody()->GetTransform();
    if (isRound(one)) {
        b2CollideCircles(&manifold, static_cast<const b2CircleShape*>(a), atA,
                         static_cast<const b2CircleShape*>(b), atB);
    } else if (isRound(other)) {
        b2CollidePolygonAndCircle(&manifold, static_cast<const b2PolygonShape*>(a), atA,
                                  static_cast<const b2CircleShape*>(b), atB);
    } else {
        b2CollidePolygons(&manifold, static_cast<const b2PolygonShape*>(a), atA,
                          static_cast<const b2PolygonShape*>(b), atB);
    }
    return manifold.pointCount > 0 ? std::optional(describe(one, other, manifold)) : std::nullopt;
}

b2Fixture* findFixture(Proxies& proxies, ActorRef actor, std::uint32_t collider) {
    const auto found = proxies.find(actor.handle());
    return found != proxies.end() && collider < found->second.colliders().size()
               ? &found->second.fixture(collider)
               : nullptr;
}

graft::Collider sideOf(World world, Proxies& proxies, ActorRef actor, std::uint32_t collider) {
    const Proxy& proxy = proxies.at(actor.handle());
    const ColliderKind solid =
        proxy.motion() == Motion::fixed ? ColliderKind::staticBody : ColliderKind::dynamicBody;
    return {actor.in(world), collider,
            proxy.colliders()[collider].trigger ? ColliderKind::trigger : solid};
}

bool comesBefore(const Touch& one, const Touch& other) {
    return one.key() < other.key();
}

}  // namespace

void TouchFinder::beginStep(float dt) {
    dt_ = dt;
    found_.clear();
}

bool TouchFinder::ShouldCollide(b2Fixture* one, b2Fixture* other) {
    return !Proxy::of(*one).isSameBodyAs(Proxy::of(*other)) &&
           b2ContactFilter::ShouldCollide(one, other);
}

void TouchFinder::PreSolve(b2Contact* contact, const b2Manifold* /*before*/) {
    Proxy::of(*contact->GetFixtureA()).beforeSolving();
    Proxy::of(*contact->GetFixtureB()).beforeSolving();
}

// A body that bounces may be clear again by the end of the step.
void TouchFinder::PostSolve(b2Contact* contact, const b2ContactImpulse* impulse) {
    Proxy::of(*contact->GetFixtureA()).afterSolving(dt_);
    Proxy::of(*contact->GetFixtureB()).afterSolving(dt_);
    if (std::any_of(impulse->normalImpulses, impulse->normalImpulses + impulse->count,
                    [](float push) { return push > 0; })) {
        found_.push_back(
            describe(*contact->GetFixtureA(), *contact->GetFixtureB(), *contact->GetManifold()));
    }
}

void TouchFinder::keepIfTouching(Proxies& proxies, const Touch& known) {
    b2Fixture* one = findFixture(proxies, known.first, known.firstCollider);
    b2Fixture* other = findFixture(proxies, known.second, known.secondCollider);
    if (one == nullptr || other == nullptr || !canTouch(*one, *other) ||
        known.trigger != (one->IsSensor() || other->IsSensor())) {
        return;
    }
    if (gapBetween(*one, *other) <= separationGap) {
        next_.push_back(known);
        next_.back().depth =
            Proxy::of(*one).hasMoved() || Proxy::of(*other).hasMoved() ? 0 : known.depth;
    }
}

void TouchFinder::findTouches(Proxy& proxy) {
    for (std::uint32_t index = 0; index < proxy.colliders().size(); ++index) {
        b2Fixture& own = proxy.fixture(index);
        forEachNear(own, [&](b2Fixture& other) {
            // If the other body has moved and is not yet processed, it will find this pair itself.
            if (!Proxy::of(other).hasMoved() && canTouch(own, other)) {
                if (const std::optional<Touch> touch = overlapOf(own, other)) {
                    found_.push_back(*touch);
                }
            }
        });
    }
}

void TouchFinder::report(World world, Proxies& proxies, std::vector<Touch>& touches) {
    next_.clear();
    for (const Touch& known : touches) {
        keepIfTouching(proxies, known);
    }
    found_.insert(found_.begin(), next_.begin(), next_.end());
    for (auto& [actor, proxy] : proxies) {
        if (proxy.takeMoved()) {
            findTouches(proxy);
        }
    }

    order_.resize(found_.size());
    std::iota(order_.begin(), order_.end(), 0U);
    std::sort(order_.begin(), order_.end(), [&](std::uint32_t one, std::uint32_t other) {
        return std::pair(found_[one].key(), other) < std::pair(found_[other].key(), one);
    });
    next_.clear();
    for (const std::uint32_t index : order_) {
        if (next_.empty() || comesBefore(next_.back(), found_[index])) {
            next_.push_back(found_[index]);
        }
    }

    const Producers producers = world.producers();
    for (const Touch& known : touches) {
        if (!std::binary_search(next_.begin(), next_.end(), known, comesBefore)) {
            producers.separate({known.first.in(world), known.firstCollider},
                               {known.second.in(world), known.secondCollider});
        }
    }
    // Reports old pairs too: the host ends a pair whose actor was off even for a moment.
    for (const Touch& touch : next_) {
        producers.touch({sideOf(world, proxies, touch.first, touch.firstCollider),
                         sideOf(world, proxies, touch.second, touch.secondCollider), touch.point,
                         touch.normal, touch.depth});
    }
    touches = next_;
}

}  // namespace graft::physics
