// It advances by steps in which the hulls cannot meet. The shortest way between them gives an axis
// along which they are apart, and a step lasts while they surely stay so.
#include "approach.hpp"

#include "rounded.hpp"

namespace graft::physics {
namespace {

/// Any time that is after the end.
constexpr double never = 2;

/// How long it takes to use up `room`, at a speed that grows by no more than `acceleration`.
double timeToClose(double room, double speed, double acceleration = 0) {
    if (room <= 0) {
        return 0;
    }
    if (speed + acceleration / 2 < room) {
        return never;
    }
    if (acceleration == 0) {
        return room / speed;
    }
    const double root = std::sqrt(speed * speed + 2 * acceleration * room);
    return speed > 0 ? 2 * room / (root + speed) : (root - speed) / acceleration;
}

/// A hull at one time of its passage.
class Traveller {
public:
    explicit Traveller(const Passage& passage) : passage_(&passage) {
        const Hull& hull = *passage.hull;
        for (std::size_t i = 0; passage.turn != 0 && i < hull.count; ++i) {
            const Vector arm = Vector::of(hull.corners[i]) - Vector::of(passage.pivot);
            arm_ = std::max(arm_, arm.dot(arm));
        }
        arm_ = std::sqrt(arm_);
        place(passage.start, passage.rotation);
    }

    void goTo(double time) {
        place(passage_->start + time * passage_->shift,
              turns() ? Rotation::of(passage_->angle + time * passage_->turn) : passage_->rotation);
    }

    const Rounded& shape() const { return shape_; }
    Vector shift() const { return passage_->shift; }
    bool turns() const { return arm_ > 0; }
    /// The most that turning adds to the speed of a corner.
    double swing() const { return std::abs(passage_->turn) * arm_; }

    /// How much farther than now it can reach along an axis by turning.
    double slackAlong(Vector axis) const {
        return turns() ? arm_ - axis.dot(shape_.farthest(axis) - pivot_) : 0;
    }

    /// How long the other's corners stay beyond a line that moves and turns with this hull. The
    /// line crosses `axis` at `edge`.
    double timeClearOf(const Traveller& other, Vector axis, double edge) const {
        const double turn = passage_->turn;
        const double otherTurn = other.passage_->turn - turn;
        const Vector apart = other.pivot_ - pivot_;
        const Vector drift = other.shift() - shift();
        const double pivotSpeed = -axis.dot(drift) - turn * axis.cross(apart);
        const double pivotAcceleration =
            std::abs(turn) *
            (2 * drift.length() + std::abs(turn) * (apart.length() + drift.length()));
        double least = never;
        for (std::size_t i = 0; i < other.shape_.count; ++i) {
            const Vector corner = other.shape_.corners[i];
            const Vector arm = corner - other.pivot_;
            least = std::min(
                least,
                timeToClose(axis.dot(corner) - edge, pivotSpeed + otherTurn * axis.cross(arm),
                            pivotAcceleration + otherTurn * otherTurn * arm.length()));
        }
        return least;
    }

private:
    void place(Vector pivot, Rotation rotation) {
        pivot_ = pivot;
        shape_ =
            Rounded::of(*passage_->hull, rotation,
                        pivot - Vector::of(passage_->pivot).turned(rotation.sine, rotation.cosine));
    }

    const Passage* passage_;
    /// From the pivot to the farthest corner, or zero if it does not turn.
    double arm_ = 0;
    Vector pivot_;
    Rounded shape_;
};

/// Each of its four estimates is safe, and it stops at the first that is `enough`.
double safeStep(const Traveller& first, const Traveller& second, const Gap& gap, double distance,
                double enough) {
    const double length = gap.way.length();
    const Vector axis = 1 / length * gap.way;
    const double room = length - distance;
    const double closing = axis.dot(first.shift() - second.shift());
    double step = timeToClose(room, closing + first.swing() + second.swing());
    if (step >= enough || (!first.turns() && !second.turns())) {
        return step;
    }
    // However fast a hull spins, it stays within a circle.
    step = std::max(step,
                    timeToClose(room - first.slackAlong(axis) - second.slackAlong(-axis), closing));
    // An axis that turns with a hull stays the normal of that hull's face.
    const double front = axis.dot(gap.from);
    if (step < enough) {
        step = std::max(step, first.timeClearOf(second, axis, front + distance));
    }
    if (step < enough) {
        step = std::max(step, second.timeClearOf(first, -axis, distance - front - length));
    }
    return step;
}

}  // namespace

std::optional<double> timeOfApproach(const Passage& first, const Passage& second, double distance) {
    constexpr int mostSteps = 64;
    const double nearEnough = distance + restingDepth / 4;
    Traveller one(first);
    Traveller other(second);
    double time = 0;
    for (int step = 0; step < mostSteps; ++step) {
        const Gap gap = gapBetween(one.shape(), other.shape());
        if (gap.way.dot(gap.way) < nearEnough * nearEnough) {
            break;
        }
        time += safeStep(one, other, gap, distance, 1 - time);
        if (time > 1) {
            return std::nullopt;
        }
        one.goTo(time);
        other.goTo(time);
    }
    return time;
}

}  // namespace graft::physics
