#include "save/value_difference.hpp"

#include "types/field_mapping.hpp"
#include "types/spelling.hpp"

#include <cmath>

namespace graft::host {
namespace {

std::optional<Difference> under(std::string_view step, std::optional<Difference> found) {
    if (found) {
        const bool joins = found->field.empty() || found->field.starts_with('[');
        found->field = concat(step, joins ? "" : ".", found->field);
    }
    return found;
}

template <class Real>
bool isNaNOf(const Value& value) {
    return value.as<Real>() != nullptr && std::isnan(*value.as<Real>());
}

/// As in the hash, zero differs from minus zero, and all NaNs are alike.
bool isSameScalar(const Value& first, const Value& second) {
    if ((isNaNOf<float>(first) && isNaNOf<float>(second)) ||
        (isNaNOf<double>(first) && isNaNOf<double>(second))) {
        return true;
    }
    const bool isReal = first.as<float>() != nullptr || first.as<double>() != nullptr;
    return first == second && (!isReal || toExactJson(first) == toExactJson(second));
}

const Value& orNull(const Value* value) {
    static const Value null;
    return value != nullptr ? *value : null;
}

}  // namespace

ValueComparer::ValueComparer(const Catalog& catalog, const Manifest& manifest)
    : catalog_(&catalog), stored_(catalog.types().size()) {
    for (const auto& [name, type] : manifest.types) {
        stored_[type.index] = type.prototype ? &type.prototype->type() : nullptr;
    }
}

std::optional<Difference> ValueComparer::compare(TypeIndex type, const Value& first,
                                                 const Value& second) const {
    const Type& current = catalog_->type(type).prototype->type();
    std::optional<Difference> found =
        any({stored_[type] != nullptr ? stored_[type] : &current, &current}, first, second);
    if (found) {
        found->type = catalog_->type(type).name;
    }
    return found;
}

std::optional<Difference> ValueComparer::any(TypePair types, const Value& first,
                                             const Value& second) const {
    if (types.current != nullptr) {
        types = {&coreOf(*types.saved), &coreOf(*types.current)};
    }
    if (first.as<Value::List>() != nullptr && second.as<Value::List>() != nullptr) {
        return lists(types, *first.as<Value::List>(), *second.as<Value::List>());
    }
    if (first.as<Value::Object>() != nullptr && second.as<Value::Object>() != nullptr) {
        return types.current != nullptr ? objects(types, first, second) : entries(first, second);
    }
    return isSameScalar(first, second)
               ? std::nullopt
               : std::optional(Difference{.first = first, .second = second});
}

std::optional<Difference> ValueComparer::lists(TypePair types, const Value::List& first,
                                               const Value::List& second) const {
    // The pairs of a map are lists too, and are compared whole.
    if (types.current != nullptr && isSequence(*types.current) && isSequence(*types.saved)) {
        types = {types.saved->element.get(), types.current->element.get()};
    }
    for (std::size_t i = 0; i < std::max(first.size(), second.size()); ++i) {
        if (i >= first.size() || i >= second.size()) {
            return Difference{.field = concat("[", i, "]"),
                              .first = i < first.size() ? first[i] : Value(),
                              .second = i < second.size() ? second[i] : Value()};
        }
        if (std::optional<Difference> found = any(types, first[i], second[i])) {
            return under(concat("[", i, "]"), std::move(found));
        }
    }
    return {};
}

std::optional<ValueComparer::TypePair> ValueComparer::memberOf(TypePair types,
                                                               std::string_view name) {
    if (types.current == nullptr) {
        return types;
    }
    if (const Field* field = findField(*types.current, name)) {
        const Field* source = sourceOf(*field, *types.current, *types.saved);
        if (source == nullptr && isStruct(*types.current) && isStruct(*types.saved)) {
            return std::nullopt;
        }
        return TypePair{(source != nullptr ? source : field)->type.get(), field->type.get()};
    }
    return types.current->element && types.saved->element
               ? TypePair{types.saved->element.get(), types.current->element.get()}
               : types;
}

std::optional<Difference> ValueComparer::objects(TypePair types, const Value& first,
                                                 const Value& second) const {
    for (const Value* side : {&first, &second}) {
        for (const auto& [name, content] : *side->as<Value::Object>()) {
            const std::optional<TypePair> part = memberOf(types, name);
            if (!part || (side == &second && first.find(name) != nullptr)) {
                continue;
            }
            if (auto found = any(*part, orNull(first.find(name)), orNull(second.find(name)))) {
                return under(name, std::move(found));
            }
        }
    }
    return {};
}

std::optional<Difference> ValueComparer::entries(const Value& first, const Value& second) const {
    const auto* name = orNull(first.find("type")).as<std::string>();
    const std::optional<TypeIndex> type =
        name != nullptr ? catalog_->findType(*name) : std::nullopt;
    if (type && first.find("value") != nullptr && orNull(second.find("type")) == *name) {
        return catalog_->type(*type).owner != noPlugin
                   ? compare(*type, *first.find("value"), orNull(second.find("value")))
                   : std::nullopt;
    }
    std::optional<Difference> found = objects({}, first, second);
    const auto* actor = orNull(first.find("actor")).as<Value::Handle>();
    if (found && actor != nullptr && actor->actor != 0) {
        found->actor = formatHandle(actor->actor);
    }
    if (found) {
        found->type.clear();
    }
    return found;
}

std::string summarise(const Difference& difference) {
    const auto brief = [](const Value& value) {
        constexpr std::size_t longest = 200;
        const std::string text = value.isNull() ? "nothing" : toExactJson(value);
        return text.size() <= longest ? text : concat(text.substr(0, longest), "...");
    };
    const bool joins =
        difference.type.empty() || difference.field.empty() || difference.field.starts_with('[');
    const std::string part = concat(difference.type, joins ? "" : ".", difference.field);
    return concat(difference.frame > difference.equalAt + 1
                      ? concat("frames ", difference.equalAt + 1, " to ", difference.frame)
                      : concat("frame ", difference.frame),
                  ": ", difference.actor.empty() ? "" : concat("actor ", difference.actor),
                  difference.actor.empty() || part.empty() ? "" : ", ", part, ": ",
                  brief(difference.first), ", then ", brief(difference.second));
}

Value toValue(const Difference& difference) {
    return Value::Object{{"frame", difference.frame},  {"equalAt", difference.equalAt},
                         {"actor", difference.actor},  {"type", difference.type},
                         {"field", difference.field},  {"first", difference.first},
                         {"second", difference.second}};
}

}  // namespace graft::host
