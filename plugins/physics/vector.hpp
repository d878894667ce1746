// Vectors on the plane: one of floats, and one of doubles for where floats are too coarse.
#pragma once

#include <graft/math.hpp>
#include <graft/plugins/core.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace graft::physics {

inline constexpr float largestFloat = std::numeric_limits<float>::max();

struct Vec2 {
    float x = 0;
    float y = 0;

    friend Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
    friend Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
    friend Vec2 operator-(Vec2 v) { return {-v.x, -v.y}; }
    friend Vec2 operator*(float s, Vec2 v) { return {s * v.x, s * v.y}; }
    friend bool operator==(Vec2 a, Vec2 b) { return a.x == b.x && a.y == b.y; }
    Vec2& operator+=(Vec2 other) { return *this = *this + other; }
    Vec2& operator-=(Vec2 other) { return *this = *this - other; }

    float dot(Vec2 other) const { return x * other.x + y * other.y; }
    float cross(Vec2 other) const { return x * other.y - y * other.x; }
    float squaredLength() const { return dot(*this); }
    float length() const { return std::sqrt(squaredLength()); }

    /// A quarter turn counter-clockwise.
    Vec2 left() const { return {-y, x}; }
};

/// Axis by axis.
inline Vec2 lower(Vec2 a, Vec2 b) {
    return {std::min(a.x, b.x), std::min(a.y, b.y)};
}

inline Vec2 higher(Vec2 a, Vec2 b) {
    return {std::max(a.x, b.x), std::max(a.y, b.y)};
}

struct Rotation {
    float sine = 0;
    float cosine = 1;

    template <class Real>
    static Rotation of(Real radians) {
        const math::SinCos<Real> both = math::sinCos(radians);
        return {static_cast<float>(both.sin), static_cast<float>(both.cos)};
    }

    /// A vector of the turned space as seen from outside, and the reverse.
    Vec2 outOf(Vec2 v) const { return {cosine * v.x - sine * v.y, sine * v.x + cosine * v.y}; }
    Vec2 into(Vec2 v) const { return {cosine * v.x + sine * v.y, cosine * v.y - sine * v.x}; }
};

/// Where a body is, and how it is turned.
struct Place {
    Vec2 position;
    Rotation turn;

    /// A point of the body as seen from outside.
    Vec2 outOf(Vec2 point) const { return turn.outOf(point) + position; }
};

struct Vector {
    double x = 0;
    double y = 0;

    static Vector of(Vec2 vector) { return {vector.x, vector.y}; }
    static Vector of(Vec3 vector) { return {vector.x, vector.y}; }

    friend Vector operator+(Vector a, Vector b) { return {a.x + b.x, a.y + b.y}; }
    friend Vector operator-(Vector a, Vector b) { return {a.x - b.x, a.y - b.y}; }
    friend Vector operator-(Vector v) { return {-v.x, -v.y}; }
    friend Vector operator*(double s, Vector v) { return {s * v.x, s * v.y}; }
    friend bool operator==(Vector a, Vector b) { return a.x == b.x && a.y == b.y; }

    double dot(Vector other) const { return x * other.x + y * other.y; }
    double cross(Vector other) const { return x * other.y - y * other.x; }
    double length() const { return std::sqrt(dot(*this)); }

    /// Of length 1, or `otherwise` if it is too short to have a direction.
    Vector direction(Vector otherwise) const {
        const double size = length();
        return size > 1e-9 ? Vector{x / size, y / size} : otherwise;
    }

    Vector direction() const { return direction({}); }

    /// A quarter turn counter-clockwise.
    Vector left() const { return {-y, x}; }
    Vector turned(double sine, double cosine) const {
        return {cosine * x - sine * y, sine * x + cosine * y};
    }
    Vector turned(double radians) const {
        const auto [sine, cosine] = math::sinCos(radians);
        return turned(sine, cosine);
    }
};

inline Vec2 toVec2(Vec3 vector) {
    return {vector.x, vector.y};
}

inline Vec2 toVec2(Vector vector) {
    return {static_cast<float>(vector.x), static_cast<float>(vector.y)};
}

inline Vec3 toVec3(Vec2 vector) {
    return {vector.x, vector.y, 0};
}

inline Vec3 toVec3(Vector vector) {
    return toVec3(toVec2(vector));
}

/// Within half a turn of zero.
inline float radiansOf(float degrees) {
    return (std::abs(degrees) <= 180 ? degrees : std::remainder(degrees, 360.0F)) *
           core::radiansPerDegree;
}

}  // namespace graft::physics
