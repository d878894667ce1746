#include "types/encode.hpp"

#include "base/text.hpp"
#include "types/accessors.hpp"
#include "types/children.hpp"
#include "types/hash_order.hpp"
#include "types/neutral_parts.hpp"
#include "types/numbers.hpp"

#include <algorithm>
#include <bit>
#include <memory>

namespace graft::host {
namespace {

/// A value that no member has is written as its digits, so that it is not lost.
std::string unnamed(const Type& type, std::uint64_t bits) {
    return type.element->kind == Kind::signedInteger ? concat(static_cast<std::int64_t>(bits))
                                                     : concat(bits);
}

Value encodeEnum(const Type& type, const void* address) {
    const std::uint64_t bits = loadBits(*type.element, address);
    const auto* member = findIf(type.members, [&](const auto& each) { return each.value == bits; });
    return member != nullptr ? member->name : unnamed(type, bits);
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

Status encodeString(const Type& type, const void* address, Value& result) {
    const std::optional<std::size_t> size = countOf(type, address);
    const void* const bytes = size > 0U ? elementOf(type, address, 0) : "";
    if (!size || bytes == nullptr) {
        return valueOperationFailed(type);
    }
    std::construct_at(&result, std::string(static_cast<const char*>(bytes), *size));
    return {};
}

Status encodeChildren(const Type& type, const void* address, Value& result, unsigned level);

/// `result` is null. It needs no destructor, so the commonest values are built in its place. After
/// a failure this calls no more of the plugin's code.
[[gnu::always_inline]] inline Status encodeInto(const Type& type, const void* address,
                                                Value& result, unsigned level) {
    switch (type.kind) {
        case Kind::boolean:
            std::construct_at(&result, load<std::uint8_t>(address) != 0);
            return {};
        case Kind::signedInteger:
        case Kind::unsignedInteger:
            new (&result) Value(integerValue(type, loadBits(type, address)));
            return {};
        case Kind::real:
            type.size == sizeof(float) ? std::construct_at(&result, load<float>(address))
                                       : std::construct_at(&result, load<double>(address));
            return {};
        case Kind::actor:
            std::construct_at(&result, Value::Handle{load<GraftActor>(address)});
            return {};
        case Kind::enumeration:
        case Kind::flags:
            result =
                type.kind == Kind::flags ? encodeFlags(type, address) : encodeEnum(type, address);
            return {};
        case Kind::string:
            return encodeString(type, address, result);
        case Kind::boxed:
            result = *static_cast<const Value*>(address);
            if (findOrders(result) != nullptr) {
                result.as<Value::Object>()->pop_back();
            }
            return {};
        case Kind::transient:
            result = Value::Object{};
            return {};
        case Kind::reference:
            return level > Type::mostValueLevels
                       ? nestsTooDeep(type)
                       : encodeChildren(*type.target, address, result, level + 1);
        default:
            return encodeChildren(type, address, result, level + levelsOf(type));
    }
}

/// `level` is that of the children.
Status encodeChildren(const Type& type, const void* address, Value& result, unsigned level) {
    Children children(type, address);
    startValue(type, result, children.rows());
    for (std::size_t row = 0; row < children.rows(); ++row) {
        for (std::size_t slot = children.firstSlot(); slot < children.endSlot(); ++slot) {
            const Type& part = *partAt(type, slot);
            if (part.kind == Kind::transient && isStruct(type)) {
                continue;
            }
            const void* const child = children.at(row, slot);
            if (children.hasFailed()) {
                return children.error();
            }
            if (Status status = encodeInto(part, child, addChild(type, result, slot), level);
                !status) {
                return status;
            }
        }
    }
    sortUnordered(type, result);
    return children.hasFailed() ? children.error() : Status();
}

}  // namespace

Result<Value> encode(const Type& type, const void* address) {
    Result<Value> result = Value();
    if (const Status status = encodeInto(type, address, *result, 0); !status) {
        result = status.error();
    }
    return result;
}

}  // namespace graft::host
