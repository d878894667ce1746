#include "types/type_set.hpp"

#include "base/text.hpp"
#include "types/abi_struct.hpp"
#include "types/encode.hpp"
#include "types/instance.hpp"
#include "value/name.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace graft::host {
namespace {

constexpr GraftTypeRef firstDescribed = 256;
constexpr std::uint32_t mostAlignment = 4096;
/// A part counts once for each use, because a walk over the type visits it that often.
constexpr std::size_t mostParts = std::size_t{1} << 20U;

constexpr auto firstDescribedKind = static_cast<std::uint32_t>(Kind::structure);
constexpr auto describedKinds = static_cast<std::uint32_t>(Kind::boxed) - firstDescribedKind;

Status readMembers(const GraftTypeDesc& desc, Type& type) {
    const AbiArray members(desc.members, desc.memberCount, desc.memberStride);
    if (Status status = members.check("members"); !status) {
        return status;
    }
    if (type.element->size != type.size || !isInteger(*type.element)) {
        return badDescription("an enum needs an integer type of its own size");
    }
    for (std::size_t i = 0; i < members.size(); ++i) {
        const std::string_view name = view(members[i].name);
        if (Status status = checkName("an enum member", name); !status) {
            return status;
        }
        type.members.push_back({std::string(name), members[i].value});
    }
    return {};
}

bool givesAllAccessors(const Type& type) {
    const GraftContainerOps& ops = type.container;
    if (type.kind == Kind::codec) {
        return ops.encode != nullptr && ops.decode != nullptr;
    }
    const bool packed = type.kind == Kind::list && type.element->kind == Kind::boolean &&
                        ops.readBit != nullptr && ops.writeBit != nullptr;
    const bool reachable = shapeOf(type) == Shape::map
                               ? ops.entries != nullptr && ops.insert != nullptr
                               : ops.element != nullptr || packed;
    return ops.count != nullptr && ops.reset != nullptr && reachable;
}

/// Works out whether the type is plain, and checks that it has the functions that it then needs.
Status checkOperations(Type& type) {
    if (hasAccessors(type) && !givesAllAccessors(type)) {
        return badDescription("a container lacks some of its accessor functions");
    }
    type.holdsTransient = type.kind == Kind::transient || anyPart(type, &Type::holdsTransient);
    type.boundToBuild =
        type.holdsTransient || type.mayPointIntoBuild || anyPart(type, &Type::boundToBuild);
    GraftValueOps& ops = type.ops;
    const std::array given{ops.copy != nullptr, ops.move != nullptr, ops.assign != nullptr,
                           ops.destroy != nullptr};
    const auto count = std::count(given.begin(), given.end(), true);
    if (count != 0 && (count != std::ssize(given) || ops.construct == nullptr)) {
        return badDescription(
            "it needs all of construct, copy, move, assign and destroy, or none of the "
            "last four");
    }
    for (const Field& field : type.fields) {
        if (count == 0 && field.type->ops.destroy != nullptr) {
            return badDescription("it has no value operations, but its field ", field.name,
                                  " needs them");
        }
    }
    type.plain = count == 0 && isMadeOfPlainParts(type);
    type.hasNonPlainPart = anyPart(type, std::not_fn(&Type::plain));
    return {};
}

/// Subtracts the number of the type's parts from `parts`.
bool fitsWithin(const Type& type, unsigned levels, std::size_t& parts) {
    return levels > 0 && parts > 0 && --parts > 0 &&
           !anyPart(type, [&](const Type& part) { return !fitsWithin(part, levels - 1, parts); });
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

Status encodeDefault(const std::shared_ptr<Type>& type) {
    const Result<Instance> made = Instance::make(type);
    Result<Value> encoded = made ? encode(*type, made->data()) : made.error();
    if (!encoded) {
        return within(encoded.error(), "the default of ", type->name, ": ");
    }
    type->defaults = std::move(*encoded);
    return {};
}

}  // namespace

Result<GraftTypeRef> TypeSet::add(const GraftTypeDesc& desc) {
    if (desc.kind >= describedKinds) {
        return failure(GRAFT_ERROR_UNSUPPORTED, "this host does not know the kind ", desc.kind);
    }
    auto type = std::make_shared<Type>();
    type->kind = static_cast<Kind>(firstDescribedKind + desc.kind);
    type->name = view(desc.name);
    type->size = std::max(desc.size, 1U);
    type->alignment = std::max(desc.alignment, 1U);
    type->toolchain = desc.toolchain;
    type->length = desc.length;
    type->version = type->kind == Kind::structure ? std::max(desc.version, 1U) : 1;
    type->pluginGuard = pluginGuard_;
    type->migrate = desc.migrate;
    type->decode = desc.decode;
    type->wasReached = desc.wasReached;
    type->onlyData = desc.onlyData != 0;
    type->mayPointIntoBuild =
        desc.boundToBuild != 0 || (type->kind == Kind::codec && desc.toolchain == 0);
    type->ops = readStruct(desc.ops);
    type->container = readStruct(desc.container);
    Status status = lacksSize(desc.ops) || lacksSize(desc.container)
                        ? badDescription("a table of its operations has no structSize")
                        : readParts(desc, *type);
    status = status ? checkExtent(*type) : status;
    status = status ? checkOperations(*type) : status;
    if (!status) {
        return within(status.error(), type->name.empty() ? "a field's type" : type->name, ": ");
    }
    type->name = describedName(*type);

    std::vector<std::size_t>& namesakes = places_[std::string(view(desc.name))];
    const std::size_t* earlier = findIf(namesakes, [&](std::size_t place) {
        return types_[place]->kind == type->kind &&
               (type->kind == Kind::structure || sameLayout(*types_[place], *type));
    });
    if (earlier != nullptr && !sameLayout(*types_[*earlier], *type)) {
        return failure(GRAFT_ERROR_DUPLICATE, "two different types are named ", type->name);
    }
    if (earlier != nullptr) {
        return static_cast<GraftTypeRef>(firstDescribed + *earlier);
    }
    if (status = type->kind == Kind::structure ? encodeDefault(type) : Status(); !status) {
        return status.error();
    }
    types_.push_back(type);
    if (!view(desc.name).empty() && (type->kind == Kind::structure || isEnum(*type))) {
        namesakes.push_back(types_.size() - 1);
    }
    return static_cast<GraftTypeRef>(firstDescribed + types_.size() - 1);
}

std::vector<TypePtr> TypeSet::structs() const {
    std::vector<TypePtr> found;
    std::copy_if(types_.begin(), types_.end(), std::back_inserter(found),
                 [](const TypePtr& type) { return type->kind == Kind::structure; });
    return found;
}

Status TypeSet::readParts(const GraftTypeDesc& desc, Type& type) const {
    if (type.size > Type::mostBytes || type.alignment > mostAlignment) {
        return failure(GRAFT_ERROR_OVER_LIMIT, "a type may have 1 MiB, aligned to 4096 at most");
    }
    if (!std::has_single_bit(type.alignment) || type.size % type.alignment != 0) {
        return badDescription("its alignment must be a power of two that divides its size");
    }
    if (hasNamedParts(type)) {
        return readFields(desc, type);
    }
    if (!hasParts(type)) {
        return {};
    }
    const Result<TypePtr> element = find(desc.element);
    const Result<TypePtr> key = shapeOf(type) == Shape::map ? find(desc.key) : TypePtr();
    if (!element || !key) {
        return element ? key.error() : element.error();
    }
    type.element = *element;
    type.key = *key;
    if (type.kind == Kind::array && std::uint64_t{type.length} * type.element->size != type.size) {
        return badDescription("an array's size must be that of its elements together");
    }
    return isEnum(type) ? readMembers(desc, type) : Status();
}

Status TypeSet::readFields(const GraftTypeDesc& desc, Type& type) const {
    if (Status status = isStruct(type) ? checkName("a type", type.name) : Status(); !status) {
        return status;
    }
    if (isStruct(type) && type.name.starts_with('@')) {
        return badDescription("a name that begins with @ is that of a script slot");
    }
    const AbiArray fields(desc.fields, desc.fieldCount, desc.fieldStride);
    if (Status status = fields.check("fields"); !status) {
        return status;
    }
    if (!isStruct(type) && fields.size() == 0) {
        return badDescription("a ", traitsOf(type).word, " needs an alternative");
    }
    for (std::size_t i = 0; i < fields.size(); ++i) {
        const Result<TypePtr> part = find(fields[i].type);
        if (!part) {
            return part.error();
        }
        Field field{isStruct(type) ? std::string(view(fields[i].name)) : (*part)->name, *part,
                    isStruct(type) ? fields[i].offset : 0};
        if (findField(type, field.name) != nullptr) {
            return badDescription("it has two ", isStruct(type) ? "fields" : "alternatives",
                                  " named ", field.name);
        }
        if (Status status = isStruct(type) ? checkPlacement(type, field) : Status(); !status) {
            return status;
        }
        type.fields.push_back(std::move(field));
    }
    return {};
}

Result<TypePtr> TypeSet::find(GraftTypeRef type) const {
    if (type >= firstDescribed && type - firstDescribed < types_.size()) {
        return TypePtr(types_[type - firstDescribed]);
    }
    if (TypePtr builtin = builtinType(type)) {
        return builtin;
    }
    return badDescription("the type reference ", type, " did not come from addType");
}

Result<TypePtr> TypeSet::findStruct(GraftTypeRef type) const {
    Result<TypePtr> found = find(type);
    if (found && (*found)->kind != Kind::structure) {
        return badDescription("a struct is needed, not ", (*found)->name);
    }
    return found;
}

Result<Type*> TypeSet::findForOptions(GraftTypeRef type) {
    Result<TypePtr> found = find(type);
    found = found && isEnum(**found) ? found : findStruct(type);
    return found ? Result<Type*>(types_[type - firstDescribed].get()) : found.error();
}

}  // namespace graft::host
