// Makes fields of glm's vectors, quaternions and matrices. Include it wherever a type has one.
//
// A vector or a quaternion is a struct of x, y, z and w. A matrix is an array of its columns.
#pragma once
#include <graft/hide_macros.h>

#include <graft/detail/members.hpp>
#include <graft/detail/shapes.hpp>

#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>

namespace graft::detail {

template <glm::length_t length, class T, glm::qualifier qualifier>
struct TupleOf<glm::vec<length, T, qualifier>> {
    static constexpr const char* word = "vec";
    static constexpr const char* names = "x,y,z,w";

    template <class Object>
    static constexpr auto members(Object& v) {
        if constexpr (length == 1) {
            return membersAt<void>(v.x);
        } else if constexpr (length == 2) {
            return membersAt<void>(v.x, v.y);
        } else if constexpr (length == 3) {
            return membersAt<void>(v.x, v.y, v.z);
        } else {
            return membersAt<void>(v.x, v.y, v.z, v.w);
        }
    }
};

template <class T, glm::qualifier qualifier>
struct TupleOf<glm::qua<T, qualifier>> {
    static constexpr const char* word = "quat";
    static constexpr const char* names = "x,y,z,w";

    template <class Object>
    static constexpr auto members(Object& q) {
        return membersAt<void>(q.x, q.y, q.z, q.w);
    }
};

template <glm::length_t columns, glm::length_t rows, class T, glm::qualifier qualifier>
struct ArrayOf<glm::mat<columns, rows, T, qualifier>> {
    using Element = glm::vec<rows, T, qualifier>;
};

}  // namespace graft::detail

#include <graft/restore_macros.h>
