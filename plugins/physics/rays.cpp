#include "rays.hpp"

namespace graft::physics {
namespace {

class Ray {
public:
    Ray(Vec3 from, Vec3 to)
        : x_(from.x), y_(from.y), right_(double{to.x} - from.x), up_(double{to.y} - from.y) {}

    double length() const { return std::sqrt(right_ * right_ + up_ * up_); }

    b2Vec2 pointAt(double share, b2Vec2 origin) const {
        return {static_cast<float>(x_ + share * right_ - origin.x),
                static_cast<float>(y_ + share * up_ - origin.y)};
    }

    Interval within(const b2AABB& bounds) const {
        Interval part;
        part.clip(x_, right_, bounds.lowerBound.x, bounds.upperBound.x);
        part.clip(y_, up_, bounds.lowerBound.y, bounds.upperBound.y);
        return part;
    }

private:
    double x_;
    double y_;
    double right_;
    double up_;
};

}  // namespace

// A shape is given only the part of the ray within its own bounds. So a long ray keeps its
// precision, and no hit lies before the bounds by which the tree has passed over a collider.
RayHit firstHit(World world, Mirror& mirror, Vec3 from, Vec3 to, const RayFilter& filter) {
    const Ray ray(from, to);
    RayHit hit;
    double nearest = 2;
    const auto reach = [&](const b2AABB& bounds) {
        Interval part = ray.within(bounds);
        part.to = std::min(part.to, nearest);
        return part;
    };
    const auto visit = [&](BoundsTree::Item item) {
        const Proxy& proxy = mirror.at(item);
        const Part& part = proxy.parts[item.collider];
        const Actor actor(world.context(), proxy.actor);
        const Interval inside = ray.within(part.bounds);
        if (inside.isEmpty() || filter.except == actor || (part.trigger && !filter.hitsTriggers)) {
            return;
        }
        const b2RayCastInput input{ray.pointAt(inside.from, proxy.place.p),
                                   ray.pointAt(inside.to, proxy.place.p), 1};
        b2RayCastOutput output{};
        if (!part.shape().RayCast(&output, input, {{0, 0}, proxy.place.q}, 0)) {
            return;
        }
        const double share = inside.at(output.fraction);
        if (std::tuple(share, proxy.actor, item.collider) <
                std::tuple(nearest, hit.actor.handle(), hit.collider) &&
            Mirror::isRunning(actor)) {
            nearest = share;
            hit = {actor, item.collider, fromBox2d(ray.pointAt(share, {0, 0})),
                   fromBox2d(output.normal), static_cast<float>(share * ray.length())};
        }
    };
    if (ray.length() > 1e-6) {
        mirror.tree().forEachOnRay(filter.mask, reach, visit);
    }
    return hit;
}

}  // namespace graft::physics
