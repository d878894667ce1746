#include "types/type.hpp"

#include "base/text.hpp"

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
    const std::string_view word = type.isTuple
                                      ? std::string_view(type.name).substr(0, type.name.find('<'))
                                      : traitsOf(type).word;
    if (word.empty() || isNamedStruct(type) || type.isFamily) {
        return type.kind == Kind::codec ? type.element->name : type.name;
    }
    if (shapeOf(type) == Shape::leaf) {
        return std::string(word);
    }
    std::vector<std::string> names;
    for (std::size_t slot = 0; slot < partCount(type); ++slot) {
        names.push_back(shapeOf(type) == Shape::choice ? type.fields[slot].name
                                                       : partAt(type, slot)->name);
    }
    return concat(isMultimap(type) ? "multimap"
                  : isSet(type)    ? "set"
                                   : word,
                  "<", join(names, ","), type.kind == Kind::array ? concat(",", type.length) : "",
                  ">");
}

// Even a container of plain bytes, such as an optional int, can be read only by its own code.
bool isMadeOfPlainParts(const Type& type) {
    return !hasAccessors(type) && type.kind != Kind::transient && type.kind != Kind::reference &&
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

Error nestsTooDeep(const Type& reference) {
    return failure(GRAFT_ERROR_OVER_LIMIT, "a value of ", reference.name, " lies more than ",
                   Type::mostValueLevels, " objects and lists deep");
}

}  // namespace graft::host
