#include "proxy.hpp"

#include "limits.hpp"

#include <bit>
#include <numbers>

namespace graft::physics {
namespace {

float radiansOf(float degrees) {
    return (std::abs(degrees) <= 180 ? degrees : std::remainder(degrees, 360.0F)) *
           core::radiansPerDegree;
}

/// Saves hold the results, so another function would wake every sleeper of an older save.
class Hash {
public:
    template <class... Values>
    Hash& add(Values... values) {
        (mix(values), ...);
        return *this;
    }

    std::uint64_t value() const { return value_; }

private:
    template <class Value>
    void mix(Value value) {
        if constexpr (std::is_same_v<Value, float>) {
            mix(std::bit_cast<std::uint32_t>(value));
        } else {
            constexpr std::uint64_t odd = 0x9e3779b97f4a7c15U;
            value_ = (value_ ^ static_cast<std::uint64_t>(value)) * odd;
            value_ ^= value_ >> 32U;
        }
    }

    std::uint64_t value_ = 0x243f6a8885a308d3U;
};

Part partOf(const Collider& collider) {
    Part part;
    part.trigger = collider.trigger;
    if (collider.form == Form::circle) {
        b2CircleShape& circle = part.form.emplace<b2CircleShape>();
        circle.m_radius = collider.radius;
        circle.m_p = toBox2d(collider.offset);
        part.inner = collider.radius;
        part.outer = collider.radius;
    } else {
        const b2Vec2 half(collider.width / 2, collider.height / 2);
        part.form.emplace<b2PolygonShape>().SetAsBox(half.x, half.y, toBox2d(collider.offset),
                                                     radiansOf(collider.angle));
        part.inner = std::min(half.x, half.y);
        part.outer = half.Length();
    }
    return part;
}

/// Spreads the mass evenly over the solid colliders. Box2D's own sum is in floats, and asserts
/// where a small collider lies far from its body's origin.
void weigh(Proxy& proxy) {
    double area = 0;
    double x = 0;
    double y = 0;
    double moment = 0;
    for (const Collider& unscaled : proxy.body.colliders) {
        const Collider collider = scaled(unscaled, proxy.pose.scale);
        const bool round = collider.form == Form::circle;
        const double across = round ? collider.radius : collider.width;
        const double along = round ? collider.radius : collider.height;
        const double own = collider.trigger ? 0 : across * along * (round ? std::numbers::pi : 1);
        const double right = collider.offset.x;
        const double up = collider.offset.y;
        area += own;
        x += own * right;
        y += own * up;
        moment +=
            own * ((across * across + along * along) / (round ? 4 : 12) + right * right + up * up);
    }
    double gyration = 1;
    if (area > 0) {
        constexpr double least = 1e-5;
        x /= area;
        y /= area;
        gyration = std::max(moment / area - x * x - y * y, least);
    }
    proxy.localCentre.Set(static_cast<float>(x), static_cast<float>(y));
    proxy.inverseMass = 1 / proxy.body.mass;
    proxy.inverseInertia =
        proxy.body.keepsAngle ? 0 : static_cast<float>(1 / (proxy.body.mass * gyration));
}

}  // namespace

bool Proxy::canMove() const {
    const bool hasSpeed = body.velocity.x != 0 || body.velocity.y != 0 || body.spin != 0;
    return isValid && (isDynamic() || (isKinematic() && hasSpeed));
}

Waypoint Proxy::here() const {
    const b2Vec2 arm = b2Mul(place.q, localCentre);
    return {0, double{place.p.x} + arm.x, double{place.p.y} + arm.y, angle};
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
    return Hash()
        .add(collidersHash, owner, pose.position.x, pose.position.y, pose.rotation.z, pose.scale.x,
             pose.scale.y, body.motion, body.velocity.x, body.velocity.y, body.spin, body.mass,
             body.gravityScale, body.drag, body.spinDrag, body.keepsAngle, body.fast, admission)
        .value();
}

std::uint64_t fingerprintOf(const Proxy& first, const Proxy& second) {
    return Hash().add(first.fingerprint(), second.fingerprint()).value() | 1U;
}

void Proxy::build() {
    localCentre.SetZero();
    inverseMass = 0;
    inverseInertia = 0;
    if (isDynamic()) {
        weigh(*this);
    }
    parts.clear();
    parts.reserve(body.colliders.size());
    inner = b2_maxFloat;
    outer = 0;
    reach = 0;
    Hash hash;
    for (const Collider& each : body.colliders) {
        const Collider collider = scaled(each, pose.scale);
        Part& part = parts.emplace_back(partOf(collider));
        part.reach = b2Distance(toBox2d(collider.offset), localCentre) +
                     (collider.form == Form::circle ? 0 : part.outer);
        inner = std::min(inner, part.inner);
        outer = std::max(outer, part.outer);
        reach = std::max(reach, part.reach);
        hash.add(each.form, each.width, each.height, each.radius, each.offset.x, each.offset.y,
                 each.angle, each.trigger, each.friction, each.bounce, each.groups, each.mask);
    }
    collidersHash = hash.value();
}

void Proxy::locate() {
    constexpr float margin = 0.02F;
    const float turned = radiansOf(pose.rotation.z);
    if (std::bit_cast<std::uint32_t>(turned) != std::bit_cast<std::uint32_t>(angle)) {
        angle = turned;
        place.q.Set(angle);
    }
    place.p = toBox2d(pose.position);
    for (Part& part : parts) {
        part.shape().ComputeAABB(&part.bounds, place, 0);
        part.bounds = widened(part.bounds, margin);
    }
}

}  // namespace graft::physics
