#include "types/neutral_parts.hpp"

#include <algorithm>
#include <memory>

namespace graft::host {

// A null needs no destructor, and building in its place is much cheaper than assigning to it.
void startValue(const Type& type, Value& whole, std::size_t rows) {
    if (hasNamedParts(type)) {
        const std::size_t members = isStruct(type) ? type.fields.size() : 1;
        std::construct_at(&whole, Value::Object())->as<Value::Object>()->reserve(members);
    } else if (holdsElements(type)) {
        std::construct_at(&whole, Value::List())->as<Value::List>()->reserve(rows);
    }
}

Value& addChild(const Type& type, Value& whole, std::size_t slot) {
    if (auto* const members = whole.as<Value::Object>()) {
        Value::Member& member = members->emplace_back();
        member.name = type.fields[slot].name;
        return member.value;
    }
    if (whole.isNull()) {
        return isNestedOptional(type) ? (whole = Value::List(1)).as<Value::List>()->front() : whole;
    }
    Value::List& elements = *whole.as<Value::List>();
    if (!type.key) {
        return elements.emplace_back();
    }
    Value& pair = slot == keySlot ? elements.emplace_back(Value::List(2)) : elements.back();
    return (*pair.as<Value::List>())[slot];
}

void sortMap(const Type& type, Value& whole) {
    Value::List& pairs = *whole.as<Value::List>();
    if (isMultimap(type)) {
        // The entries of one key keep their order, if they have one.
        const bool hasOrder = (type.flags & GRAFT_CONTAINER_UNORDERED) == 0;
        std::ranges::stable_sort(pairs, std::less<>(), [&](const Value& pair) -> const Value& {
            return hasOrder ? pair.as<Value::List>()->front() : pair;
        });
        return;
    }
    std::sort(pairs.begin(), pairs.end());
    if (const Kind key = neutralOf(*type.key).kind;
        key == Kind::string || key == Kind::enumeration) {
        Value::Object members;
        for (Value& entry : pairs) {
            Value::List& pair = *entry.as<Value::List>();
            members.push_back({std::move(*pair[0].as<std::string>()), std::move(pair[1])});
        }
        whole = std::move(members);
    }
}

void sortUnordered(const Type& type, Value& whole) {
    if (type.key) {
        sortMap(type, whole);
    } else if ((type.flags & GRAFT_CONTAINER_UNORDERED) != 0) {
        std::sort(whole.as<Value::List>()->begin(), whole.as<Value::List>()->end());
    }
}

}  // namespace graft::host
