#include "types/type_set.hpp"

#include "base/text.hpp"
#include "types/abi_struct.hpp"
#include "types/closure.hpp"
#include "types/comparison.hpp"
#include "types/durations.hpp"
#include "types/encode.hpp"
#include "types/instance.hpp"
#include "types/subclasses.hpp"
#include "types/type_checks.hpp"
#include "value/name.hpp"

#include <algorithm>
#include <bit>

namespace graft::host {
namespace {

constexpr GraftTypeRef firstDescribed = 256;
constexpr std::uint32_t mostAlignment = 4096;

Kind kindOf(GraftKind described) {
    switch (described) {
        case GRAFT_KIND_TUPLE:
            return Kind::structure;
        case GRAFT_KIND_REFERENCE:
            return Kind::reference;
        case GRAFT_KIND_POLYMORPHIC:
            return Kind::optional;
        default:
            return static_cast<Kind>(static_cast<GraftKind>(Kind::structure) + described);
    }
}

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

std::shared_ptr<Type> TypeSet::read(const GraftTypeDesc& desc) const {
    auto type = std::make_shared<Type>();
    type->kind = kindOf(desc.kind);
    type->isTuple = desc.kind == GRAFT_KIND_TUPLE;
    type->flags = desc.flags;
    type->name = view(desc.name);
    type->size = std::max(desc.size, 1U);
    type->alignment = std::max(desc.alignment, 1U);
    type->toolchain = desc.toolchain;
    type->length = desc.length;
    type->version = type->kind == Kind::structure ? std::max(desc.version, 1U) : 1;
    type->pluginGuard = pluginGuard_;
    type->migrate = desc.migrate;
    type->decode = desc.decode;
    type->decodesItself = desc.decode != nullptr;
    type->wasReached = desc.wasReached;
    type->onlyData = desc.onlyData != 0;
    type->mayPointIntoBuild =
        desc.boundToBuild != 0 || (type->kind == Kind::codec && desc.toolchain == 0);
    type->ops = type->kind != Kind::reference ? readStruct(desc.ops) : GraftValueOps{};
    type->container = readStruct(desc.container);
    return type;
}

Result<GraftTypeRef> TypeSet::add(const GraftTypeDesc& desc) {
    if (desc.kind > GRAFT_KIND_POLYMORPHIC) {
        return failure(GRAFT_ERROR_UNSUPPORTED, "this host does not know the kind ", desc.kind);
    }
    if (desc.kind == GRAFT_KIND_DURATION || desc.kind == GRAFT_KIND_POLYMORPHIC) {
        return desc.kind == GRAFT_KIND_DURATION ? addDuration(desc) : addPointer(desc);
    }
    return keep(read(desc), desc);
}

Result<GraftTypeRef> TypeSet::addDuration(const GraftTypeDesc& desc) {
    const Result<TypePtr> number = find(desc.element);
    if (!number) {
        return number.error();
    }
    std::shared_ptr<Type> made = durationOf(**number, {desc.numerator, desc.denominator});
    if (!made) {
        return badDescription("a duration needs a number, and a positive fraction of a second");
    }
    return append(std::move(made));
}

Result<GraftTypeRef> TypeSet::addPointer(const GraftTypeDesc& desc) {
    if (const Status status = checkName("a base", view(desc.name)); !status) {
        return status.error();
    }
    const auto reference = std::make_shared<Type>();
    const std::shared_ptr<Type>& family = familyOf(view(desc.name));
    reference->kind = Kind::reference;
    reference->name = family->name;
    reference->plain = false;
    reference->target = TypePtr(TypePtr(), family.get());
    deriveTraits(*reference);
    types_.push_back(reference);

    const std::shared_ptr<Type> type = read(desc);
    type->element = reference;
    type->container.element = nullptr;
    return keep(type, desc);
}

const std::shared_ptr<Type>& TypeSet::familyOf(std::string_view base) {
    const std::string name = familyName(base);
    if (const auto* known =
            findIf(families_, [&](const auto& each) { return each->name == name; })) {
        return *known;
    }
    Type& family = *families_.emplace_back(std::make_shared<Type>());
    family.kind = Kind::variant;
    family.name = name;
    family.pluginGuard = pluginGuard_;
    family.isFamily = family.isReferenced = family.hasNonPlainPart = true;
    family.plain = false;
    // Another plugin may add a subclass that has any of these.
    family.hasReference = family.hasFamily = family.isWritableWhenConst = true;
    family.holdsTransient = family.mayPointIntoBuild = family.boundToBuild = true;
    return families_.back();
}

Status TypeSet::addSubclass(const GraftSubclassDesc& desc) {
    const Result<TypePtr> type = findStruct(desc.type);
    if (const Status status = type ? checkName("a base", view(desc.base)) : type.error(); !status) {
        return within(status.error(), "a subclass: ");
    }
    if (desc.emplace == nullptr || desc.find == nullptr) {
        return badDescription("the subclass ", (*type)->name, " lacks one of its functions");
    }
    if (Type& family = *familyOf(view(desc.base)); findField(family, (*type)->name) == nullptr) {
        family.fields.push_back(
            {.name = (*type)->name, .type = *type, .emplace = desc.emplace, .find = desc.find});
    }
    return {};
}

Result<GraftTypeRef> TypeSet::keep(const std::shared_ptr<Type>& type, const GraftTypeDesc& desc) {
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
        return types_[place]->kind == type->kind && !type->isTuple &&
               (type->kind == Kind::structure || agreeInLayout(*types_[place], *type));
    });
    if (earlier != nullptr) {
        Type& known = *types_[*earlier];
        if (!agreeInLayout(known, *type)) {
            return failure(GRAFT_ERROR_DUPLICATE, "two different types are named ", type->name);
        }
        if (known.isCopiedByParts && (!type->isCopiedByParts || type->ops.move != nullptr)) {
            known.ops = type->ops;
            known.isCopiedByParts = type->isCopiedByParts;
        }
        return static_cast<GraftTypeRef>(firstDescribed + *earlier);
    }
    if (status = isStruct(*type) && !type->hasReference ? encodeDefault(type) : Status(); !status) {
        return status.error();
    }
    const GraftTypeRef added = append(type);
    if (!view(desc.name).empty() && (isNamedStruct(*type) || isEnum(*type))) {
        namesakes.push_back(types_.size() - 1);
    }
    if (type->kind == Kind::reference) {
        unbound_.push_back(type.get());
    }
    bindReferencesTo(type->name);
    return added;
}

GraftTypeRef TypeSet::append(std::shared_ptr<Type> type) {
    types_.push_back(std::move(type));
    return static_cast<GraftTypeRef>(firstDescribed + types_.size() - 1);
}

void TypeSet::bindReferencesTo(const std::string& name) {
    const auto places = unbound_.empty() ? places_.end() : places_.find(name);
    const std::size_t* place =
        places != places_.end()
            ? findIf(places->second, [&](std::size_t each) { return isStruct(*types_[each]); })
            : nullptr;
    if (place == nullptr) {
        return;
    }
    Type& target = *types_[*place];
    for (Type* reference : unbound_) {
        if (reference->name == name && reference->size == target.size &&
            reference->alignment == target.alignment) {
            reference->target = TypePtr(TypePtr(), &target);
            target.isReferenced = true;
            if (std::size_t parts = mostParts; !fitsWithin(target, 2 * Type::mostLevels, parts)) {
                reference->target = nullptr;
            }
        }
    }
    std::erase_if(unbound_, [](const Type* reference) { return reference->target != nullptr; });
}

Status TypeSet::checkReferences() const {
    return unbound_.empty()
               ? Status()
               : badDescription("a reference to ", unbound_.front()->name,
                                " needs a struct of that name, size and alignment, which holds "
                                "itself only inside a container");
}

Status TypeSet::finish() {
    Status status = checkReferences();
    // A trait spreads from a target to its references, and on to the types around those.
    for (bool isSpreading = static_cast<bool>(status); std::exchange(isSpreading, false);) {
        for (const std::shared_ptr<Type>& type : types_) {
            isSpreading = (type->hasReference && deriveTraits(*type)) || isSpreading;
        }
    }
    for (auto type = types_.begin(); status && type != types_.end(); ++type) {
        status = isStruct(**type) && (*type)->hasReference ? encodeDefault(*type) : Status();
    }
    return status;
}

std::vector<TypePtr> TypeSet::families() const {
    return {families_.begin(), families_.end()};
}

std::vector<TypePtr> TypeSet::structs() const {
    std::vector<TypePtr> found;
    std::copy_if(types_.begin(), types_.end(), std::back_inserter(found),
                 [](const TypePtr& type) { return isNamedStruct(*type); });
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
    if (!hasParts(type) || type.element) {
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
    if (found && !isNamedStruct(**found)) {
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
