#include "polygons.hpp"

#include "common/checks.hpp"
#include "limits.hpp"

#include <algorithm>

namespace graft::physics {
namespace {

/// A point this near to the line between its neighbours is no corner, on whichever side it lies.
constexpr double straightness = 1e-4;

/// So that a length of 0.01 passes although its ends are rounded.
constexpr double shortestSide = 0.999 * smallest;

/// Points in a closed line, in which the index after the last is the first again.
class Ring {
public:
    Ring(const std::vector<Point>& points, Vec3 scale) : size_(points.size()) {
        for (std::size_t i = 0; i < size_; ++i) {
            points_[i] = {points[i][0] * scale.x, points[i][1] * scale.y};
        }
    }

    std::size_t size() const { return size_; }
    Vector operator[](std::size_t index) const { return points_[index % size_]; }
    Vector side(std::size_t index) const { return (*this)[index + 1] - (*this)[index]; }

    /// How far a point is to the left of a side.
    double leftOf(std::size_t index, Vector point) const {
        return side(index).direction().cross(point - (*this)[index]);
    }

    /// How far a point stands out from the line between its neighbours. It is above zero where the
    /// ring turns left.
    double bulge(std::size_t index) const {
        const Vector before = (*this)[index + size_ - 1];
        return ((*this)[index] - before).cross(((*this)[index + 1] - before).direction());
    }

    bool isClockwise() const {
        double area = 0;
        for (std::size_t i = 1; i + 1 < size_; ++i) {
            area += (points_[i] - points_[0]).cross(side(i));
        }
        return area < 0;
    }

    /// Makes it go counter-clockwise, and leaves only its corners.
    void tidy() {
        if (isClockwise()) {
            std::reverse(points_.data(), points_.data() + size_);
        }
        for (std::size_t i = size_; i-- > 0 && size_ > 3;) {
            if (bulge(i) <= straightness) {
                std::copy(points_.data() + i + 1, points_.data() + size_, points_.data() + i);
                --size_;
            }
        }
    }

    /// The least, over all sides, of how far the farthest point is from that side.
    double thickness() const {
        double least = common::largest;
        for (std::size_t i = 0; i < size_; ++i) {
            double most = 0;
            for (std::size_t k = 0; k < size_; ++k) {
                most = std::max(most, std::abs(leftOf(i, points_[k])));
            }
            least = std::min(least, most);
        }
        return least;
    }

private:
    std::array<Vector, mostCorners> points_{};
    std::size_t size_;
};

std::string nameOfPoint(std::size_t index) {
    return "points[" + std::to_string(index) + "]";
}

std::string problemOfSides(const Ring& ring) {
    for (std::size_t i = 0; i < ring.size(); ++i) {
        for (std::size_t k = 0; k < i; ++k) {
            if ((ring[i] - ring[k]).length() < shortestSide) {
                return nameOfPoint(i) + " is within 0.01 of " + nameOfPoint(k) +
                       "; give each corner once";
            }
        }
    }
    const auto parts = [&](std::size_t side, std::size_t other) {
        const double one = ring.leftOf(side, ring[other]);
        const double next = ring.leftOf(side, ring[other + 1]);
        return std::min(one, next) < -straightness && std::max(one, next) > straightness;
    };
    for (std::size_t i = 0; i < ring.size(); ++i) {
        for (std::size_t k = 0; k < i; ++k) {
            if (parts(i, k) && parts(k, i)) {
                return "points is an outline that crosses itself after " + nameOfPoint(k) +
                       "; give the points in their order around it";
            }
        }
    }
    return {};
}

std::string problemOfCorners(Ring ring) {
    constexpr const char* flat = "points is an outline thinner than 0.01; move a point outward";
    if (ring.thickness() < shortestSide) {
        return flat;
    }
    const double outward = ring.isClockwise() ? -1 : 1;
    for (std::size_t i = 0; i < ring.size(); ++i) {
        const double bulge = outward * ring.bulge(i);
        const bool turnsBack = ring.side(i + ring.size() - 1).dot(ring.side(i)) < 0;
        if (bulge < (turnsBack ? straightness : -straightness)) {
            return nameOfPoint(i) + " is a concave corner; split the polygon into convex ones";
        }
    }
    ring.tidy();
    return ring.thickness() < shortestSide ? flat : "";
}

}  // namespace

std::string problemOfPoints(const std::vector<Point>& points, Vec3 scale) {
    if (points.size() < 3 || points.size() > mostCorners) {
        return "points is a list of " + std::to_string(points.size()) + ", but must have 3 to 8" +
               (points.size() < 3 ? "" : "; split the polygon");
    }
    for (std::size_t i = 0; i < points.size(); ++i) {
        common::Check check;
        check.between("[0]", points[i][0] * scale.x, -longest, longest)
            .between("[1]", points[i][1] * scale.y, -longest, longest);
        if (!check.problem().empty()) {
            return nameOfPoint(i) + check.problem();
        }
    }
    const Ring ring(points, scale);
    const std::string problem = problemOfSides(ring);
    return problem.empty() ? problemOfCorners(ring) : problem;
}

Hull polygonOf(const std::vector<Point>& points, Vec3 scale) {
    Ring ring(points, scale);
    ring.tidy();
    Hull polygon{.count = static_cast<std::uint32_t>(ring.size()), .radius = skin};
    for (std::size_t i = 0; i < ring.size(); ++i) {
        polygon.corners[i] = toVec2(ring[i]);
        polygon.normals[i] = toVec2(-ring.side(i).direction().left());
    }
    return polygon;
}

// It adds up the triangles from the first corner to each side.
Spread spreadOf(const Hull& polygon) {
    const Vector first = Vector::of(polygon.corners[0]);
    Spread sum;
    for (std::size_t i = 1; i + 1 < polygon.count; ++i) {
        const Vector one = Vector::of(polygon.corners[i]) - first;
        const Vector next = Vector::of(polygon.corners[i + 1]) - first;
        const double area = one.cross(next) / 2;
        sum.area += area;
        sum.centre = sum.centre + area / 3 * (one + next);
        sum.moment += area / 6 * (one.dot(one) + one.dot(next) + next.dot(next));
    }
    const Vector centre = 1 / sum.area * sum.centre;
    return {sum.area, first + centre, sum.moment - sum.area * centre.dot(centre)};
}

}  // namespace graft::physics
