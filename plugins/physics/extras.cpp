#include "extras.hpp"

#include "hash.hpp"
#include "limits.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <tuple>
#include <utility>

namespace graft::physics {
namespace {

/// Padding may differ too, which only costs a needless look.
template <class Item>
bool haveSameItems(const std::vector<Item>& one, const std::vector<Item>& other) {
    return one.size() == other.size() &&
           (one.empty() || std::memcmp(static_cast<const void*>(one.data()), other.data(),
                                       one.size() * sizeof(Item)) == 0);
}

bool haveSameShapes(const Shapes& one, const Shapes& other) {
    const auto surfaceOf = [](const Polygon& each) {
        return std::tuple(each.trigger, std::bit_cast<std::uint32_t>(each.friction),
                          std::bit_cast<std::uint32_t>(each.bounce), each.groups, each.mask);
    };
    return haveSameItems(one.capsules, other.capsules) &&
           std::ranges::equal(
               one.polygons, other.polygons, [&](const Polygon& a, const Polygon& b) {
                   return haveSameItems(a.points, b.points) && surfaceOf(a) == surfaceOf(b);
               });
}

std::uint64_t hashOf(const Shapes& shapes) {
    Hash hash;
    for (const Capsule& each : shapes.capsules) {
        hash.add(each.width, each.height, each.offset, each.angle, each.trigger, each.friction,
                 each.bounce, each.groups, each.mask);
    }
    for (const Polygon& each : shapes.polygons) {
        hash.add(each.points.size(), each.trigger, each.friction, each.bounce, each.groups,
                 each.mask);
        for (const Point& point : each.points) {
            hash.add(point[0], point[1]);
        }
    }
    return shapes.capsules.empty() && shapes.polygons.empty() ? 0 : hash.value();
}

std::uint64_t hashOf(const Joints& joints) {
    Hash hash;
    for (const Hinge& each : joints.hinges) {
        hash.add(each.other.handle(), each.anchor, each.otherAnchor, each.minAngle, each.maxAngle,
                 each.restAngle, each.motorSpeed, each.maxMotorTorque, each.collides);
    }
    for (const DistanceJoint& each : joints.distances) {
        hash.add(each.other.handle(), each.anchor, each.otherAnchor, each.length, each.rope,
                 each.frequency, each.damping, each.collides);
    }
    return joints.hinges.empty() && joints.distances.empty() ? 0 : hash.value();
}

template <class Component>
const Component* ifEnabled(Actor actor, const Component* component) {
    return component != nullptr && actor.enabled<Component>() ? component : nullptr;
}

template <class Component>
std::optional<Component> copyOf(const Component* component) {
    return component != nullptr ? std::optional(*component) : std::nullopt;
}

bool replaces(std::uint64_t& known, std::uint64_t hash) {
    return std::exchange(known, hash) != hash;
}

}  // namespace

Extras::Source Extras::Source::of(Actor actor) {
    return {actor.get<const Shapes>(), actor.get<const OneWay>(), actor.get<const ConstantForce>(),
            actor.get<const Joints>()};
}

Extras::Source Extras::Source::enabledOn(Actor actor) const {
    return {ifEnabled(actor, shapes), ifEnabled(actor, oneWay), ifEnabled(actor, force),
            ifEnabled(actor, joints)};
}

bool Extras::takeColliders(const Source& source) {
    oneWay_ = copyOf(source.oneWay);
    const bool hasOtherSides =
        replaces(oneWayHash_, oneWay_ ? Hash().add(oneWay_->groups, oneWay_->slope).value() : 0);
    const Shapes none;
    const Shapes& shapes = source.shapes != nullptr ? *source.shapes : none;
    if (haveSameShapes(shapes, shapes_)) {
        return hasOtherSides;
    }
    shapes_ = shapes;
    return replaces(shapesHash_, hashOf(shapes_)) || hasOtherSides;
}

bool Extras::takeForce(const ConstantForce* force) {
    force_ = copyOf(force);
    return replaces(
        forceHash_,
        force_ ? Hash().add(force_->force, force_->torque, force_->local, force_->offset).value()
               : 0);
}

bool Extras::takeJoints(const Joints* joints) {
    if (joints != nullptr) {
        joints_ = *joints;
    } else {
        joints_ = {};
    }
    if (!replaces(jointsHash_, hashOf(joints_))) {
        return false;
    }
    spared_.clear();
    forEachJoint(joints_, [&](const auto& joint) {
        if (!joint.collides) {
            spared_.push_back(joint.other.handle());
        }
    });
    std::ranges::sort(spared_);
    return true;
}

bool Extras::spares(GraftActor other) const {
    return std::ranges::binary_search(spared_, other);
}

std::uint64_t Extras::fingerprint() const {
    return Hash().add(shapesHash_, oneWayHash_, forceHash_, jointsHash_).value();
}

std::string Extras::problem(GraftActor self) const {
    const std::array<std::pair<const char*, std::string>, 4> problems{
        {{"physics.Shapes: ", problemOf(shapes_, {1, 1, 1})},
         {"physics.OneWay: ", oneWay_ ? problemOf(*oneWay_) : ""},
         {"physics.ConstantForce: ", force_ ? problemOf(*force_) : ""},
         {"physics.Joints: ", problemOf(joints_, self)}}};
    for (const auto& [component, text] : problems) {
        if (!text.empty()) {
            return component + text;
        }
    }
    return {};
}

}  // namespace graft::physics
