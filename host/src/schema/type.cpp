#include "schema/type.hpp"

#include "platform/text.hpp"

#include <graft/detail/value_ops.hpp>
#include <graft/host/value.hpp>

#include <algorithm>
#include <array>

namespace graft::host {
namespace {

bool samePart(const TypePtr& left, const TypePtr& right) {
    return left == right || (left != nullptr && right != nullptr && sameLayout(*left, *right));
}

bool sameField(const Field& left, const Field& right) {
    return left.name == right.name && left.offset == right.offset &&
           samePart(left.type, right.type);
}

}  // namespace

TypePtr builtinType(GraftTypeRef type) {
    struct Builtin {
        Kind kind;
        const char* name;
        std::uint32_t size;
    };
    static constexpr std::array<Builtin, GRAFT_TYPE_ACTOR> builtins{{
        {Kind::boolean, "bool", 1},
        {Kind::signedInteger, "int8", 1},
        {Kind::signedInteger, "int16", 2},
        {Kind::signedInteger, "int32", 4},
        {Kind::signedInteger, "int64", 8},
        {Kind::unsignedInteger, "uint8", 1},
        {Kind::unsignedInteger, "uint16", 2},
        {Kind::unsignedInteger, "uint32", 4},
        {Kind::unsignedInteger, "uint64", 8},
        {Kind::real, "float", 4},
        {Kind::real, "double", 8},
        {Kind::actor, "actor", 8},
    }};
    if (type == 0 || type > builtins.size()) {
        return nullptr;
    }
    const Builtin& builtin = builtins[type - 1];
    auto made = std::make_shared<Type>();
    made->kind = builtin.kind;
    made->name = builtin.name;
    made->size = builtin.size;
    made->alignment = builtin.size;
    return made;
}

std::string describedName(const Type& type) {
    switch (type.kind) {
        case Kind::enumeration:
            return "enum";
        case Kind::flags:
            return "flags";
        case Kind::array:
            return concat("array<", type.element->name, ",", type.length, ">");
        case Kind::string:
            return "string";
        case Kind::list:
            return concat("list<", type.element->name, ">");
        case Kind::optional:
            return concat("optional<", type.element->name, ">");
        case Kind::map:
            return concat("map<", type.key->name, ",", type.element->name, ">");
        case Kind::variant: {
            std::vector<std::string> names;
            for (const Field& alternative : type.fields) {
                names.push_back(alternative.name);
            }
            return concat("variant<", join(names, ","), ">");
        }
        case Kind::transient:
            return "transient";
        case Kind::codec:
            return type.element->name;
        default:
            return type.name;
    }
}

const Field* findField(const Type& type, std::string_view name) {
    const auto found = std::find_if(type.fields.begin(), type.fields.end(),
                                    [&](const Field& field) { return field.name == name; });
    return found != type.fields.end() ? &*found : nullptr;
}

const Field* findFieldOrFormer(const Type& type, std::string_view name) {
    if (const Field* current = findField(type, name)) {
        return current;
    }
    for (const Field& field : type.fields) {
        if (std::count(field.formerNames.begin(), field.formerNames.end(), name) > 0) {
            return &field;
        }
    }
    return nullptr;
}

const EnumMember* findMemberOrFormer(const Type& type, std::string_view name) {
    const auto found = std::ranges::find_if(type.members, [&](const EnumMember& member) {
        return member.name == name || std::ranges::count(member.formerNames, name) > 0;
    });
    return found != type.members.end() ? &*found : nullptr;
}

std::string suggestField(const Type& type, std::string_view name) {
    std::vector<std::string> names;
    for (const Field& field : type.fields) {
        names.push_back(field.name);
    }
    return suggestion(name, names);
}

bool sameLayout(const Type& left, const Type& right) {
    return left.kind == right.kind && left.size == right.size &&
           left.alignment == right.alignment && left.toolchain == right.toolchain &&
           left.plain == right.plain && left.version == right.version &&
           left.length == right.length && left.members == right.members &&
           samePart(left.key, right.key) && samePart(left.element, right.element) &&
           std::equal(left.fields.begin(), left.fields.end(), right.fields.begin(),
                      right.fields.end(), sameField);
}

bool sameShape(const Type& left, const Type& right) {
    const Type& one = neutralOf(left);
    const Type& other = neutralOf(right);
    const auto kindOf = [](const Type& type) {
        return type.kind == Kind::boxed ? Kind::structure : type.kind;
    };
    const auto isAlike = [](const TypePtr& first, const TypePtr& second) {
        return first && second ? sameShape(*first, *second) : first == second;
    };
    const auto isStored = [](const Field& field) { return field.type->kind != Kind::transient; };
    const auto isInOther = [&](const Field& field) {
        const Field* match = findField(other, field.name);
        return !isStored(field) || (match != nullptr && isAlike(field.type, match->type));
    };
    return kindOf(one) == kindOf(other) && (!isNumber(one) || one.size == other.size) &&
           one.version == other.version && one.length == other.length &&
           one.members == other.members && isAlike(one.key, other.key) &&
           isAlike(one.element, other.element) && std::ranges::all_of(one.fields, isInOther) &&
           std::ranges::count_if(one.fields, isStored) ==
               std::ranges::count_if(other.fields, isStored);
}

std::shared_ptr<Type> withoutCode(const Type& type) {
    auto copy = std::make_shared<Type>(type);
    copy->sentry = nullptr;
    copy->migrate = nullptr;
    copy->decode = nullptr;
    copy->wasReached = nullptr;
    copy->ops = {};
    copy->container = {};
    for (Field& field : copy->fields) {
        field.type = withoutCode(*field.type);
    }
    for (TypePtr* part : {&copy->key, &copy->element}) {
        *part = *part != nullptr ? withoutCode(**part) : nullptr;
    }
    return copy;
}

TypePtr parkedForm(const Type& type) {
    std::shared_ptr<Type> parked = withoutCode(type);
    if (!type.plain) {
        parked->kind = Kind::boxed;
        parked->size = sizeof(Value);
        parked->alignment = alignof(Value);
        parked->holdsTransient = false;
        parked->boundToBuild = false;
        parked->ops = detail::valueOps<Value>();
    }
    return parked;
}

}  // namespace graft::host
