#include "persist/value_difference.hpp"

#include "persist/spelling.hpp"
#include "schema/lineage.hpp"

namespace graft::host {
namespace {

std::optional<Difference> under(std::string_view step, std::optional<Difference> found) {
    if (found) {
        const bool joins = found->field.empty() || found->field.starts_with('[');
        found->field = concat(step, joins ? "" : ".", found->field);
    }
    return found;
}

/// Unlike `==`, it tells zero from minus zero, as the hash does.
bool isSameScalar(const Value& first, const Value& second) {
    return first == second && (first.as<float>() == nullptr && first.as<double>() == nullptr
                                   ? true
                                   : toExactJson(first) == toExactJson(second));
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
    const Type& now = catalog_->type(type).prototype->type();
    std::optional<Difference> found =
        any({stored_[type] != nullptr ? stored_[type] : &now, &now}, first, second);
    if (found) {
        found->type = catalog_->type(type).name;
    }
    return found;
}

std::optional<Difference> ValueComparer::compare(const Value& first, const Value& second) const {
    return any({}, first, second);
}

std::optional<Difference> ValueComparer::any(Builds types, const Value& first,
                                             const Value& second) const {
    if (types.now != nullptr) {
        types = {&coreOf(*types.then), &coreOf(*types.now)};
    }
    if (first.as<Value::List>() != nullptr && second.as<Value::List>() != nullptr) {
        return lists(types, *first.as<Value::List>(), *second.as<Value::List>());
    }
    if (first.as<Value::Object>() != nullptr && second.as<Value::Object>() != nullptr) {
        return types.now != nullptr ? objects(types, first, second) : entries(first, second);
    }
    return isSameScalar(first, second)
               ? std::nullopt
               : std::optional(Difference{.first = first, .second = second});
}

std::optional<Difference> ValueComparer::lists(Builds types, const Value::List& first,
                                               const Value::List& second) const {
    // The pairs of a map are lists too, and are compared whole.
    if (types.now != nullptr && isSequence(*types.now) && isSequence(*types.then)) {
        types = {types.then->element.get(), types.now->element.get()};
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

std::optional<ValueComparer::Builds> ValueComparer::memberOf(Builds types, std::string_view name) {
    if (types.now == nullptr) {
        return types;
    }
    if (const Field* field = findField(*types.now, name)) {
        const Field* source = sourceOf(*field, *types.now, *types.then);
        if (source == nullptr && isStruct(*types.now) && isStruct(*types.then)) {
            return std::nullopt;
        }
        return Builds{(source != nullptr ? source : field)->type.get(), field->type.get()};
    }
    return types.now->element && types.then->element
               ? Builds{types.then->element.get(), types.now->element.get()}
               : types;
}

std::optional<Difference> ValueComparer::objects(Builds types, const Value& first,
                                                 const Value& second) const {
    for (const Value* side : {&first, &second}) {
        for (const auto& [name, content] : *side->as<Value::Object>()) {
            const std::optional<Builds> part = memberOf(types, name);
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
