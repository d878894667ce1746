#pragma once

#include "types/kind.hpp"

#include <graft/abi/type.h>
#include <graft/host/result.hpp>
#include <graft/host/value.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace graft::host {

class PluginGuard;
struct Type;
using TypePtr = std::shared_ptr<const Type>;

/// What a plugin tells tools about a field.
struct FieldNotes {
    std::string description;
    std::string unit;
    std::optional<Schema::Range> range;

    bool operator==(const FieldNotes&) const = default;
};

struct Field {
    std::string name;
    TypePtr type;
    std::uint32_t offset = 0;
    std::vector<std::string> formerNames{};
    bool tunable = false;
    FieldNotes notes{};
    /// For an alternative of a family; see GraftSubclassDesc. They are the code of `type`.
    decltype(GraftSubclassDesc::emplace) emplace = nullptr;
    decltype(GraftSubclassDesc::find) find = nullptr;
};

struct EnumMember {
    std::string name;
    std::uint64_t value = 0;
    std::vector<std::string> formerNames{};

    bool operator==(const EnumMember& other) const {
        return name == other.name && value == other.value;
    }
};

/// The names of the fields and alternatives that lead into a struct. A container adds none.
using FieldPath = std::vector<std::string>;

/// Says that the values of a field were once stored somewhere else.
struct FieldMove {
    FieldPath field;
    /// Another component of the actor. It is empty if `former` is in the same struct.
    std::string component;
    FieldPath former;

    bool operator==(const FieldMove&) const = default;
};

/// A fraction of a second.
struct Period {
    std::uint64_t numerator = 0;
    std::uint64_t denominator = 0;

    explicit operator bool() const { return numerator != 0; }
    bool operator==(const Period&) const = default;
};

/// The host's checked copy of a GraftTypeDesc. Its functions point into the plugin that described
/// it, so nothing may use them once that plugin is retired.
struct Type {
    static constexpr std::uint32_t mostBytes = 1U << 20U;
    static constexpr unsigned mostLevels = 32;
    /// How many objects and lists of a neutral value may lie around the target of a reference.
    static constexpr unsigned mostValueLevels = 96;

    Kind kind = Kind::structure;
    /// A struct's stable name. For other kinds a description, such as "list<float>".
    std::string name;
    std::vector<std::string> formerNames;
    std::uint32_t size = 1;
    std::uint32_t alignment = 1;
    std::uint64_t toolchain = 0;
    /// A struct's fields, or the alternatives of a choice.
    std::vector<Field> fields;
    std::vector<FieldMove> moves;
    std::vector<EnumMember> members;
    TypePtr key;
    TypePtr element;
    /// For a reference. Within a target it does not own; see closure.hpp.
    TypePtr target;
    std::uint32_t length = 0;
    /// For a number that counts time.
    Period period;
    /// As in GraftTypeDesc.
    std::uint32_t flags = 0;
    /// For a struct: its name only describes it, and a list can give its fields.
    bool isTuple = false;
    /// For a variant: its alternatives are the subclasses of one base, and its value is a pointer.
    /// A polymorphic pointer is an optional of a reference to a family, all at one address.
    bool isFamily = false;
    /// It is the target of a reference, so a walk that follows references may meet it again.
    bool isReferenced = false;
    /// It is a reference, or one is among its parts at any depth.
    bool hasReference = false;
    /// The same for a reference to a family.
    bool hasFamily = false;
    /// Code that has a value only for reading may still change it.
    bool isWritableWhenConst = false;
    /// Its plugin has no code to copy it; see copy_by_parts.hpp.
    bool isCopiedByParts = false;
    /// For a struct: its version, and its own default.
    std::uint32_t version = 1;
    Value defaults;
    /// Guards each call of the functions below. Null if they are the host's.
    PluginGuard* pluginGuard = nullptr;
    decltype(GraftTypeDesc::migrate) migrate = nullptr;
    decltype(GraftTypeDesc::decode) decode = nullptr;
    /// Whether it has a `decode`, or had one before its code was dropped.
    bool decodesItself = false;
    /// For a Transient; see GraftTypeDesc.
    decltype(GraftTypeDesc::wasReached) wasReached = nullptr;
    bool onlyData = false;
    /// For a container or a Codec: its own bytes may point into the build that wrote them.
    bool mayPointIntoBuild = false;
    GraftValueOps ops{};
    GraftContainerOps container{};
    /// Its bytes are the whole value: no code is needed to read, copy or destroy it.
    bool plain = true;
    /// Some part is not plain, so a search for containers has to look at the children.
    bool hasNonPlainPart = false;
    bool holdsTransient = false;
    /// A value may depend on the build that made it: through a Transient, or a part that may point
    /// into it. Another build has to rebuild it, even if the layout looks the same.
    bool boundToBuild = false;
};

inline const KindTraits& traitsOf(const Type& type) {
    return kindTraits[static_cast<std::size_t>(type.kind)];
}

inline Shape shapeOf(const Type& type) {
    return traitsOf(type).shape;
}

inline bool hasAccessors(const Type& type) {
    return traitsOf(type).hasAccessors;
}

/// The parts of a type are its fields, or else its key and its element. A slot is a position among
/// them. The one part of an enum is its integer type.
inline std::size_t partCount(const Type& type) {
    return type.fields.size() + (type.key ? 1U : 0U) + (type.element ? 1U : 0U);
}

inline constexpr std::size_t keySlot = 0;

/// `T` is Type or const Type.
template <class T>
auto& partAt(T& type, std::size_t slot) {
    if (!type.element) {
        return type.fields[slot].type;
    }
    return type.key && slot == keySlot ? type.key : type.element;
}

/// Whether `test`, a function of a Type or one of its members, holds for some part.
template <class Test>
bool anyPart(const Type& type, Test test) {
    for (std::size_t slot = 0; slot < partCount(type); ++slot) {
        if (std::invoke(test, *partAt(type, slot))) {
            return true;
        }
    }
    return false;
}

/// The first of `items` that passes the test, or null.
template <class Items, class Test>
auto* findIf(Items& items, Test test) {
    const auto found = std::ranges::find_if(items, test);
    return found != items.end() ? &*found : nullptr;
}

/// The item whose `name` is `name`, or null.
template <class Items>
auto* findNamed(Items& items, std::string_view name) {
    return findIf(items, [&](const auto& item) { return item.name == name; });
}

template <class Items>
std::vector<std::string> allNames(const Items& items) {
    std::vector<std::string> names;
    names.reserve(items.size());
    for (const auto& item : items) {
        names.push_back(item.name);
    }
    return names;
}

/// The type behind one of the GRAFT_TYPE_ constants, or null.
TypePtr builtinType(GraftTypeRef type);

/// The value for `Type::name`, once the parts are known.
std::string describedName(const Type& type);

/// Whether the type is plain, provided that it has no value operations of its own.
bool isMadeOfPlainParts(const Type& type);

/// The field of that name, or null.
const Field* findField(const Type& type, std::string_view name);

/// The field that has that name, or else the field that once had it, or null.
const Field* findFieldOrFormer(const Type& type, std::string_view name);

/// The member of an enum that has or once had that name, or null.
const EnumMember* findMemberOrFormer(const Type& type, std::string_view name);

/// For a message about `name`, which the type has no field for.
std::string suggestField(const Type& type, std::string_view name);

/// The target of a reference, or else the type itself.
inline const Type& resolved(const Type& type) {
    return type.target ? *type.target : type;
}

/// The type that a codec encodes to, or that a reference stands for, or else the type itself.
inline const Type& neutralOf(const Type& type) {
    return type.kind == Kind::codec ? neutralOf(*type.element) : resolved(type);
}

inline bool isPolymorphic(const Type& type) {
    return type.kind == Kind::optional && resolved(*type.element).isFamily;
}

inline bool isMultimap(const Type& type) {
    return (type.flags & GRAFT_CONTAINER_MULTIMAP) != 0;
}

inline bool isSet(const Type& type) {
    return (type.flags & GRAFT_CONTAINER_SET) != 0;
}

/// True for a boxed struct too.
inline bool isStruct(const Type& type) {
    return shapeOf(type) == Shape::fields;
}

/// A struct with a stable name.
inline bool isNamedStruct(const Type& type) {
    return isStruct(type) && !type.isTuple;
}

inline bool hasNamedParts(const Type& type) {
    return isStruct(type) || shapeOf(type) == Shape::choice;
}

inline bool isSequence(const Type& type) {
    return shapeOf(type) == Shape::sequence;
}

inline bool holdsElements(const Type& type) {
    return isSequence(type) || shapeOf(type) == Shape::map;
}

inline bool isInteger(const Type& type) {
    return type.kind == Kind::signedInteger || type.kind == Kind::unsignedInteger;
}

inline bool isEnum(const Type& type) {
    return type.kind == Kind::enumeration || type.kind == Kind::flags;
}

inline bool hasParts(const Type& type) {
    return shapeOf(type) != Shape::leaf || isEnum(type);
}

inline bool isNumber(const Type& type) {
    return isInteger(type) || type.kind == Kind::real;
}

/// How many objects and lists the neutral value of a type has around its children.
inline unsigned levelsOf(const Type& type) {
    const Shape shape = shapeOf(type);
    return shape == Shape::map ? 2 : shape == Shape::optional || shape == Shape::codec ? 0 : 1;
}

/// For a value that goes beyond `Type::mostValueLevels`.
Error nestsTooDeep(const Type& reference);

inline void* offsetBy(void* address, std::size_t bytes) {
    return static_cast<std::byte*>(address) + bytes;
}

inline const void* offsetBy(const void* address, std::size_t bytes) {
    return static_cast<const std::byte*>(address) + bytes;
}

}  // namespace graft::host
