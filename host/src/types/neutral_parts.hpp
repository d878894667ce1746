// Making and finding the children of a neutral value, whose form depends on the shape of its type.
// `V` is Value or const Value.
#pragma once

#include "types/field_mapping.hpp"

#include <utility>
#include <vector>

namespace graft::host {

/// A neutral value is built in a null Value. It starts with room for `rows` elements or entries.
/// Each child is added as a null to fill in, a key before its value. A map is then sorted.
void startValue(const Type& type, Value& whole, std::size_t rows);
Value& addChild(const Type& type, Value& whole, std::size_t slot);
void sortMap(const Type& type, Value& whole);
/// `sortMap` for a map. It also sorts an unordered set, and leaves any other value alone.
void sortUnordered(const Type& type, Value& whole);

inline bool isOptional(const Type& type) {
    return shapeOf(neutralOf(type)) == Shape::optional;
}

/// The inner optional has a null of its own, so the outer one holds it in a list of one.
inline bool isNestedOptional(const Type& type) {
    return shapeOf(type) == Shape::optional && isOptional(*type.element);
}

/// What an optional holds, or null.
template <class V>
V* heldBy(const Type& optional, V& value) {
    if (value.isNull()) {
        return nullptr;
    }
    return isOptional(*optional.element) ? &value.template as<Value::List>()->front() : &value;
}

/// The value of `coreOf(type)`, or null if an optional around it is empty.
template <class V>
V* coreValue(const Type& type, V* value) {
    const Type& neutral = neutralOf(type);
    return value != nullptr && isOptional(neutral)
               ? coreValue(*neutral.element, heldBy(neutral, *value))
               : value;
}

/// What a struct or a choice has at the end of `chain`, or null.
template <class V>
V* valueAt(const FieldChain& chain, V* owner) {
    for (std::size_t i = 0; owner != nullptr && i < chain.size(); ++i) {
        owner = owner->find(chain[i]->name);
        owner = i + 1 < chain.size() ? coreValue(*chain[i]->type, owner) : owner;
    }
    return owner;
}

/// The keys and values of a map.
template <class V>
std::vector<std::pair<Value, V*>> entriesIn(V& map) {
    std::vector<std::pair<Value, V*>> entries;
    if (auto* members = map.template as<Value::Object>()) {
        for (auto& member : *members) {
            entries.emplace_back(member.name, &member.value);
        }
        return entries;
    }
    for (V& pair : *map.template as<Value::List>()) {
        auto& halves = *pair.template as<Value::List>();
        entries.emplace_back(halves.front(), &halves.back());
    }
    return entries;
}

/// The elements of a list or an array, or the values of a map.
template <class V>
std::vector<V*> elementsIn(const Type& container, V& value) {
    std::vector<V*> elements;
    if (shapeOf(container) == Shape::map) {
        for (const auto& entry : entriesIn(value)) {
            elements.push_back(entry.second);
        }
        return elements;
    }
    for (V& element : *value.template as<Value::List>()) {
        elements.push_back(&element);
    }
    return elements;
}

}  // namespace graft::host
