#include "schema/encode.hpp"

#include "platform/text.hpp"
#include "schema/numbers.hpp"

#include <algorithm>

namespace graft::host {
namespace {

const void* elementAt(const Type& type, const void* container, std::size_t index) {
    // The accessor serves reading and writing alike, and changes nothing by itself.
    return type.container.element(const_cast<void*>(container), index);
}

/// A value that no member has is written as its digits, so that it is not lost.
std::string unnamed(const Type& type, std::uint64_t bits) {
    return type.element->kind == Kind::signedInteger ? concat(static_cast<std::int64_t>(bits))
                                                     : concat(bits);
}

Value encodeEnum(const Type& type, const void* address) {
    const std::uint64_t bits = loadBits(*type.element, address);
    for (const EnumMember& member : type.members) {
        if (member.value == bits) {
            return member.name;
        }
    }
    return unnamed(type, bits);
}

Value encodeFlags(const Type& type, const void* address) {
    std::uint64_t left = loadBits(*type.element, address);
    Value::List names;
    for (const EnumMember& member : type.members) {
        if (member.value != 0 && (left & member.value) == member.value) {
            names.emplace_back(member.name);
            left &= ~member.value;
        }
    }
    if (left != 0) {
        names.emplace_back(unnamed(type, left));
    }
    std::sort(names.begin(), names.end());
    return names;
}

Value encodeStruct(const Type& type, const void* address) {
    Value::Object members;
    members.reserve(type.fields.size());
    for (const Field& field : type.fields) {
        if (field.type->kind != Kind::transient) {
            members.push_back({field.name, encode(*field.type, offsetBy(address, field.offset))});
        }
    }
    return members;
}

Value encodeArray(const Type& type, const void* address) {
    Value::List elements;
    elements.reserve(type.length);
    for (std::size_t i = 0; i < type.length; ++i) {
        elements.push_back(encode(*type.element, offsetBy(address, i * type.element->size)));
    }
    return elements;
}

Value encodeString(const Type& type, const void* address) {
    const std::size_t size = type.container.count(address);
    return size > 0 ? std::string(static_cast<const char*>(elementAt(type, address, 0)), size) : "";
}

Value encodeList(const Type& type, const void* address) {
    Value::List elements(type.container.count(address));
    for (std::size_t i = 0; i < elements.size(); ++i) {
        elements[i] = type.container.element != nullptr
                          ? encode(*type.element, elementAt(type, address, i))
                          : Value(type.container.readBit(address, i) != 0);
    }
    return elements;
}

Value encodeOptional(const Type& type, const void* address) {
    if (type.container.count(address) == 0) {
        return {};
    }
    Value held = encode(*type.element, elementAt(type, address, 0));
    // An optional within an optional has a null of its own, which a list keeps apart.
    return type.element->kind == Kind::optional ? Value(Value::List{std::move(held)}) : held;
}

Value encodeVariant(const Type& type, const void* address) {
    const std::size_t index = type.container.count(address);
    Value object = Value::Object{};
    if (index < type.fields.size()) {
        const Field& held = type.fields[index];
        object.set(held.name, encode(*held.type, elementAt(type, address, 0)));
    }
    return object;
}

Value encodeMap(const Type& type, const void* address) {
    const std::size_t count = type.container.count(address);
    std::vector<const void*> keys(count);
    std::vector<const void*> values(count);
    type.container.entries(address, keys.data(), values.data());
    Value::List pairs(count);
    for (std::size_t i = 0; i < count; ++i) {
        pairs[i] = Value::List{encode(*type.key, keys[i]), encode(*type.element, values[i])};
    }
    std::sort(pairs.begin(), pairs.end());
    if (type.key->kind != Kind::string && type.key->kind != Kind::enumeration) {
        return pairs;
    }
    Value::Object members;
    for (Value& entry : pairs) {
        Value::List& pair = *entry.as<Value::List>();
        members.push_back({std::move(*pair[0].as<std::string>()), std::move(pair[1])});
    }
    return members;
}

}  // namespace

Value encode(const Type& type, const void* address) {
    switch (type.kind) {
        case Kind::boolean:
            return load<std::uint8_t>(address) != 0;
        case Kind::signedInteger:
        case Kind::unsignedInteger:
            return integerValue(type, loadBits(type, address));
        case Kind::real:
            return type.size == sizeof(float) ? Value(load<float>(address))
                                              : Value(load<double>(address));
        case Kind::actor:
            return Value::Handle{load<GraftActor>(address)};
        case Kind::structure:
            return encodeStruct(type, address);
        case Kind::enumeration:
            return encodeEnum(type, address);
        case Kind::flags:
            return encodeFlags(type, address);
        case Kind::array:
            return encodeArray(type, address);
        case Kind::string:
            return encodeString(type, address);
        case Kind::list:
            return encodeList(type, address);
        case Kind::optional:
            return encodeOptional(type, address);
        case Kind::variant:
            return encodeVariant(type, address);
        case Kind::map:
            return encodeMap(type, address);
        case Kind::boxed:
            return *static_cast<const Value*>(address);
        case Kind::transient:
            break;
    }
    return Value::Object{};
}

}  // namespace graft::host
