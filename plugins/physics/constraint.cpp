#include "constraint.hpp"

#include <algorithm>

namespace graft::physics {

inline float Constraint::Both::along(Vec2 direction, const Row& row) const {
    return direction.dot(second.linear - first.linear) +
           (row.secondLever * second.angular - row.firstLever * first.angular);
}

inline float Constraint::couplingOf(const Row& one, const Row& other) const {
    return first_->inverseMass + second_->inverseMass +
           first_->inverseInertia * one.firstLever * other.firstLever +
           second_->inverseInertia * one.secondLever * other.secondLever;
}

inline Constraint::Row Constraint::rowOf(const Manifold::Point& point, Vec2 direction) const {
    Row row{point.firstArm.cross(direction), point.secondArm.cross(direction)};
    row.mass = 1 / couplingOf(row, row);
    return row;
}

inline void Constraint::apply(Both& both, Vec2 direction, const Row& row, float impulse) const {
    both.first.linear -= impulse * (first_->inverseMass * direction);
    both.first.angular -= impulse * (first_->inverseInertia * row.firstLever);
    both.second.linear += impulse * (second_->inverseMass * direction);
    both.second.angular += impulse * (second_->inverseInertia * row.secondLever);
}

inline void Constraint::setImpulse(Both& speeds, Vec2 direction, Row& row, float impulse) const {
    apply(speeds, direction, row, impulse - row.impulse);
    row.impulse = impulse;
}

inline void Constraint::store(Twist Mover::*member, const Both& both) const {
    if (first_->inverseMass > 0) {
        first_->*member = both.first;
    }
    if (second_->inverseMass > 0) {
        second_->*member = both.second;
    }
}

Constraint::Constraint(const Pair& pair, const Manifold& manifold, Mover& first, Mover& second)
    : first_(&first),
      second_(&second),
      normal_(manifold.spot.normal),
      count_(static_cast<std::uint8_t>(manifold.count)) {
    const Part& one = pair.firstPart();
    const Part& other = pair.secondPart();
    friction_ = std::sqrt(one.friction * other.friction);
    bounce_ = std::max(one.bounce, other.bounce);
    for (std::size_t i = 0; i < count_; ++i) {
        const Manifold::Point& point = manifold.points[i];
        points_[i] = {rowOf(point, normal_), rowOf(point, tangent()), 0, point.depth};
        features_[i] = point.feature;
    }
    if (count_ == 2) {
        constexpr float leastIndependence = 1e-3F;
        const float coupling = couplingOf(points_[0].normal, points_[1].normal);
        influence_ = {coupling * points_[0].normal.mass, coupling * points_[1].normal.mass};
        const float independence = 1 - influence_[0] * influence_[1];
        jointGain_ = independence > leastIndependence ? 1 / independence : 0;
    }
}

// A bounce that gravity would end within a few steps is left out, or a ball would never rest. Two
// bodies that both fall freely are not pressed together by gravity.
float Constraint::slowestBounce() const {
    const float first = normal_.dot(first_->fall);
    const float second = normal_.dot(second_->fall);
    const bool isFree = !first_->wasSupported && !second_->wasSupported;
    return 1.5F * (isFree ? std::abs(first - second) : std::max(std::abs(first), std::abs(second)));
}

// It goes by the speeds before this step's gravity, which are zero for a body at rest.
void Constraint::aimAtStart(bool wasPressed) {
    if (bounce_ == 0) {
        return;
    }
    // Between bodies that lean on each other, a slow approach is only the solver's error.
    const float slowest = std::max(slowestBounce(), wasPressed ? 1.0F : 0.0F);
    for (std::size_t i = 0; i < count_; ++i) {
        const float approach = -load(&Mover::formerSpeed).along(normal_, points_[i].normal);
        points_[i].rebound = approach > slowest ? bounce_ * approach : 0;
    }
}

// A falling body really has its speed in the middle of the step. Without the difference, each
// bounce would gain or lose height by where in the step it happens.
void Constraint::aimAt(double time) {
    const bool isFree = !first_->isSupported && !second_->isSupported;
    const float lag =
        isFree ? normal_.dot(first_->fall - second_->fall) * static_cast<float>(time - 0.5) : 0;
    for (std::size_t i = 0; bounce_ > 0 && i < count_; ++i) {
        const float approach = lag - load(&Mover::speed).along(normal_, points_[i].normal);
        points_[i].rebound =
            approach > slowestBounce() ? std::max(0.0F, bounce_ * approach + lag) : 0;
    }
}

void Constraint::recall(const Touch& touch, float dt) {
    Both speeds = load(&Mover::speed);
    for (std::size_t i = 0; i < count_; ++i) {
        const std::size_t known = touch.features[0] == features_[i] ? 0 : 1;
        const float push = touch.pressure[known] * dt;
        const float drag = touch.friction[known] * dt;
        if (known < touch.points && touch.features[known] == features_[i] && push > 0 &&
            std::isfinite(push + drag)) {
            setImpulse(speeds, normal_, points_[i].normal, push);
            setImpulse(speeds, tangent(), points_[i].tangent, drag);
        }
    }
    store(&Mover::speed, speeds);
}

void Constraint::remember(Touch& touch, float dt) const {
    // A bounce does not come again in the next step.
    touch.points = bounces() ? 0 : count_;
    touch.features = features_;
    for (std::size_t i = 0; i < 2; ++i) {
        touch.pressure[i] = points_[i].normal.impulse / dt;
        touch.friction[i] = points_[i].tangent.impulse / dt;
    }
}

// Solving one point after the other would rock a box, and topple a tall stack.
inline std::array<float, 2> Constraint::solveTogether(std::array<float, 2> held,
                                                      std::array<float, 2> lacks) const {
    // What each point would add if it were alone.
    const float first = points_[0].normal.mass * lacks[0];
    const float second = points_[1].normal.mass * lacks[1];
    const float onFirst = held[0] + jointGain_ * (first - influence_[0] * second);
    const float onSecond = held[1] + jointGain_ * (second - influence_[1] * first);
    if (onFirst >= 0 && onSecond >= 0) {
        return {onFirst, onSecond};
    }
    // What each point needs if the other lets go.
    const float firstAlone = std::max(held[0] + first + influence_[0] * held[1], 0.0F);
    const float secondAlone = held[1] + second + influence_[1] * held[0];
    return secondAlone <= influence_[1] * firstAlone
               ? std::array{firstAlone, 0.0F}
               : std::array{0.0F, std::max(secondAlone, 0.0F)};
}

void Constraint::solveSpeeds() {
    Both speeds = load(&Mover::speed);
    for (std::size_t i = 0; i < count_; ++i) {
        Row& row = points_[i].tangent;
        const float most = friction_ * points_[i].normal.impulse;
        const float wanted = row.impulse - row.mass * speeds.along(tangent(), row);
        setImpulse(speeds, tangent(), row, std::min(std::max(wanted, -most), most));
    }
    const auto lackAt = [&](const Point& point) {
        return point.rebound - speeds.along(normal_, point.normal);
    };
    if (jointGain_ > 0) {
        const auto [first, second] =
            solveTogether({points_[0].normal.impulse, points_[1].normal.impulse},
                          {lackAt(points_[0]), lackAt(points_[1])});
        setImpulse(speeds, normal_, points_[0].normal, first);
        setImpulse(speeds, normal_, points_[1].normal, second);
    } else {
        for (std::size_t i = 0; i < count_; ++i) {
            Row& row = points_[i].normal;
            setImpulse(speeds, normal_, row,
                       std::max(row.impulse + row.mass * lackAt(points_[i]), 0.0F));
        }
    }
    store(&Mover::speed, speeds);
}

void Constraint::solveDepth(float dt) {
    constexpr float share = 0.2F;
    constexpr float farthestPush = 0.2F;
    const Both speeds = load(&Mover::speed);
    Both corrections = load(&Mover::correction);
    const auto lackAt = [&](const Point& point) {
        const float excess = point.depth - restingDepth - dt * speeds.along(normal_, point.normal) -
                             corrections.along(normal_, point.normal);
        return std::min(share * excess, farthestPush);
    };
    if (jointGain_ > 0) {
        const auto [first, second] = solveTogether({}, {lackAt(points_[0]), lackAt(points_[1])});
        apply(corrections, normal_, points_[0].normal, first);
        apply(corrections, normal_, points_[1].normal, second);
    } else {
        for (std::size_t i = 0; i < count_; ++i) {
            const Row& row = points_[i].normal;
            apply(corrections, normal_, row, row.mass * std::max(lackAt(points_[i]), 0.0F));
        }
    }
    store(&Mover::correction, corrections);
}

}  // namespace graft::physics
