#include "movers.hpp"

#include "limits.hpp"

#include <algorithm>

namespace graft::physics {
namespace {

constexpr float fastestSpin = fastest * core::radiansPerDegree;

/// Gravity and impacts must not take a body out of the ranges, which would leave it out.
float limited(float value, float most) {
    return std::isnan(value) ? 0 : std::clamp(value, -most, most);
}

/// Adds `change` to a float, and keeps what the float cannot hold. A remainder that does not fit
/// the value is from before a write of the game's.
float accumulate(float value, float& remainder, double change) {
    const double kept = static_cast<float>(double{value} + remainder) == value ? remainder : 0;
    const double sum = value + kept + change;
    remainder = static_cast<float>(sum - static_cast<float>(sum));
    return change != 0 ? static_cast<float>(sum) : value;
}

float withinHalfTurn(float degrees) {
    return std::abs(degrees) <= 180 ? degrees : std::remainder(degrees, 360.0F);
}

bool writeSpeed(Actor actor, const Mover& mover) {
    const Body& known = mover.proxy->body;
    const Twist speed = mover.fallsAsleep ? Twist{} : mover.speed;
    // Converting an unchanged spin back could round it.
    const float spin = speed.angular == known.spin * core::radiansPerDegree && !mover.fallsAsleep
                           ? known.spin
                           : limited(speed.angular / core::radiansPerDegree, fastest);
    if (known.velocity == toVec3(speed.linear) && known.spin == spin) {
        return false;
    }
    Body& body = *actor.get<Body>();
    body.velocity = toVec3(speed.linear);
    body.spin = spin;
    return true;
}

/// It applies only the body's own movement, so a parent that has moved too carries the body along.
bool writePlace(Actor actor, Mover& mover) {
    const Proxy& proxy = *mover.proxy;
    const Waypoint& from = proxy.track.front();
    const Waypoint& to = proxy.track.back();
    double x = to.x - from.x;
    double y = to.y - from.y;
    if (const Vec2 arm = proxy.localCentre; to.angle != from.angle && arm != Vec2{}) {
        const math::SinCos<double> before = math::sinCos(from.angle);
        const math::SinCos<double> after = math::sinCos(to.angle);
        const double cosine = after.cos - before.cos;
        const double sine = after.sin - before.sin;
        x -= cosine * arm.x - sine * arm.y;
        y -= sine * arm.x + cosine * arm.y;
    }
    core::Transform local = proxy.local;
    if (proxy.parent != 0 && (x != 0 || y != 0)) {
        core::Transform space = core::worldTransform({actor.world().context(), proxy.parent});
        space.position = {};
        const Vec3 shift = core::intoSpace(space, {static_cast<float>(x), static_cast<float>(y)});
        x = shift.x;
        y = shift.y;
        local.position.z += shift.z;
    }
    Vec3& remainder = mover.record.remainder;
    local.position.x = accumulate(local.position.x, remainder.x, x);
    local.position.y = accumulate(local.position.y, remainder.y, y);
    if (const double turn = (to.angle - from.angle) / core::radiansPerDegree; turn != 0) {
        local.rotation.z =
            withinHalfTurn(accumulate(withinHalfTurn(local.rotation.z), remainder.z, turn));
    }
    if (local == proxy.local) {
        return false;
    }
    *actor.get<core::Transform>() = local;
    return true;
}

void writeMover(World world, Mirror& mirror, Mover& mover) {
    const Actor actor(world.context(), mover.proxy->actor);
    const bool hasNewSpeed = writeSpeed(actor, mover);
    if (writePlace(actor, mover) || hasNewSpeed) {
        mirror.noteWritten(actor, *mover.proxy);
    }
}

}  // namespace

void Mover::headOn(const Waypoint& from, float dt) {
    speed = {{limited(speed.linear.x, fastest), limited(speed.linear.y, fastest)},
             limited(speed.angular, fastestSpin)};
    const double rest = (1 - from.time) * dt;
    proxy->track.push_back(from);
    proxy->track.push_back({1, from.x + rest * speed.linear.x, from.y + rest * speed.linear.y,
                            from.angle + rest * speed.angular});
}

Mover& Movers::add(Proxy& proxy) {
    if (proxy.mover == Proxy::noMover) {
        const Twist speed = speedOf(proxy.body);
        proxy.mover = static_cast<std::uint32_t>(movers_.size());
        Mover& mover = movers_.emplace_back();
        mover.speed = speed;
        mover.formerSpeed = speed;
        mover.inverseMass = proxy.inverseMass;
        mover.inverseInertia = proxy.inverseInertia;
        mover.proxy = &proxy;
        mover.record.actor = Actor(nullptr, proxy.actor);
    }
    return movers_[proxy.mover];
}

void Movers::write(World world, Mirror& mirror) {
    order_.clear();
    for (Mover& mover : movers_) {
        if (mover.proxy->track.empty()) {
            continue;
        }
        if (mover.proxy->parent == 0) {
            writeMover(world, mirror, mover);
        } else {
            order_.push_back(&mover);
        }
    }
    // A child's Transform is relative to where its ancestors end up.
    std::ranges::sort(order_, {}, [&](const Mover* mover) {
        return std::pair(mirror.depthOf(*mover->proxy), mover->proxy->actor);
    });
    for (Mover* const child : order_) {
        writeMover(world, mirror, *child);
    }
}

const std::vector<Mover*>& Movers::sorted() {
    const auto handleOf = [](const Mover* mover) { return mover->record.actor.handle(); };
    order_.clear();
    for (Mover& mover : movers_) {
        order_.push_back(&mover);
    }
    if (!std::ranges::is_sorted(order_, {}, handleOf)) {
        std::ranges::sort(order_, {}, handleOf);
    }
    return order_;
}

void Movers::clear() {
    for (const Mover& mover : movers_) {
        mover.proxy->mover = Proxy::noMover;
        mover.proxy->isAwake = false;
        mover.proxy->drop = Drop::none;
        mover.proxy->track.clear();
    }
    movers_.clear();
}

}  // namespace graft::physics
