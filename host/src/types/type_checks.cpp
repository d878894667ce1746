#include "types/type_checks.hpp"

#include "base/text.hpp"
#include "types/closure.hpp"
#include "value/name.hpp"

namespace graft::host {
namespace {

bool givesAllAccessors(const Type& type) {
    const GraftContainerOps& ops = type.container;
    if (type.kind == Kind::codec) {
        return ops.encode != nullptr && ops.decode != nullptr;
    }
    const bool packed = type.kind == Kind::list && type.element->kind == Kind::boolean &&
                        ops.readBit != nullptr && ops.writeBit != nullptr;
    const bool collects =
        type.kind == Kind::list && ops.entries != nullptr && ops.append != nullptr;
    const bool reachable =
        shapeOf(type) == Shape::map
            ? ops.entries != nullptr && ops.insert != nullptr
            : ops.element != nullptr || packed || collects || isPolymorphic(type);
    return ops.count != nullptr && ops.reset != nullptr && reachable;
}

/// Marks a type as one whose bytes must not be copied. `isCopiedByParts` keeps it from being
/// called.
GraftStatus cannotCopy(void* /*target*/, const void* /*source*/) {
    return GRAFT_ERROR_UNSUPPORTED;
}

/// The flags that mean something for that kind.
std::uint32_t flagsFor(const Type& type) {
    const bool isIndexed = type.container.element != nullptr;
    switch (type.kind) {
        case Kind::list:
            return isIndexed ? GRAFT_CONTAINER_CONTIGUOUS
                             : GRAFT_CONTAINER_UNORDERED | GRAFT_CONTAINER_SET;
        case Kind::map:
            return GRAFT_CONTAINER_UNORDERED | GRAFT_CONTAINER_MULTIMAP;
        case Kind::optional:
            return GRAFT_CONTAINER_POINTER;
        default:
            return isStruct(type) ? GRAFT_STRUCT_MUTABLE : 0;
    }
}

}  // namespace

bool deriveTraits(Type& type) {
    bool hasGained = false;
    const auto derive = [&](bool Type::*trait, bool isOwn) {
        const bool has =
            isOwn || anyPart(type, trait) || (type.target && type.target.get()->*trait);
        hasGained = hasGained || (has && !(type.*trait));
        type.*trait = has;
    };
    derive(&Type::hasReference, type.kind == Kind::reference);
    derive(&Type::hasFamily, false);
    derive(&Type::holdsTransient, type.kind == Kind::transient);
    derive(&Type::boundToBuild, type.holdsTransient || type.mayPointIntoBuild);
    derive(&Type::isWritableWhenConst,
           (type.flags & (GRAFT_STRUCT_MUTABLE | GRAFT_CONTAINER_POINTER)) != 0);
    return hasGained;
}

Status checkOperations(Type& type) {
    if (hasAccessors(type) && !givesAllAccessors(type)) {
        return badDescription("a container lacks some of its accessor functions");
    }
    type.flags &= flagsFor(type);
    deriveTraits(type);
    GraftValueOps& ops = type.ops;
    const bool hasOperations = ops.copy != nullptr || ops.move != nullptr ||
                               ops.assign != nullptr || ops.destroy != nullptr;
    if (hasOperations && (ops.construct == nullptr || ops.destroy == nullptr ||
                          (ops.copy == nullptr) != (ops.assign == nullptr))) {
        return badDescription(
            "with any of copy, move, assign and destroy it needs construct and destroy, and copy "
            "and assign come together");
    }
    for (const Field& field : type.fields) {
        if (!hasOperations && field.type->ops.destroy != nullptr) {
            return badDescription("it has no value operations, but its field ", field.name,
                                  " needs them");
        }
    }
    type.plain = !hasOperations && isMadeOfPlainParts(type);
    type.hasNonPlainPart = anyPart(type, std::not_fn(&Type::plain));
    type.isCopiedByParts = hasOperations && ops.copy == nullptr;
    if (type.isCopiedByParts && shapeOf(type) == Shape::leaf && type.kind != Kind::string) {
        return badDescription("it has no parts for the host to copy, and so needs copy and assign");
    }
    if (type.isCopiedByParts) {
        ops.copy = ops.assign = cannotCopy;
    }
    return {};
}

Status checkExtent(const Type& type) {
    std::size_t parts = mostParts + 1;
    if (fitsWithin(type, Type::mostLevels, parts)) {
        return {};
    }
    return parts == 0 ? failure(GRAFT_ERROR_OVER_LIMIT, "a type may have ", mostParts,
                                " parts, counting those of its parts")
                      : failure(GRAFT_ERROR_OVER_LIMIT, "a type may nest ", Type::mostLevels,
                                " levels deep");
}

Status checkPlacement(const Type& type, const Field& field) {
    const std::uint64_t end = std::uint64_t{field.offset} + field.type->size;
    if (end > type.size || field.offset % field.type->alignment != 0 ||
        field.type->alignment > type.alignment) {
        return badDescription("the field ", field.name,
                              " is misaligned or lies outside the struct");
    }
    for (const Field& other : type.fields) {
        if (other.offset < end && field.offset < other.offset + other.type->size) {
            return badDescription("the fields ", other.name, " and ", field.name, " overlap");
        }
    }
    if (field.name.find_first_of(".[]") != std::string::npos) {
        return badDescription("the name of the field ", field.name,
                              " has a dot or a bracket, which no path can spell");
    }
    return checkName("a field", field.name);
}

}  // namespace graft::host
