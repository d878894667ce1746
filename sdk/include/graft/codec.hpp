#pragma once
#include <graft/hide_macros.h>

namespace graft {

/// Makes a field of a type that GRAFT_TYPE cannot list: a library's, or one with private members.
/// The host keeps, shows and migrates what `encode` gives, which may be any kind of field.
///
///     template <>
///     struct graft::Codec<glm::vec3> {
///         static std::array<float, 3> encode(const glm::vec3& v) { return {v.x, v.y, v.z}; }
///         static glm::vec3 decode(const std::array<float, 3>& a) { return {a[0], a[1], a[2]}; }
///         static constexpr unsigned layout = 1;   // Optional.
///     };
///
/// The host cannot see inside a `T`, so each reload takes every value through the old `encode` and
/// the new `decode`. A `layout` spares that. It promises that a `T` points to no code or static
/// data, and that all builds with this number lay it out alike.
template <class T>
struct Codec {};

}  // namespace graft

#include <graft/restore_macros.h>
