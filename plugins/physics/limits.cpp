#include "limits.hpp"

#include "common/checks.hpp"
#include "polygons.hpp"

#include <algorithm>

namespace graft::physics {
namespace {

using common::Check;

constexpr std::size_t mostColliders = 1024;
constexpr std::size_t mostJoints = 1024;

Check& checkPace(Check& check, const Body& body) {
    return check.between("velocity", body.velocity, -fastest, fastest)
        .between("spin", body.spin, -fastest, fastest)
        .between("gravityScale", body.gravityScale, -1000, 1000)
        .between("drag", body.drag, 0, fastest)
        .between("spinDrag", body.spinDrag, 0, fastest);
}

Check& checkPlace(Check& check, Vec3 position, float degrees) {
    return check.between("position.x", position.x, -farthest, farthest)
        .between("position.y", position.y, -farthest, farthest)
        .finite("rotation.z", degrees);
}

template <class Surface>
Check& checkSurface(Check& check, const Surface& surface) {
    return check.between("friction", surface.friction, 0, 100)
        .between("bounce", surface.bounce, 0, 1);
}

std::string problemOf(const Collider& collider) {
    Check check;
    if (collider.form == Form::circle) {
        check.between("radius", collider.radius, smallest, longest);
    } else {
        check.between("width", collider.width, smallest, longest)
            .between("height", collider.height, smallest, longest);
    }
    check.between("offset", collider.offset, -longest, longest).finite("angle", collider.angle);
    return checkSurface(check, collider).problem();
}

std::string problemOf(const Polygon& polygon, Vec3 scale) {
    Check check;
    const std::string problem = problemOfPoints(polygon.points, scale);
    return problem.empty() ? checkSurface(check, polygon).problem() : problem;
}

std::string problemOf(const Hinge& hinge) {
    return Check()
        .between("anchor", hinge.anchor, -farthestAnchor, farthestAnchor)
        .between("otherAnchor", hinge.otherAnchor.value_or(Vec3{}), -farthestAnchor, farthestAnchor)
        .between("minAngle", hinge.minAngle, -180, 180)
        .between("maxAngle", hinge.maxAngle, hinge.minAngle, 180)
        .finite("restAngle", hinge.restAngle.value_or(0))
        .between("motorSpeed", hinge.motorSpeed, -fastest, fastest)
        .between("maxMotorTorque", hinge.maxMotorTorque, 0, strongest)
        .problem();
}

std::string problemOf(const DistanceJoint& joint) {
    return Check()
        .between("anchor", joint.anchor, -farthestAnchor, farthestAnchor)
        .between("otherAnchor", joint.otherAnchor, -farthestAnchor, farthestAnchor)
        .between("length", joint.length.value_or(0), 0, farthestAnchor)
        .between("frequency", joint.frequency, 0, 1000)
        .between("damping", joint.damping, 0, 1000)
        .problem();
}

/// The first problem that `judge` finds with an element, under that element's name.
template <class Element, class Judge>
std::string problemInList(const char* name, const std::vector<Element>& list, Judge judge) {
    for (std::size_t i = 0; i < list.size(); ++i) {
        if (const std::string problem = judge(list[i]); !problem.empty()) {
            return name + ("[" + std::to_string(i) + "]." + problem);
        }
    }
    return {};
}

std::string problemOfColliders(const Body& body, Vec3 scale) {
    return problemInList("colliders", body.colliders,
                         [&](const Collider& each) { return problemOf(scaled(each, scale)); });
}

bool acceptUnless(const std::string& problem, Actor self) {
    return problem.empty() || self.refuse(problem);
}

}  // namespace

Collider scaled(Collider collider, Vec3 scale) {
    collider.width *= std::abs(scale.x);
    collider.height *= std::abs(scale.y);
    collider.radius *= std::max(std::abs(scale.x), std::abs(scale.y));
    collider.offset = {collider.offset.x * scale.x, collider.offset.y * scale.y, 0};
    collider.angle = scale.x * scale.y < 0 ? -collider.angle : collider.angle;
    return collider;
}

Collider boxAround(const Capsule& capsule) {
    return {.width = capsule.width,
            .height = capsule.height,
            .offset = capsule.offset,
            .angle = capsule.angle,
            .trigger = capsule.trigger,
            .friction = capsule.friction,
            .bounce = capsule.bounce,
            .groups = capsule.groups,
            .mask = capsule.mask};
}

std::string problemOf(const Body& body) {
    if (body.colliders.size() > mostColliders) {
        return "colliders has more than " + std::to_string(mostColliders) + " elements";
    }
    Check check;
    const std::string problem =
        checkPace(check, body).between("mass", body.mass, 0.001F, 1e6F).problem();
    return problem.empty() ? problemOfColliders(body, {1, 1, 1}) : problem;
}

std::string problemOf(const Settings& settings) {
    return Check().between("gravity", settings.gravity, -longest, longest).problem();
}

std::string problemOf(const Shapes& shapes, Vec3 scale) {
    if (shapes.capsules.size() + shapes.polygons.size() > mostColliders) {
        return "capsules and polygons have more than " + std::to_string(mostColliders) +
               " elements together";
    }
    const std::string problem = problemInList(
        "capsules", shapes.capsules,
        [&](const Capsule& each) { return problemOf(scaled(boxAround(each), scale)); });
    return problem.empty()
               ? problemInList("polygons", shapes.polygons,
                               [&](const Polygon& each) { return problemOf(each, scale); })
               : problem;
}

std::string problemOf(const OneWay& oneWay) {
    return Check().between("slope", oneWay.slope, 1, 89).problem();
}

std::string problemOf(const ConstantForce& constant) {
    return Check()
        .between("force", constant.force, -strongest, strongest)
        .between("torque", constant.torque, -strongest, strongest)
        .between("offset", constant.offset.value_or(Vec3{}), -longest, longest)
        .problem();
}

std::string problemOf(const Joints& joints, GraftActor self) {
    if (joints.hinges.size() + joints.distances.size() > mostJoints) {
        return "hinges and distances have more than " + std::to_string(mostJoints) +
               " elements together";
    }
    const auto judge = [&](const auto& joint) {
        return joint.other && joint.other.handle() == self
                   ? "other is the actor itself; name another, or none for the World"
                   : problemOf(joint);
    };
    const std::string problem = problemInList("hinges", joints.hinges, judge);
    return problem.empty() ? problemInList("distances", joints.distances, judge) : problem;
}

std::string problemOf(const Outline& outline) {
    return Check()
        .between("width", outline.width, smallest, longest)
        .between("height", outline.height, smallest, longest)
        .between("rounding", outline.rounding, 0, std::min(outline.width, outline.height) / 2)
        .finite("angle", outline.angle)
        .problem();
}

std::string problemOf(const Body& body, const Shapes& shapes, const core::Transform& pose) {
    Check check;
    std::string problem =
        checkPlace(check, pose.position, pose.rotation.z).finite("scale", pose.scale).problem();
    if (problem.empty() && (pose.scale.x != 1 || pose.scale.y != 1)) {
        problem = problemOfColliders(body, pose.scale);
        problem = problem.empty() ? problemOf(shapes, pose.scale) : problem;
        problem = problem.empty() ? problem : "with its scale, the body's " + problem;
    }
    return problem;
}

bool isInRange(const Body& body, Vec3 position, float degrees) {
    Check check;
    return checkPlace(checkPace(check, body), position, degrees).problem().empty();
}

bool Body::validate(Actor self) const {
    return acceptUnless(problemOf(*this), self);
}

bool Shapes::validate(Actor self) const {
    return acceptUnless(problemOf(*this, {1, 1, 1}), self);
}

bool OneWay::validate(Actor self) const {
    return acceptUnless(problemOf(*this), self);
}

bool ConstantForce::validate(Actor self) const {
    return acceptUnless(problemOf(*this), self);
}

bool Joints::validate(Actor self) const {
    return acceptUnless(problemOf(*this, self.handle()), self);
}

}  // namespace graft::physics
