#include "schema/encode.hpp"

#include "platform/text.hpp"
#include "schema/accessors.hpp"
#include "schema/numbers.hpp"

#include <algorithm>
#include <bit>

namespace graft::host {
namespace {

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
    // Single bits first: what a name for several of them covers may change from build to build.
    for (const bool single : {true, false}) {
        for (const EnumMember& member : type.members) {
            if (std::has_single_bit(member.value) == single && member.value != 0 &&
                (left & member.value) == member.value) {
                names.emplace_back(member.name);
                left &= ~member.value;
            }
        }
    }
    if (left != 0) {
        names.emplace_back(unnamed(type, left));
    }
    std::sort(names.begin(), names.end());
    return names;
}

/// After its first failure it calls no more of the plugin's code, and gives nulls.
class Encoder {
public:
    Result<Value> whole(const Type& type, const void* address) {
        Value value = any(type, address);
        return status_ ? Result<Value>(std::move(value)) : status_.error();
    }

private:
    Value any(const Type& type, const void* address) {
        switch (status_ ? type.kind : Kind::transient) {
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
                return structure(type, address);
            case Kind::enumeration:
                return encodeEnum(type, address);
            case Kind::flags:
                return encodeFlags(type, address);
            case Kind::array:
                return array(type, address);
            case Kind::codec:
                return codec(type, address);
            case Kind::boxed:
                return *static_cast<const Value*>(address);
            case Kind::transient:
                return Value::Object{};
            default:
                return container(type, address);
        }
    }

    Value container(const Type& type, const void* address) {
        const std::optional<std::size_t> count = countOf(type, address);
        switch (succeeded(count.has_value(), type) ? type.kind : Kind::transient) {
            case Kind::string:
                return string(type, address, *count);
            case Kind::list:
                return list(type, address, *count);
            case Kind::optional:
                return *count != 0 ? optional(type, address) : Value();
            case Kind::variant:
                return variant(type, address, *count);
            case Kind::map:
                return map(type, address, *count);
            default:
                return {};
        }
    }

    bool succeeded(bool success, const Type& type) {
        if (!success) {
            status_ = valueOperationFailed(type);
        }
        return success;
    }

    Value element(const Type& type, const void* address, std::size_t index, const Type& held) {
        const void* const found = elementOf(type, address, index);
        return succeeded(found != nullptr, type) ? any(held, found) : Value();
    }

    Value structure(const Type& type, const void* address) {
        Value::Object members;
        members.reserve(type.fields.size());
        for (const Field& field : type.fields) {
            if (field.type->kind != Kind::transient) {
                members.push_back({field.name, any(*field.type, offsetBy(address, field.offset))});
            }
        }
        return members;
    }

    Value array(const Type& type, const void* address) {
        Value::List elements;
        elements.reserve(type.length);
        for (std::size_t i = 0; i < type.length; ++i) {
            elements.push_back(any(*type.element, offsetBy(address, i * type.element->size)));
        }
        return elements;
    }

    Value codec(const Type& type, const void* address) {
        const Result<Instance> encoded = encodeWithCodec(type, address);
        status_ = encoded ? Status() : encoded.error();
        return encoded ? any(*type.element, encoded->data()) : Value();
    }

    Value string(const Type& type, const void* address, std::size_t size) {
        const void* const bytes = size > 0 ? elementOf(type, address, 0) : "";
        return succeeded(bytes != nullptr, type)
                   ? std::string(static_cast<const char*>(bytes), size)
                   : Value();
    }

    Value list(const Type& type, const void* address, std::size_t count) {
        Value::List elements(count);
        for (std::size_t i = 0; status_ && i < count; ++i) {
            std::uint8_t bit = 0;
            elements[i] = type.container.element != nullptr
                              ? element(type, address, i, *type.element)
                              : Value(succeeded(readBit(type, address, i, bit), type) && bit != 0);
        }
        return elements;
    }

    Value optional(const Type& type, const void* address) {
        Value held = element(type, address, 0, *type.element);
        // An optional within an optional has a null of its own, which a list keeps apart.
        return neutralOf(*type.element).kind == Kind::optional ? Value(Value::List{std::move(held)})
                                                               : held;
    }

    Value variant(const Type& type, const void* address, std::size_t index) {
        Value object = Value::Object{};
        if (index < type.fields.size()) {
            const Field& held = type.fields[index];
            object.set(held.name, element(type, address, 0, *held.type));
        }
        return object;
    }

    Value map(const Type& type, const void* address, std::size_t count) {
        std::vector<const void*> keys(count);
        std::vector<const void*> values(count);
        succeeded(entriesOf(type, address, keys.data(), values.data()), type);
        Value::List pairs(count);
        for (std::size_t i = 0; i < count; ++i) {
            pairs[i] = Value::List{any(*type.key, keys[i]), any(*type.element, values[i])};
        }
        return status_ ? neutralMap(type, std::move(pairs)) : Value();
    }

    Status status_;
};

}  // namespace

Value neutralMap(const Type& type, Value::List pairs) {
    std::sort(pairs.begin(), pairs.end());
    const Kind key = neutralOf(*type.key).kind;
    if (key != Kind::string && key != Kind::enumeration) {
        return pairs;
    }
    Value::Object members;
    for (Value& entry : pairs) {
        Value::List& pair = *entry.as<Value::List>();
        members.push_back({std::move(*pair[0].as<std::string>()), std::move(pair[1])});
    }
    return members;
}

Result<Value> encode(const Type& type, const void* address) {
    return Encoder().whole(type, address);
}

}  // namespace graft::host
