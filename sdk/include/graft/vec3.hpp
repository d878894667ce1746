#pragma once
#include <graft/hide_macros.h>

#include <graft/detail/unfused.hpp>
#include <graft/type.hpp>

namespace graft {

/// A point or a direction. A field can hold it.
struct Vec3 {
    float x = 0;
    float y = 0;
    float z = 0;

    friend constexpr bool operator==(const Vec3&, const Vec3&) = default;
    friend constexpr Vec3 operator-(Vec3 v) { return {-v.x, -v.y, -v.z}; }
    friend constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    friend constexpr Vec3 operator*(Vec3 v, float s) { return {v.x * s, v.y * s, v.z * s}; }
    friend constexpr Vec3 operator/(Vec3 v, float s) { return {v.x / s, v.y / s, v.z / s}; }
    constexpr Vec3& operator+=(Vec3 other) { return *this = *this + other; }
    constexpr Vec3& operator-=(Vec3 other) { return *this = *this - other; }
};
GRAFT_TYPE(Vec3, "graft.Vec3");

/// The scalar product.
constexpr float dot(Vec3 a, Vec3 b) {
    return detail::product(a.x, b.x) + detail::product(a.y, b.y) + detail::product(a.z, b.z);
}

}  // namespace graft

#include <graft/restore_macros.h>
