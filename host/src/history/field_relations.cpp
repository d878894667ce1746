#include "history/field_relations.hpp"

#include "types/field_path.hpp"
#include "types/numbers.hpp"

#include <graft/host/json.hpp>

#include <array>
#include <cmath>
#include <compare>

namespace graft::host {
namespace {

/// Nothing unless both are numbers. A typed 0.1 is the float that lies nearest.
std::optional<std::partial_ordering> compareNumbers(const Value& one, const Value& other) {
    const std::optional<long double> left = numberIn(one);
    const std::optional<long double> right = numberIn(other);
    if (!left || !right) {
        return std::nullopt;
    }
    const bool asFloats = one.as<float>() != nullptr || other.as<float>() != nullptr;
    return asFloats ? static_cast<float>(*left) <=> static_cast<float>(*right) : *left <=> *right;
}

/// With a `storage`, a text in `other` may stand for an actor.
bool areAlikeIn(const Value& one, const Value& other, const Storage* storage) {
    const auto areElementsAlike = [&](const Value& left, const Value& right) {
        return areAlikeIn(left, right, storage);
    };
    if (const std::optional<std::partial_ordering> order = compareNumbers(one, other)) {
        return std::is_eq(*order) || (std::isnan(*numberIn(one)) && std::isnan(*numberIn(other)));
    }
    if (const auto* handle = one.as<Value::Handle>(); handle != nullptr && storage != nullptr) {
        const auto* const text = other.as<std::string>();
        return text != nullptr ? *text == formatHandle(handle->actor) ||
                                     (handle->actor != 0 && *text == storage->label(handle->actor))
                               : one == other || (other.isNull() && handle->actor == 0);
    }
    if (one.as<Value::List>() != nullptr && other.as<Value::List>() != nullptr) {
        return std::ranges::equal(*one.as<Value::List>(), *other.as<Value::List>(),
                                  areElementsAlike);
    }
    const auto* const members = one.as<Value::Object>();
    if (members == nullptr || other.as<Value::Object>() == nullptr) {
        return one == other;
    }
    return members->size() == other.as<Value::Object>()->size() &&
           std::ranges::all_of(*members, [&](const Value::Member& member) {
               const Value* const namesake = other.find(member.name);
               return namesake != nullptr && areElementsAlike(member.value, *namesake);
           });
}

/// The number that an enum's name, present or former, or a list of flags stands for.
Result<Value> numberOfMember(const Type& type, const Value& value) {
    std::uint64_t bytes = 0;
    const Status status = decodeScalar(type, &bytes, value, {});
    return status ? Result(integerValue(*type.element, loadBits(*type.element, &bytes)))
                  : status.error();
}

/// Only the value of a variant, or of a field of unknown `type`, is unwrapped.
Result<bool> areValuesRelated(const Value& field, const Type* type, Relation relation,
                              const Value& typed, const Storage& storage) {
    if (field.isNull() || typed.isNull()) {
        const bool areSame = areAlikeIn(field, typed, &storage);
        return relation == Relation::equal
                   ? areSame
                   : relation == Relation::unequal && typed.isNull() && !areSame;
    }
    // A variant, such as a value of a script's data, counts as what it holds.
    if (const auto* const held = field.as<Value::Object>();
        held != nullptr && held->size() == 1 && typed.as<Value::Object>() == nullptr &&
        (type == nullptr || shapeOf(*type) == Shape::choice)) {
        const Result<bool> holds = isRelated(
            held->front().value, type != nullptr ? typeAtPath(*type, held->front().name) : nullptr,
            relation, typed, storage);
        return holds ? *holds : relation == Relation::unequal;
    }
    std::optional<std::partial_ordering> order = compareNumbers(field, typed);
    if (field.as<std::string>() != nullptr && typed.as<std::string>() != nullptr) {
        order = *field.as<std::string>() <=> *typed.as<std::string>();
    }
    const bool isOfOneKind =
        field.data().index() == typed.data().index() ||
        (field.as<Value::Handle>() != nullptr && typed.as<std::string>() != nullptr);
    if (!order && isOfOneKind && (relation == Relation::equal || relation == Relation::unequal)) {
        return areAlikeIn(field, typed, &storage) == (relation == Relation::equal);
    }
    if (!order) {
        return failure(GRAFT_ERROR_BAD_VALUE, "it holds values such as ", toJson(field),
                       isOfOneKind ? ", which have no order" : ", which cannot be compared with ",
                       isOfOneKind ? "" : toJson(typed));
    }
    // In the order of Relation.
    const std::array holds{std::is_eq(*order),   std::is_neq(*order), std::is_lt(*order),
                           std::is_lteq(*order), std::is_gt(*order),  std::is_gteq(*order)};
    return holds[static_cast<std::size_t>(relation)];
}

}  // namespace

bool areAlike(const Value& one, const Value& other) {
    return areAlikeIn(one, other, nullptr);
}

Result<bool> isRelated(const Value& field, const Type* type, Relation relation, const Value& typed,
                       const Storage& storage) {
    if (type == nullptr || !isEnum(*type) || typed.isNull()) {
        return areValuesRelated(field, type, relation, typed, storage);
    }
    const Result<Value> wanted = numberOfMember(*type, typed);
    if (!wanted) {
        return wanted.error();
    }
    const Result<Value> held = numberOfMember(*type, field);
    if (!held) {
        // The field was not there, or held a member that the running builds lack.
        return relation == Relation::unequal && !field.isNull();
    }
    return areValuesRelated(*held, nullptr, relation, *wanted, storage);
}

}  // namespace graft::host
