#include "limits.hpp"

#include "common/checks.hpp"

#include <algorithm>

namespace graft::physics {
namespace {

using common::Check;

constexpr float smallest = 0.01F;
constexpr float longest = 1e4F;
constexpr std::size_t mostColliders = 1024;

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

std::string problemOf(const Collider& collider) {
    Check check;
    if (collider.form == Form::circle) {
        check.between("radius", collider.radius, smallest, longest);
    } else {
        check.between("width", collider.width, smallest, longest)
            .between("height", collider.height, smallest, longest);
    }
    return check.between("offset", collider.offset, -longest, longest)
        .finite("angle", collider.angle)
        .between("friction", collider.friction, 0, 100)
        .between("bounce", collider.bounce, 0, 1)
        .problem();
}

std::string problemOfColliders(const Body& body, Vec3 scale) {
    for (std::size_t i = 0; i < body.colliders.size(); ++i) {
        if (const std::string problem = problemOf(scaled(body.colliders[i], scale));
            !problem.empty()) {
            return "colliders[" + std::to_string(i) + "]." + problem;
        }
    }
    return {};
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

std::string problemOf(const Body& body, const core::Transform& pose) {
    Check check;
    std::string problem =
        checkPlace(check, pose.position, pose.rotation.z).finite("scale", pose.scale).problem();
    if (problem.empty() && (pose.scale.x != 1 || pose.scale.y != 1)) {
        problem = problemOfColliders(body, pose.scale);
        problem = problem.empty() ? problem : "with its scale, the body's " + problem;
    }
    return problem;
}

bool isInRange(const Body& body, Vec3 position, float degrees) {
    Check check;
    return checkPlace(checkPace(check, body), position, degrees).problem().empty();
}

bool Body::validate(Actor self) const {
    const std::string problem = problemOf(*this);
    return problem.empty() || self.refuse(problem);
}

}  // namespace graft::physics
