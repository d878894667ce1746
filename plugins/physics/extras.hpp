#pragma once

#include <graft/plugins/physics.hpp>

#include <optional>
#include <string>
#include <vector>

namespace graft::physics {

/// Calls `visit(const auto& joint)` for each hinge and each distance joint.
template <class Visitor>
void forEachJoint(const Joints& joints, Visitor visit) {
    for (const Hinge& hinge : joints.hinges) {
        visit(hinge);
    }
    for (const DistanceJoint& distance : joints.distances) {
        visit(distance);
    }
}

/// A copy of the components that add to a Body. Most bodies have none, and no Extras.
class Extras {
public:
    /// Each is null if the actor lacks it.
    struct Source {
        const Shapes* shapes = nullptr;
        const OneWay* oneWay = nullptr;
        const ConstantForce* force = nullptr;
        const Joints* joints = nullptr;

        static Source of(Actor actor);
        /// Without those that are switched off.
        Source enabledOn(Actor actor) const;
        bool isEmpty() const {
            return shapes == nullptr && oneWay == nullptr && force == nullptr && joints == nullptr;
        }
    };

    /// Each gives whether that changes anything. What the joints did in the last step is no change.
    bool takeColliders(const Source& source);
    bool takeForce(const ConstantForce* force);
    bool takeJoints(const Joints* joints);

    const Shapes& shapes() const { return shapes_; }
    const std::optional<OneWay>& oneWay() const { return oneWay_; }
    const std::optional<ConstantForce>& force() const { return force_; }
    const Joints& joints() const { return joints_; }

    /// Whether a joint keeps the solid colliders of that actor from meeting this body's.
    bool spares(GraftActor other) const;

    /// Changes with any value that a step reads, but for what the joints did.
    std::uint64_t fingerprint() const;

    /// Names the component and the field that is out of range, or is empty.
    std::string problem(GraftActor self) const;

private:
    Shapes shapes_;
    std::optional<OneWay> oneWay_;
    std::optional<ConstantForce> force_;
    Joints joints_;
    /// Sorted.
    std::vector<GraftActor> spared_;
    /// Each is zero for what is absent or empty.
    std::uint64_t shapesHash_ = 0;
    std::uint64_t oneWayHash_ = 0;
    std::uint64_t forceHash_ = 0;
    std::uint64_t jointsHash_ = 0;
};

}  // namespace graft::physics
