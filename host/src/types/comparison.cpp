#include "types/comparison.hpp"

namespace graft::host {
namespace {

/// The other flags are missing from the same containers of a plugin for ABI 1.
bool sameBehaviour(const Type& left, const Type& right) {
    return isSet(left) == isSet(right) && isMultimap(left) == isMultimap(right) &&
           left.period == right.period;
}

/// `visits` is null to stop at references.
bool hasLayoutOf(const Type& left, const Type& right, Visits* visits) {
    if (left.kind == Kind::reference || right.kind == Kind::reference) {
        return visits == nullptr ? left.name == right.name
                                 : !visits->enter(resolved(left), resolved(right)) ||
                                       hasLayoutOf(resolved(left), resolved(right), visits);
    }
    const auto samePlace = [](const Field& one, const Field& other) {
        return one.name == other.name && one.offset == other.offset;
    };
    bool same = left.kind == right.kind && left.size == right.size &&
                left.alignment == right.alignment && left.toolchain == right.toolchain &&
                left.plain == right.plain && left.version == right.version &&
                left.length == right.length && left.members == right.members &&
                sameBehaviour(left, right) &&
                std::ranges::equal(left.fields, right.fields, samePlace);
    for (std::size_t slot = 0; same && &left != &right && slot < partCount(left); ++slot) {
        same = hasLayoutOf(*partAt(left, slot), *partAt(right, slot), visits);
    }
    return same;
}

bool hasShapeOf(const Type& left, const Type& right, Visits& visits) {
    const Type& one = neutralOf(left);
    const Type& other = neutralOf(right);
    const auto isAlike = [&](const TypePtr& first, const TypePtr& second) {
        return first && second ? hasShapeOf(*first, *second, visits) : first == second;
    };
    const auto isStored = [](const Field& field) { return field.type->kind != Kind::transient; };
    const auto isInOther = [&](const Field& field) {
        const Field* match = findField(other, field.name);
        return !isStored(field) || (match != nullptr && isAlike(field.type, match->type));
    };
    return !visits.enter(one, other) ||
           ((one.kind == other.kind || (isStruct(one) && isStruct(other))) &&
            (!isNumber(one) || one.size == other.size) && one.version == other.version &&
            one.length == other.length && one.members == other.members &&
            sameBehaviour(one, other) && isAlike(one.key, other.key) &&
            isAlike(one.element, other.element) && std::ranges::all_of(one.fields, isInOther) &&
            std::ranges::count_if(one.fields, isStored) ==
                std::ranges::count_if(other.fields, isStored));
}

}  // namespace

bool sameLayout(const Type& left, const Type& right) {
    Visits visits;
    return hasLayoutOf(left, right, &visits);
}

bool agreeInLayout(const Type& left, const Type& right) {
    return hasLayoutOf(left, right, nullptr);
}

bool sameShape(const Type& left, const Type& right) {
    Visits visits;
    return hasShapeOf(left, right, visits);
}

}  // namespace graft::host
