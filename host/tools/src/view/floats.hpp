// Reads the members of a component that was got by name. What is not there reads as zero.
#pragma once

#include <graft/tools/members.hpp>
#include <graft/vec3.hpp>

namespace graft::tools {

inline float floatOf(const host::Value& value) {
    return value.as<float>() != nullptr ? *value.as<float>() : 0;
}

inline float floatOf(const host::Value& object, std::string_view name) {
    return floatOf(memberOrNull(object, name));
}

inline Vec3 vectorOf(const host::Value& object, std::string_view name) {
    const host::Value& vector = memberOrNull(object, name);
    return {floatOf(vector, "x"), floatOf(vector, "y"), floatOf(vector, "z")};
}

}  // namespace graft::tools
