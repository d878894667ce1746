#include "history/field_reader.hpp"

#include "world/by_name.hpp"

#include <graft/host/json.hpp>

#include <cmath>
#include <compare>

namespace graft::host {
namespace {

std::optional<long double> numberIn(const Value& value) {
    return std::visit(
        []<class T>(const T& content) -> std::optional<long double> {
            if constexpr (std::is_arithmetic_v<T> && !std::is_same_v<T, bool>) {
                return static_cast<long double>(content);
            } else {
                return std::nullopt;
            }
        },
        value.data());
}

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

}  // namespace

FieldReader::FieldReader(const Storage& present, const Timeline& timeline, const PastField& field)
    : actor_(field.actor),
      spellings_(spellingsOf({field.component, field.path}, present.catalog(), timeline)),
      label_(
          concat(field.actor, "'s ", field.component, field.path.empty() ? "" : ".", field.path)) {
    const Result<GraftActor> actor = findActor(present, field.actor);
    const Result<Value> value =
        actor ? readComponent(present, *actor, field.component, field.path) : actor.error();
    actor_ = actor ? formatHandle(*actor) : actor_;
    wasFound_ = static_cast<bool>(value);
    failure_ = value ? Status() : value.error();
}

Value FieldReader::read(const Storage& storage) {
    const Result<GraftActor> actor = findActor(storage, actor_);
    for (auto each = spellings_.begin(); actor && each != spellings_.end(); ++each) {
        if (Result<Value> value = readComponent(storage, *actor, each->component, each->path)) {
            wasFound_ = true;
            return std::move(*value);
        }
    }
    return {};
}

bool areAlike(const Value& one, const Value& other) {
    return areAlikeIn(one, other, nullptr);
}

Result<bool> isRelated(const Value& field, Relation relation, const Value& typed,
                       const Storage& storage) {
    if (field.isNull() || typed.isNull()) {
        const bool areSame = areAlikeIn(field, typed, &storage);
        return relation == Relation::equal
                   ? areSame
                   : relation == Relation::unequal && typed.isNull() && !areSame;
    }
    // A variant, such as a value of a script's data, counts as what it holds.
    if (const auto* const held = field.as<Value::Object>();
        held != nullptr && held->size() == 1 && typed.as<Value::Object>() == nullptr) {
        const Result<bool> holds = isRelated(held->front().value, relation, typed, storage);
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

}  // namespace graft::host
