#include "rays.hpp"

#include "one_way.hpp"
#include "sweeps.hpp"

namespace graft::physics {
namespace {

class Ray {
public:
    Ray(Vec3 from, Vec3 to) : from_(Vector::of(from)), way_(Vector::of(to) - from_) {}

    double length() const { return way_.length(); }
    bool hasLength() const { return length() > 1e-6; }
    Vector direction() const { return hasLength() ? way_.direction() : Vector{}; }

    Vector pointAt(double share, Vec2 origin = {}) const {
        return from_ + share * way_ - Vector::of(origin);
    }

    /// The part of it from which something that reaches `extent` to each side is in the bounds.
    Interval within(const Bounds& bounds, Vector extent) const {
        Interval part;
        part.clip(from_.x, way_.x, bounds.low.x - extent.x, bounds.high.x + extent.x);
        part.clip(from_.y, way_.y, bounds.low.y - extent.y, bounds.high.y + extent.y);
        return part;
    }

    Interval within(const Bounds& bounds) const {
        Interval part;
        part.clip(from_.x, way_.x, bounds.low.x, bounds.high.x);
        part.clip(from_.y, way_.y, bounds.low.y, bounds.high.y);
        return part;
    }

private:
    Vector from_;
    Vector way_;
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

/// `within(bounds)` gives a part of the ray, and `strikeOf(proxy, part, inside)` a Strike or
/// nothing. No strike may lie before `inside`, the part within the collider's bounds, since the
/// tree passes over colliders by their bounds.
template <class Within, class Test>
FirstStrike firstStrike(World world, Mirror& mirror, const RayFilter& filter, Within within,
                        Test strikeOf) {
    FirstStrike first;
    const auto reach = [&](const Bounds& bounds) {
        Interval part = within(bounds);
        part.to = std::min(part.to, first.strike.share);
        return part;
    };
    const auto visit = [&](BoundsTree::Item item) {
        const Proxy& proxy = mirror.at(item);
        const Part& part = proxy.parts[item.collider];
        const Actor actor(world.context(), proxy.actor);
        const Interval inside = within(part.bounds);
        if (inside.isEmpty() || filter.except == actor || (part.trigger && !filter.hitsTriggers)) {
            return;
        }
        const std::optional<Strike> strike = strikeOf(proxy, part, inside);
        if (!strike || (part.isOneWay && (strike->depth > deepestLanding ||
                                          !isTopOf(proxy, toVec2(strike->normal))))) {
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
        meetingOf(mover, Rounded::of(part.hull, proxy.place.turn),
                  ray.pointAt(0, proxy.place.position), ray.direction(), ray.length(), graze);
    if (!meeting) {
        return std::nullopt;
    }
    const double share = meeting->distance > 0 ? meeting->distance / ray.length() : 0;
    return Strike{std::max(share, inside.from), meeting->normal, meeting->depth};
}

// Only the part of the ray within the bounds becomes floats, so a long ray keeps its precision.
std::optional<Strike> rayStrike(const Ray& ray, const Proxy& proxy, const Part& part,
                                Interval inside) {
    if (part.hull.isCapsule()) {
        const std::optional<Strike> strike = sweptStrike(ray, {}, 0, proxy, part, inside);
        return strike && strike->depth == 0 ? strike : std::nullopt;
    }
    const auto pointAt = [&](double share) {
        return proxy.place.turn.into(toVec2(ray.pointAt(share, proxy.place.position)));
    };
    const std::optional<Entry> entry = entryOf(part.hull, pointAt(inside.from), pointAt(inside.to));
    if (!entry) {
        return std::nullopt;
    }
    return Strike{inside.at(entry->share), Vector::of(proxy.place.turn.outOf(entry->normal))};
}

}  // namespace

RayHit firstHit(World world, Mirror& mirror, Vec3 from, Vec3 to, const RayFilter& filter) {
    const Ray ray(from, to);
    if (!ray.hasLength()) {
        return {};
    }
    const auto [strike, proxy, collider] = firstStrike(
        world, mirror, filter, [&](const Bounds& bounds) { return ray.within(bounds); },
        [&](const Proxy& other, const Part& part, Interval inside) {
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
    const Vector extent{mover.extent({1, 0}), mover.extent({0, 1})};
    const Ray ray(from, to);
    const auto [strike, proxy, collider] = firstStrike(
        world, mirror, filter, [&](const Bounds& bounds) { return ray.within(bounds, extent); },
        [&](const Proxy& other, const Part& part, Interval inside) {
            return sweptStrike(ray, mover, restingDepth, other, part, inside);
        });
    if (proxy == nullptr) {
        return {};
    }
    const Vector point =
        touchedPoint(mover, ray.pointAt(strike.share, proxy->place.position),
                     Rounded::of(proxy->parts[collider].hull, proxy->place.turn), strike.normal);
    return {Actor(nullptr, proxy->actor),
            collider,
            toVec3(point + Vector::of(proxy->place.position)),
            toVec3(strike.normal),
            static_cast<float>(strike.share * ray.length()),
            toVec3(ray.pointAt(strike.share)),
            static_cast<float>(strike.depth)};
}

}  // namespace graft::physics
