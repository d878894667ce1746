#include "view/wireframes.hpp"

#include "view/floats.hpp"

#include <algorithm>

namespace graft::tools {
namespace {

/// Outlines the parts of one body.
class Wireframe {
public:
    Wireframe(const Scenery& scenery, const ViewArea& area, float ringRadius,
              const core::Transform& pose, std::vector<Wire>& wires)
        : scenery_(&scenery), area_(&area), ringRadius_(ringRadius), pose_(pose), wires_(&wires) {}

    void traceCollider(const host::Value& collider) {
        if (textOf(collider, "form") == "circle") {
            const float radius = floatOf(collider, "radius") *
                                 std::max(std::abs(pose_.scale.x), std::abs(pose_.scale.y));
            traceRounded(collider, {radius, radius, 0}, radius);
        } else {
            traceRounded(collider, halfSizeOf(collider), 0);
        }
    }

    void traceCapsule(const host::Value& capsule) {
        const Vec3 half = halfSizeOf(capsule);
        traceRounded(capsule, half, std::min(half.x, half.y));
    }

    void tracePolygon(const host::Value& polygon) {
        points_.clear();
        for (const host::Value& point : elementsOf(polygon, "points")) {
            if (const std::span<const host::Value> xy = elementsOf(point); xy.size() == 2) {
                points_.push_back(core::fromSpace(pose_, {floatOf(xy[0]), floatOf(xy[1]), 0}));
            }
        }
        stroke(colourOf(polygon));
    }

    /// A line between its two ends, and a ring around each.
    void traceJoint(const host::Value& joint) {
        constexpr core::Color blue{0.4F, 0.75F, 1};
        const Vec3 here = core::fromSpace(pose_, vectorOf(joint, "anchor"));
        const host::Value* other = joint.find("other");
        const auto* handle = other != nullptr ? other->as<host::Value::Handle>() : nullptr;
        const auto space = handle != nullptr ? scenery_->poseOf(handle->actor) : std::nullopt;
        const Vec3 there = memberOrNull(joint, "otherAnchor").isNull()
                               ? here
                               : core::fromSpace(space.value_or(core::Transform()),
                                                 vectorOf(joint, "otherAnchor"));
        points_ = {here, there};
        stroke(blue);
        for (const Vec3 end : {here, there}) {
            outline({.position = end}, {ringRadius_, ringRadius_, 0}, ringRadius_);
            stroke(blue);
        }
    }

private:
    static core::Color colourOf(const host::Value& collider) {
        return isTrue(collider, "trigger") ? core::Color{1, 0.8F, 0.2F}
                                           : core::Color{0.3F, 1, 0.5F};
    }

    Vec3 halfSizeOf(const host::Value& collider) const {
        return {std::abs(floatOf(collider, "width") * pose_.scale.x) / 2,
                std::abs(floatOf(collider, "height") * pose_.scale.y) / 2, 0};
    }

    void traceRounded(const host::Value& collider, Vec3 half, float radius) {
        const float turn =
            std::copysign(1.0F, pose_.scale.x * pose_.scale.y) * floatOf(collider, "angle");
        const core::Transform place{core::fromSpace(pose_, vectorOf(collider, "offset")),
                                    {0, 0, pose_.rotation.z + turn}};
        if (area_->shows(place.position, half.x + half.y)) {
            outline(place, half, radius);
            stroke(colourOf(collider));
        }
    }

    /// Sets the points to those of a box with rounded corners.
    void outline(const core::Transform& place, Vec3 half, float radius) {
        const int steps = radius > 0 ? 8 : 0;
        points_.clear();
        for (const float quarter : {0.0F, 90.0F, 180.0F, 270.0F}) {
            const Vec3 diagonal = core::rotated({1, 1, 0}, {0, 0, quarter});
            const Vec3 centre{std::copysign(half.x - radius, diagonal.x),
                              std::copysign(half.y - radius, diagonal.y), 0};
            for (int step = 0; step <= steps; ++step) {
                const Vec3 turn{0, 0, quarter + 90 * static_cast<float>(step) / 8};
                points_.push_back(
                    core::fromSpace(place, centre + core::rotated({radius, 0, 0}, turn)));
            }
        }
    }

    void stroke(const core::Color& colour) const {
        if (std::all_of(points_.begin(), points_.end(), core::isFinite)) {
            wires_->push_back({points_, colour});
        }
    }

    const Scenery* scenery_;
    const ViewArea* area_;
    float ringRadius_;
    core::Transform pose_;
    std::vector<Wire>* wires_;
    std::vector<Vec3> points_;
};

}  // namespace

std::vector<Wire> wiresOf(Scenery& scenery, const ViewArea& area, float ringRadius) {
    std::vector<Wire> wires;
    for (const PosedActor& body : scenery.bodies(area)) {
        Wireframe wireframe(scenery, area, ringRadius, body.pose, wires);
        const auto traceEach = [&](std::string_view type, std::string_view list,
                                   void (Wireframe::*trace)(const host::Value&)) {
            const host::Result<host::Value> parts = scenery.world().get(body.actor, type, list);
            for (const host::Value& part :
                 parts ? elementsOf(*parts) : std::span<const host::Value>()) {
                (wireframe.*trace)(part);
            }
        };
        traceEach("physics.Body", "colliders", &Wireframe::traceCollider);
        traceEach("physics.Shapes", "capsules", &Wireframe::traceCapsule);
        traceEach("physics.Shapes", "polygons", &Wireframe::tracePolygon);
        traceEach("physics.Joints", "hinges", &Wireframe::traceJoint);
        traceEach("physics.Joints", "distances", &Wireframe::traceJoint);
    }
    return wires;
}

}  // namespace graft::tools
