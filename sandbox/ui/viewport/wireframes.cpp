#include "ui/viewport/wireframes.hpp"

#include "ui/viewport/members.hpp"

#include <algorithm>

namespace graft::sandbox {
namespace {

/// Draws the parts of one body.
class Wireframe {
public:
    Wireframe(const Scenery& scenery, const Canvas& canvas, const core::Transform& pose)
        : scenery_(&scenery), canvas_(&canvas), pose_(pose) {}

    void paintCollider(const host::Value& collider) {
        if (holds(collider, "form", "circle")) {
            const float radius = numberIn(&collider, "radius") *
                                 std::max(std::abs(pose_.scale.x), std::abs(pose_.scale.y));
            paintRounded(collider, {radius, radius, 0}, radius);
        } else {
            paintRounded(collider, halfSizeOf(collider), 0);
        }
    }

    void paintCapsule(const host::Value& capsule) {
        const Vec3 half = halfSizeOf(capsule);
        paintRounded(capsule, half, std::min(half.x, half.y));
    }

    void paintPolygon(const host::Value& polygon) {
        points_.clear();
        for (const host::Value& point : elementsOf(polygon.find("points"))) {
            if (const std::span<const host::Value> xy = elementsOf(&point); xy.size() == 2) {
                points_.push_back(core::fromSpace(pose_, {floatOf(xy.data()), floatOf(&xy[1]), 0}));
            }
        }
        stroke(colourOf(polygon));
    }

    /// A line between its two ends, and a ring around each.
    void paintJoint(const host::Value& joint) {
        constexpr core::Color blue{0.4F, 0.75F, 1};
        const Vec3 here = core::fromSpace(pose_, vectorIn(joint, "anchor"));
        const host::Value* other = joint.find("other");
        const auto* handle = other != nullptr ? other->as<host::Value::Handle>() : nullptr;
        const auto space = handle != nullptr ? scenery_->poseOf(handle->actor) : std::nullopt;
        const Vec3 there = holds(joint, "otherAnchor", {})
                               ? here
                               : core::fromSpace(space.value_or(core::Transform()),
                                                 vectorIn(joint, "otherAnchor"));
        points_ = {here, there};
        stroke(blue);
        const float radius = 4 / canvas_->magnification();
        for (const Vec3 end : {here, there}) {
            outline({.position = end}, {radius, radius, 0}, radius);
            stroke(blue);
        }
    }

private:
    static core::Color colourOf(const host::Value& collider) {
        return holds(collider, "trigger", true) ? core::Color{1, 0.8F, 0.2F}
                                                : core::Color{0.3F, 1, 0.5F};
    }

    Vec3 halfSizeOf(const host::Value& collider) const {
        return {std::abs(numberIn(&collider, "width") * pose_.scale.x) / 2,
                std::abs(numberIn(&collider, "height") * pose_.scale.y) / 2, 0};
    }

    void paintRounded(const host::Value& collider, Vec3 half, float radius) {
        const float turn =
            std::copysign(1.0F, pose_.scale.x * pose_.scale.y) * numberIn(&collider, "angle");
        const core::Transform place{core::fromSpace(pose_, vectorIn(collider, "offset")),
                                    {0, 0, pose_.rotation.z + turn}};
        if (canvas_->shows(place.position, half.x + half.y)) {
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
            canvas_->stroke(points_, packed(colour), 1);
        }
    }

    const Scenery* scenery_;
    const Canvas* canvas_;
    core::Transform pose_;
    std::vector<Vec3> points_;
};

}  // namespace

void paintWireframes(const host::World& world, Scenery& scenery, const Canvas& canvas) {
    for (const PosedActor& body : scenery.bodies(canvas)) {
        Wireframe wireframe(scenery, canvas, body.pose);
        const auto paintEach = [&](std::string_view type, std::string_view list,
                                   void (Wireframe::*paint)(const host::Value&)) {
            const host::Result<host::Value> parts = world.get(body.actor, type, list);
            for (const host::Value& part : elementsOf(parts ? &*parts : nullptr)) {
                (wireframe.*paint)(part);
            }
        };
        paintEach("physics.Body", "colliders", &Wireframe::paintCollider);
        paintEach("physics.Shapes", "capsules", &Wireframe::paintCapsule);
        paintEach("physics.Shapes", "polygons", &Wireframe::paintPolygon);
        paintEach("physics.Joints", "hinges", &Wireframe::paintJoint);
        paintEach("physics.Joints", "distances", &Wireframe::paintJoint);
    }
}

}  // namespace graft::sandbox
