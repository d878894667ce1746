// Reads the members of a component that was got by name. What is not there reads as zero.
#pragma once

#include <graft/host/value.hpp>
#include <graft/vec3.hpp>

#include <span>

namespace graft::sandbox {

inline float floatOf(const host::Value* value) {
    return value != nullptr && value->as<float>() != nullptr ? *value->as<float>() : 0;
}

inline float numberIn(const host::Value* object, std::string_view name) {
    return floatOf(object != nullptr ? object->find(name) : nullptr);
}

inline Vec3 vectorIn(const host::Value& object, std::string_view name) {
    const host::Value* vector = object.find(name);
    return {numberIn(vector, "x"), numberIn(vector, "y"), numberIn(vector, "z")};
}

inline std::span<const host::Value> elementsOf(const host::Value* value) {
    const auto* list = value != nullptr ? value->as<host::Value::List>() : nullptr;
    return list != nullptr ? *list : std::span<const host::Value>();
}

inline bool holds(const host::Value& object, std::string_view name, const host::Value& value) {
    return object.find(name) != nullptr && *object.find(name) == value;
}

}  // namespace graft::sandbox
