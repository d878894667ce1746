#include "rays.hpp"

#include "one_way.hpp"
#include "sweeps.hpp"

namespace graft::physics {
namespace {

class Ray {
public:
    /// What moves along it reaches `extent` to each side.
    Ray(Vec3 from, Vec3 to, Vector extent = {})
        : from_(Vector::of(from)), way_(Vector::of(to) - from_), extent_(extent) {}

    double length() const { return way_.length(); }
    bool hasLength() const { return length() > 1e-6; }
    Vector direction() const { return hasLength() ? way_.direction() : Vector{}; }

    Vector pointAt(double share, b2Vec2 origin = {0, 0}) const {
        return from_ + share * way_ - Vector::of(origin);
    }

    Interval within(const b2AABB& bounds) const {
        Interval part;
        part.clip(from_.x, way_.x, bounds.lowerBound.x - extent_.x,
                  bounds.upperBound.x + extent_.x);
        part.clip(from_.y, way_.y, bounds.lowerBound.y - extent_.y,
                  bounds.upperBound.y + extent_.y);
        return part;
    }

private:
    Vector from_;
    Vector way_;
    Vector extent_;
};

/// Where a ray meets a collider.
struct Strike {
    /// The part of the ray that lies before it.
    double share = 2;
    Vector normal;
    double depth = 0;
};

struct FirstStrike {
    Strike strike;
    /// Null if there is none.
    const Proxy* proxy = nullptr;
    std::uint32_t collider = 0;
};

/// `strikeOf(proxy, part, inside)` gives a Strike or nothing, where `inside` is the part of the ray
/// within the collider's bounds. No strike may lie before that, since the tree passes over
/// colliders by their bounds.
template <class Test>
FirstStrike firstStrike(World world, Mirror& mirror, const Ray& ray, const RayFilter& filter,
                        Test strikeOf) {
    FirstStrike first;
    const auto reach = [&](const b2AABB& bounds) {
        Interval part = ray.within(bounds);
        part.to = std::min(part.to, first.strike.share);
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
        const std::optional<Strike> strike = strikeOf(proxy, part, inside);
        if (!strike || (part.isOneWay && (strike->depth > deepestLanding ||
                                          !isTopOf(proxy, toBox2d(strike->normal))))) {
            return;
        }
        if ((first.proxy == nullptr ||
             std::tuple(strike->share, proxy.actor, item.collider) <
                 std::tuple(first.strike.share, first.proxy->actor, first.collider)) &&
            Mirror::isRunning(actor)) {
            first = {*strike, &proxy, item.collider};
        }
    };
    mirror.tree().forEachOnRay(filter.mask, reach, visit);
    return first;
}

std::optional<Strike> sweptStrike(const Ray& ray, const Rounded& mover, double graze,
                                  const Proxy& proxy, const Part& part, Interval inside) {
    const std::optional<Meeting> meeting =
        meetingOf(mover, Rounded::of(part, proxy.place.q), ray.pointAt(0, proxy.place.p),
                  ray.direction(), ray.length(), graze);
    if (!meeting) {
        return std::nullopt;
    }
    const double share = meeting->distance > 0 ? meeting->distance / ray.length() : 0;
    return Strike{std::max(share, inside.from), meeting->normal, meeting->depth};
}

// Box2D is given only the part of the ray within the bounds, so a long ray keeps its precision.
std::optional<Strike> rayStrike(const Ray& ray, const Proxy& proxy, const Part& part,
                                Interval inside) {
    if (std::holds_alternative<CapsuleShape>(part.form)) {
        const std::optional<Strike> strike = sweptStrike(ray, {}, 0, proxy, part, inside);
        return strike && strike->depth == 0 ? strike : std::nullopt;
    }
    const b2RayCastInput input{toBox2d(ray.pointAt(inside.from, proxy.place.p)),
                               toBox2d(ray.pointAt(inside.to, proxy.place.p)), 1};
    b2RayCastOutput output{};
    if (!part.shape().RayCast(&output, input, {{0, 0}, proxy.place.q}, 0)) {
        return std::nullopt;
    }
    return Strike{inside.at(output.fraction), Vector::of(output.normal)};
}

}  // namespace

RayHit firstHit(World world, Mirror& mirror, Vec3 from, Vec3 to, const RayFilter& filter) {
    const Ray ray(from, to);
    if (!ray.hasLength()) {
        return {};
    }
    const auto [strike, proxy, collider] = firstStrike(
        world, mirror, ray, filter, [&](const Proxy& other, const Part& part, Interval inside) {
            return rayStrike(ray, other, part, inside);
        });
    if (proxy == nullptr) {
        return {};
    }
    return {Actor(nullptr, proxy->actor), collider, toVec3(ray.pointAt(strike.share)),
            toVec3(strike.normal), static_cast<float>(strike.share * ray.length())};
}

// An outline passes what it overlaps no more than a body at rest does, or it would catch on each
// seam of a floor.
ShapeHit firstHit(World world, Mirror& mirror, const Outline& outline, Vec3 from, Vec3 to,
                  const RayFilter& filter) {
    const Rounded mover = Rounded::of(outline);
    const Ray ray(from, to, {mover.extent({1, 0}), mover.extent({0, 1})});
    const auto [strike, proxy, collider] = firstStrike(
        world, mirror, ray, filter, [&](const Proxy& other, const Part& part, Interval inside) {
            return sweptStrike(ray, mover, restingDepth, other, part, inside);
        });
    if (proxy == nullptr) {
        return {};
    }
    const Vector point =
        touchedPoint(mover, ray.pointAt(strike.share, proxy->place.p),
                     Rounded::of(proxy->parts[collider], proxy->place.q), strike.normal);
    return {Actor(nullptr, proxy->actor),
            collider,
            toVec3(point + Vector::of(proxy->place.p)),
            toVec3(strike.normal),
            static_cast<float>(strike.share * ray.length()),
            toVec3(ray.pointAt(strike.share)),
            static_cast<float>(strike.depth)};
}

}  // namespace graft::physics
