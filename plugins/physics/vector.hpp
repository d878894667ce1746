// Vectors on the plane: the SDK's, Box2D's, and one of doubles for where floats are too coarse.
#pragma once

#include <graft/plugins/core.hpp>

#include <box2d/b2_math.h>

#include <cmath>

namespace graft::physics {

struct Vector {
    double x = 0;
    double y = 0;

    static Vector of(b2Vec2 vector) { return {vector.x, vector.y}; }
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
    Vector turned(double radians) const { return turned(std::sin(radians), std::cos(radians)); }
};

inline b2Vec2 toBox2d(Vec3 vector) {
    return {vector.x, vector.y};
}

inline b2Vec2 toBox2d(Vector vector) {
    return {static_cast<float>(vector.x), static_cast<float>(vector.y)};
}

inline Vec3 fromBox2d(b2Vec2 vector) {
    return {vector.x, vector.y, 0};
}

inline Vec3 toVec3(Vector vector) {
    return fromBox2d(toBox2d(vector));
}

/// Within half a turn of zero.
inline float radiansOf(float degrees) {
    return (std::abs(degrees) <= 180 ? degrees : std::remainder(degrees, 360.0F)) *
           core::radiansPerDegree;
}

}  // namespace graft::physics
