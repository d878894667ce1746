#include "types/type.hpp"

#include "base/text.hpp"

#include <graft/detail/value_ops.hpp>

#include <array>

namespace graft::host {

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
    const auto [kind, name, size] = builtins[type - 1];
    auto made = std::make_shared<Type>();
    made->kind = kind;
    made->name = name;
    made->size = made->alignment = size;
    return made;
}

std::string describedName(const Type& type) {
    const std::string_view word = traitsOf(type).word;
    if (word.empty() || isStruct(type)) {
        return type.kind == Kind::codec ? type.element->name : type.name;
    }
    if (shapeOf(type) == Shape::leaf) {
        return std::string(word);
    }
    std::vector<std::string> names;
    for (std::size_t slot = 0; slot < partCount(type); ++slot) {
        names.push_back(hasNamedParts(type) ? type.fields[slot].name : partAt(type, slot)->name);
    }
    return concat(word, "<", join(names, ","),
                  type.kind == Kind::array ? concat(",", type.length) : "", ">");
}

// Even a container of plain bytes, such as an optional int, can be read only by its own code.
bool isMadeOfPlainParts(const Type& type) {
    return !hasAccessors(type) && type.kind != Kind::transient &&
           !anyPart(type, [](const Type& part) { return !part.plain; });
}

const Field* findField(const Type& type, std::string_view name) {
    return findNamed(type.fields, name);
}

const Field* findFieldOrFormer(const Type& type, std::string_view name) {
    const auto hadName = [&](const Field& field) {
        return std::ranges::count(field.formerNames, name) > 0;
    };
    const Field* current = findField(type, name);
    return current != nullptr ? current : findIf(type.fields, hadName);
}

const EnumMember* findMemberOrFormer(const Type& type, std::string_view name) {
    return findIf(type.members, [&](const EnumMember& member) {
        return member.name == name || std::ranges::count(member.formerNames, name) > 0;
    });
}

std::string suggestField(const Type& type, std::string_view name) {
    return suggestion(name, allNames(type.fields));
}

bool sameLayout(const Type& left, const Type& right) {
    const auto samePlace = [](const Field& one, const Field& other) {
        return one.name == other.name && one.offset == other.offset;
    };
    bool same = left.kind == right.kind && left.size == right.size &&
                left.alignment == right.alignment && left.toolchain == right.toolchain &&
                left.plain == right.plain && left.version == right.version &&
                left.length == right.length && left.members == right.members &&
                std::ranges::equal(left.fields, right.fields, samePlace);
    for (std::size_t slot = 0; same && &left != &right && slot < partCount(left); ++slot) {
        same = sameLayout(*partAt(left, slot), *partAt(right, slot));
    }
    return same;
}

bool sameShape(const Type& left, const Type& right) {
    const Type& one = neutralOf(left);
    const Type& other = neutralOf(right);
    const auto isAlike = [](const TypePtr& first, const TypePtr& second) {
        return first && second ? sameShape(*first, *second) : first == second;
    };
    const auto isStored = [](const Field& field) { return field.type->kind != Kind::transient; };
    const auto isInOther = [&](const Field& field) {
        const Field* match = findField(other, field.name);
        return !isStored(field) || (match != nullptr && isAlike(field.type, match->type));
    };
    return (one.kind == other.kind || (isStruct(one) && isStruct(other))) &&
           (!isNumber(one) || one.size == other.size) && one.version == other.version &&
           one.length == other.length && one.members == other.members &&
           isAlike(one.key, other.key) && isAlike(one.element, other.element) &&
           std::ranges::all_of(one.fields, isInOther) &&
           std::ranges::count_if(one.fields, isStored) ==
               std::ranges::count_if(other.fields, isStored);
}

std::shared_ptr<Type> withoutCode(const Type& type) {
    auto copy = std::make_shared<Type>(type);
    copy->pluginGuard = nullptr;
    copy->migrate = nullptr;
    copy->decode = nullptr;
    copy->wasReached = nullptr;
    copy->ops = {};
    copy->container = {};
    for (std::size_t slot = 0; slot < partCount(type); ++slot) {
        partAt(*copy, slot) = withoutCode(*partAt(type, slot));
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
