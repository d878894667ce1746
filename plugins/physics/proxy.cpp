#include "proxy.hpp"

#include "hash.hpp"
#include "limits.hpp"
#include "mass.hpp"

#include <bit>

namespace graft::physics {

bool Proxy::canMove() const {
    const bool hasSpeed = body.velocity.x != 0 || body.velocity.y != 0 || body.spin != 0;
    return isValid && (isDynamic() || (isKinematic() && hasSpeed));
}

const Shapes& Proxy::shapes() const {
    static const Shapes none;
    return extras ? extras->shapes() : none;
}

// The scale of a body with no colliders may be of any size.
Vector Proxy::armTo(Vec3 point) const {
    const auto stretched = [](double part, double scale) {
        return std::clamp<double>(part * scale, -farthestAnchor, farthestAnchor);
    };
    const Vector own{stretched(point.x, pose.scale.x), stretched(point.y, pose.scale.y)};
    return (own - Vector::of(localCentre)).turned(place.turn.sine, place.turn.cosine);
}

Waypoint Proxy::here() const {
    const Vec2 arm = place.turn.outOf(localCentre);
    return {0, double{place.position.x} + arm.x, double{place.position.y} + arm.y, angle};
}

BoundsTree::Kinds Proxy::kindsOf(const Part& part) const {
    if (isHidden || admission == Admission::leftOut) {
        return 0;
    }
    const bool isSensed = admission == Admission::whole;
    if (part.trigger) {
        return isSensed ? kinds::trigger | kinds::sensed : 0;
    }
    BoundsTree::Kinds solid = isKinematic() ? kinds::kinematic : kinds::fixed;
    if (isDynamic()) {
        solid = body.fast ? kinds::dynamic | kinds::fast : kinds::dynamic;
    }
    return isSensed ? solid | kinds::sensed : solid;
}

std::uint64_t Proxy::fingerprint() const {
    Hash hash;
    if (extras) {
        hash.add(extras->fingerprint());
    }
    return hash
        .add(collidersHash, owner, pose.position.x, pose.position.y, pose.rotation.z, pose.scale.x,
             pose.scale.y, body.motion, body.velocity.x, body.velocity.y, body.spin, body.mass,
             body.gravityScale, body.drag, body.spinDrag, body.keepsAngle, body.fast, admission)
        .value();
}

std::uint64_t fingerprintOf(const Proxy& first, const Proxy& second) {
    return Hash().add(first.fingerprint(), second.fingerprint()).value() | 1U;
}

void Proxy::build() {
    const Shapes& further = shapes();
    const Mass mass = Mass::of(body, further, pose.scale);
    localCentre = mass.centre;
    inverseMass = mass.inverse;
    inverseInertia = mass.inverseInertia;
    parts.clear();
    parts.reserve(body.colliders.size() + further.capsules.size() + further.polygons.size());
    inner = largestFloat;
    outer = 0;
    reach = 0;
    const OneWay oneWay = (extras ? extras->oneWay() : std::nullopt).value_or(OneWay{.groups = 0});
    const auto add = [&](const auto& collider) {
        Part& part = parts.emplace_back(Part::of(collider, pose.scale, localCentre));
        part.isOneWay = !part.trigger && (part.groups & oneWay.groups) != 0;
        inner = std::min(inner, part.inner);
        outer = std::max(outer, part.outer);
        reach = std::max(reach, part.reach);
    };
    Hash hash;
    for (const Collider& each : body.colliders) {
        add(each);
        hash.add(each.form, each.width, each.height, each.radius, each.offset.x, each.offset.y,
                 each.angle, each.trigger, each.friction, each.bounce, each.groups, each.mask);
    }
    collidersHash = hash.value();
    std::ranges::for_each(further.capsules, add);
    std::ranges::for_each(further.polygons, add);
}

void Proxy::locate() {
    constexpr float margin = 0.02F;
    const float turned = radiansOf(pose.rotation.z);
    if (std::bit_cast<std::uint32_t>(turned) != std::bit_cast<std::uint32_t>(angle)) {
        angle = turned;
        place.turn = Rotation::of(angle);
    }
    place.position = toVec2(pose.position);
    for (Part& part : parts) {
        part.bounds = widened(part.hull.boundsAt(place), margin);
    }
}

}  // namespace graft::physics
