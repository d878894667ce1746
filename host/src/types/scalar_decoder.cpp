#include "base/text.hpp"
#include "types/decoder.hpp"
#include "types/durations.hpp"
#include "types/numbers.hpp"
#include "value/mention.hpp"

namespace graft::host {
namespace {

/// The member that these bits are, or for flags the first that they include. Null if there is none.
const EnumMember* memberWithin(const Type& type, std::uint64_t bits) {
    return findIf(type.members, [&](const EnumMember& member) {
        return member.value == bits || (type.kind == Kind::flags && member.value != 0 &&
                                        (bits & member.value) == member.value);
    });
}

Status decodeBoolean(void* target, const Value& value, bool migrating) {
    const auto* truth = value.as<bool>();
    const std::optional<std::uint64_t> bit = truth == nullptr && migrating
                                                 ? toBits(*builtinType(GRAFT_TYPE_UINT8), value)
                                                 : std::nullopt;
    if (truth == nullptr && bit.value_or(2) > 1) {
        return wrongValue("true or false", value);
    }
    store<std::uint8_t>(target, (truth != nullptr ? *truth : bit == 1U) ? 1 : 0);
    return {};
}

Status decodeNumber(const Type& type, void* target, const Value& value, bool migrating) {
    if (const auto* truth = value.as<bool>(); truth != nullptr && migrating) {
        return decodeNumber(type, target, *truth ? 1 : 0, migrating);
    }
    if (storeNumber(type, target, value, migrating)) {
        return {};
    }
    if (const auto* text = type.period ? value.as<std::string>() : nullptr) {
        const std::optional<Value> count = parseDuration(type, *text);
        return count ? decodeNumber(type, target, *count, false)
                     : wrongValue(concat("a time that fits in ", type.name, ", such as \"2 s\""),
                                  value);
    }
    if (!isNumber(value)) {
        return wrongValue("a number", value);
    }
    return failure(GRAFT_ERROR_BAD_VALUE, mention(value), " does not fit in ", type.name);
}

Status decodeActor(void* target, const Value& value, const FindActor& findActor) {
    GraftActor handle = 0;
    if (const auto* stored = value.as<Value::Handle>()) {
        handle = stored->actor;
    } else if (const auto* text = value.as<std::string>(); text != nullptr && findActor) {
        const Result<GraftActor> found = findActor(*text);
        if (!found) {
            return found.error();
        }
        handle = *found;
    } else if (!value.isNull()) {
        return wrongValue("a reference to an actor, or null", value);
    }
    store(target, handle);
    return {};
}

Result<std::uint64_t> bitsOfMember(const Type& type, const Value& value, bool migrating) {
    if (const auto* name = value.as<std::string>()) {
        if (const EnumMember* known = findMemberOrFormer(type, *name)) {
            return known->value;
        }
        if (const std::optional<std::uint64_t> bits = toBits(*type.element, parseInteger(*name))) {
            const EnumMember* named = migrating ? memberWithin(type, *bits) : nullptr;
            if (named != nullptr) {
                return failure(GRAFT_ERROR_BAD_VALUE, *name, " had no name, and would now mean ",
                               named->name);
            }
            return *bits;
        }
    }
    return wrongValue(concat("one of ", join(allNames(type.members), ", ")), value);
}

Status decodeEnum(const Type& type, void* target, const Value& value, bool migrating) {
    const auto* several = type.kind == Kind::flags ? value.as<Value::List>() : nullptr;
    std::uint64_t bits = 0;
    for (const Value& name : several != nullptr ? std::span(*several) : std::span(&value, 1)) {
        const Result<std::uint64_t> one = bitsOfMember(type, name, migrating);
        if (!one) {
            return one.error();
        }
        bits |= *one;
    }
    storeBits(*type.element, target, bits);
    return {};
}

}  // namespace

Status decodeScalar(const Type& type, void* target, const Value& value, const DecodeRules& rules) {
    if (isNumber(type)) {
        return decodeNumber(type, target, value, rules.migrating);
    }
    if (isEnum(type)) {
        return decodeEnum(type, target, value, rules.migrating);
    }
    return type.kind == Kind::actor ? decodeActor(target, value, rules.findActor)
                                    : decodeBoolean(target, value, rules.migrating);
}

}  // namespace graft::host
