// An actor's Body in the form that a step and a ray work on.
#pragma once

#include "extras.hpp"
#include "part.hpp"

#include <graft/plugins/core.hpp>
#include <graft/plugins/physics.hpp>

#include <memory>
#include <vector>

namespace graft::physics {

/// The bits of BoundsTree::Kinds.
namespace kinds {
inline constexpr BoundsTree::Kinds fixed = 1;
inline constexpr BoundsTree::Kinds kinematic = 2;
inline constexpr BoundsTree::Kinds dynamic = 4;
inline constexpr BoundsTree::Kinds solid = fixed | kinematic | dynamic;
/// Solid, dynamic and `fast`.
inline constexpr BoundsTree::Kinds fast = 8;
inline constexpr BoundsTree::Kinds trigger = 16;
/// Any collider that a trigger can meet.
inline constexpr BoundsTree::Kinds sensed = 32;
}  // namespace kinds

/// What the limit on piles leaves a body.
enum class Admission : std::uint8_t { whole, withoutTriggers, leftOut };

/// Whether a body is to fall through one-way platforms, and whether one would still hold it.
enum class Drop : std::uint8_t { none, asked, sinking };

/// Where a body's centre of mass is at a time of the step, which lasts from 0 to 1.
struct Waypoint {
    double time = 0;
    double x = 0;
    double y = 0;
    double angle = 0;
};

struct Proxy {
    static constexpr std::uint32_t noMover = ~std::uint32_t{0};

    // The components as they were last read. They come first, since every scan compares them.
    GraftActor actor = 0;
    GraftActor parent = 0;
    core::Transform local;
    /// The number of the latest scan that found it running.
    std::uint32_t scan = 0;
    Body body;
    /// Null unless one of those components runs.
    std::unique_ptr<Extras> extras;

    // What follows from the components.
    /// False if a value is out of range. It then has no parts.
    bool isValid = false;
    core::Transform pose;
    Place place;
    float angle = 0;
    /// The moving body that it is a part of, or else its own actor.
    GraftActor owner = 0;
    std::vector<Part> parts;
    /// Relative to the body. Zero unless it is dynamic, like the two inverses.
    Vec2 localCentre;
    float inverseMass = 0;
    float inverseInertia = 0;
    /// The least `inner`, and the greatest `outer` and `reach` of its parts.
    float inner = 0;
    float outer = 0;
    float reach = 0;
    std::uint64_t collidersHash = 0;

    // The Mirror's notes.
    bool isListedAsChanged = false;
    /// Whether it may overlap a collider that the last search has not seen there.
    bool needsSearch = false;

    // The notes of Overlaps.
    Admission admission = Admission::whole;
    /// Whether its leaves are of no kind, until its admission is known.
    bool isHidden = true;
    bool isQueued = false;
    /// No less than what counts toward the limit on piles, for solid pairs and for the others.
    std::array<std::size_t, 2> load{};

    // These last for one step.
    bool isAwake = false;
    Drop drop = Drop::none;
    std::uint32_t mover = noMover;
    /// Empty if it stays where it is.
    std::vector<Waypoint> track;

    bool isDynamic() const { return body.motion == Motion::dynamic; }
    bool isKinematic() const { return body.motion == Motion::kinematic; }
    bool isFixed() const { return !isDynamic() && !isKinematic(); }
    /// Whether a step moves it, unless it sleeps.
    bool canMove() const;

    bool isMirrored() const { return (pose.scale.x < 0) != (pose.scale.y < 0); }
    bool hasJoints() const {
        return extras && (!extras->joints().hinges.empty() || !extras->joints().distances.empty());
    }
    /// Empty ones if it has none.
    const Shapes& shapes() const;

    /// In the World, from its centre of mass to a point of the actor.
    Vector armTo(Vec3 point) const;
    /// Where it is now, with a time of zero.
    Waypoint here() const;
    Rotation turnAt(const Waypoint& at) const {
        return at.angle == angle ? place.turn : Rotation::of(at.angle);
    }
    BoundsTree::Kinds kindsOf(const Part& part) const;

    /// Changes with any value that a step reads of it.
    std::uint64_t fingerprint() const;

    /// Works out the parts and the mass from the components. The parts have no bounds yet.
    void build();
    /// Works out the place and the parts' bounds from `pose`.
    void locate();
};

/// Of two bodies, in this order. It is never zero.
std::uint64_t fingerprintOf(const Proxy& first, const Proxy& second);

}  // namespace graft::physics
