#pragma once

#include "movers.hpp"
#include "pair.hpp"

namespace graft::physics {

/// Keeps two bodies that touch from moving into each other, by impulses at up to two points.
/// Repeating `solveSpeeds` over all constraints brings them toward a common solution.
class Constraint {
public:
    Constraint(const Pair& pair, const Manifold& manifold, Mover& first, Mover& second);

    /// Makes the bodies bounce if they come at each other, as the step begins or at a `time` in it.
    void aimAtStart(bool wasPressed);
    void aimAt(double time);

    /// Applies the forces of the last step, and stores those of this one.
    void recall(const Touch& touch, float dt);
    void remember(Touch& touch, float dt) const;

    void solveSpeeds();
    /// Pushes the bodies some of the way out of each other, by their `correction`.
    void solveDepth(float dt);

    bool bounces() const { return points_[0].rebound > 0 || points_[1].rebound > 0; }
    bool pushes() const { return points_[0].normal.impulse > 0 || points_[1].normal.impulse > 0; }

private:
    /// One direction at one point.
    struct Row {
        /// The torque of a unit impulse on each body.
        float firstLever = 0;
        float secondLever = 0;
        /// The impulse that changes the speed along it by one.
        float mass = 0;
        float impulse = 0;
    };

    struct Point {
        Row normal;
        Row tangent;
        /// The least speed at which the bodies are to part.
        float rebound = 0;
        float depth = 0;
    };

    /// A Twist of each body, held by value while it is worked on.
    struct Both {
        Twist first;
        Twist second;

        float along(Vec2 direction, const Row& row) const;
    };

    Row rowOf(const Manifold::Point& point, Vec2 direction) const;
    float couplingOf(const Row& one, const Row& other) const;
    void apply(Both& both, Vec2 direction, const Row& row, float impulse) const;
    void setImpulse(Both& speeds, Vec2 direction, Row& row, float impulse) const;
    /// The total impulses, none of which pulls, that make up what each point lacks.
    std::array<float, 2> solveTogether(std::array<float, 2> held, std::array<float, 2> lacks) const;
    Both load(Twist Mover::*member) const { return {first_->*member, second_->*member}; }
    void store(Twist Mover::*member, const Both& both) const;
    Vec2 tangent() const { return {normal_.y, -normal_.x}; }
    float slowestBounce() const;

    Mover* first_;
    Mover* second_;
    Vec2 normal_;
    float friction_ = 0;
    float bounce_ = 0;
    std::uint8_t count_;
    std::array<std::uint8_t, 2> features_{};
    std::array<Point, 2> points_{};
    /// What an impulse at one point does to the speed at the other, times that point's mass.
    std::array<float, 2> influence_{};
    /// Zero unless the two points are far enough apart to be solved as one system.
    float jointGain_ = 0;
};

}  // namespace graft::physics
