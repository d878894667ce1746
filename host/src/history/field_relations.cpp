#include "history/field_relations.hpp"

#include "base/text.hpp"
#include "types/encode.hpp"
#include "types/field_path.hpp"
#include "types/instance.hpp"
#include "types/numbers.hpp"
#include "world/by_name.hpp"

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

/// The value as the running builds would give it, with the present names of its parts.
Result<Value> respelled(const Value& value, const Type* type, DecodeRules rules = {}) {
    // Some types, such as a C array of strings, cannot be made alone.
    if (type == nullptr || value.isNull() || !hasParts(*type) || type->isFamily ||
        (!type->plain && type->ops.construct == nullptr)) {
        return value;
    }
    const Result<Instance> made = Instance::make(TypePtr(TypePtr(), type));
    const Status status =
        made ? Decoder(std::move(rules)).decode(*type, made->data(), value, type->name)
             : made.error();
    return status ? encode(*type, made->data()) : status.error();
}

/// A value that the running builds cannot hold stays as it is.
Value inPresentNames(const Value& value, const Type* type) {
    const Result<Value> present = respelled(value, type);
    return present ? *present : value;
}

/// Only the value of a variant, or of a field of unknown `type`, is unwrapped.
Result<bool> areValuesRelated(const Value& field, const Type* type, Relation relation,
                              const Value& typed, const Storage& storage) {
    if (field.isNull() || typed.isNull()) {
        return relation ==
               (areAlikeIn(field, typed, &storage) ? Relation::equal : Relation::unequal);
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

Result<bool> areMembersRelated(const Value& field, const Type& type, Relation relation,
                               const Value& typed, const Storage& storage) {
    const Result<Value> wanted = numberOfMember(type, typed);
    if (!wanted) {
        return wanted.error();
    }
    // The field may be an empty optional, or hold a member that the running builds lack.
    const Result<Value> held = numberOfMember(type, field);
    return held ? areValuesRelated(*held, nullptr, relation, *wanted, storage)
                : Result(relation == Relation::unequal);
}

}  // namespace

bool areAlike(const Value& one, const Value& other) {
    return areAlikeIn(one, other, nullptr);
}

bool areAlikeButForNames(const Value& one, const Value& other, const Type* type) {
    return areAlike(one, other) || areAlike(inPresentNames(one, type), inPresentNames(other, type));
}

Result<bool> isRelated(const Value& field, const Type* type, Relation relation, const Value& typed,
                       const Storage& storage) {
    if (type != nullptr && isEnum(*type) && !typed.isNull()) {
        return areMembersRelated(field, *type, relation, typed, storage);
    }
    if (typed.as<Value::List>() == nullptr && typed.as<Value::Object>() == nullptr) {
        return areValuesRelated(field, type, relation, typed, storage);
    }
    // An actor that is named need not live in each frame.
    bool lacksActor = false;
    const auto find = [&](std::string_view name) {
        Result<GraftActor> actor = findActor(storage, name);
        lacksActor = lacksActor || !actor;
        return actor;
    };
    const Result<Value> wanted = respelled(typed, type, {.findActor = find});
    if (!wanted && !lacksActor) {
        return wanted.error();
    }
    return areValuesRelated(inPresentNames(field, type), type, relation, wanted ? *wanted : typed,
                            storage);
}

}  // namespace graft::host
