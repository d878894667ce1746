#include "host/migration/model.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <span>

namespace graft::test::model {
namespace {

const Shape& bare(const Shape& shape) {
    return shape.kind == "codec" ? bare(shape.parts[0]) : shape;
}

bool isReal(const Shape& shape) {
    return shape.kind == "float" || shape.kind == "double";
}

bool hasMember(const Shape& shape, const Value& name) {
    return std::ranges::any_of(shape.members,
                               [&](const auto& member) { return name == member.name; });
}

long double numberIn(const Value& value) {
    return std::visit(
        []<class T>(const T& content) -> long double {
            if constexpr (std::is_arithmetic_v<T>) {
                return static_cast<long double>(content);
            }
            return 0;
        },
        value.data());
}

std::optional<Value> number(const Shape& from, const Value& value, const Shape& to) {
    const long double stored = numberIn(value);
    if (from.unit != 0 && to.unit != 0) {
        const std::uint32_t times = std::max(from.unit / to.unit, 1U);
        const std::uint32_t over = std::max(to.unit / from.unit, 1U);
        return std::fmod(stored, over) == 0 ? exactly(to, stored * times / over) : std::nullopt;
    }
    if (from.kind == "double" && to.kind == "float" && std::abs(stored) <= FLT_MAX) {
        return static_cast<float>(stored);
    }
    return exactly(to, stored);
}

std::optional<Value> scalar(const Shape& from, const Value& value, const Shape& to) {
    const bool isText = from.kind == "string" || from.kind == "enum";
    if (isNumber(from) && isNumber(to)) {
        return number(from, value, to);
    }
    const bool fits =
        (isText && (to.kind == "string" || (to.kind == "enum" && hasMember(to, value)))) ||
        (from.kind == "actor" && to.kind == "actor") ||
        (from.kind == "flags" && to.kind == "flags" &&
         std::ranges::all_of(*value.as<Value::List>(),
                             [&](const Value& name) { return hasMember(to, name); }));
    return fits ? std::optional(value) : std::nullopt;
}

const Shape* fieldNamed(const Shape& shape, const std::string& name) {
    const auto found = std::ranges::find(shape.parts, name, &Shape::field);
    return found != shape.parts.end() && found->kind != "transient" ? &*found : nullptr;
}

const Shape* alternativeNamed(const Shape& shape, const std::string& label) {
    const auto found = std::ranges::find(shape.parts, label, labelOf);
    return found != shape.parts.end() ? &*found : nullptr;
}

/// Whether it is an object of a subclass that the new build lacks.
bool isParked(const Value& value, const Shape& to) {
    const auto* members = value.as<Value::Object>();
    return to.kind == "family" && members != nullptr &&
           alternativeNamed(to, members->front().name) == nullptr;
}

}  // namespace

bool isSequence(const Shape& shape) {
    return shape.kind == "array" || shape.kind == "list" || shape.kind == "linked" ||
           shape.kind == "set";
}

bool isNullable(const Shape& shape) {
    return shape.kind == "optional" || shape.kind == "pointer" || shape.kind == "family";
}

std::optional<Value> containerOf(const Shape& shape, Value::List elements) {
    const auto keyOf = [&](const Value& element) -> const Value& {
        return shape.kind == "set" ? element : element.as<Value::List>()->front();
    };
    if (shape.kind == "set" || shape.kind.ends_with("map")) {
        std::stable_sort(elements.begin(), elements.end(),
                         [&](const Value& a, const Value& b) { return keyOf(a) < keyOf(b); });
        if (shape.kind != "multimap" &&
            std::ranges::adjacent_find(elements, {}, keyOf) != elements.end()) {
            return std::nullopt;
        }
    }
    return shape.kind == "map" ? mapOf(shape.parts[0], elements) : elements;
}

bool isNumber(const Shape& shape) {
    return shape.kind == "bool" || isReal(shape) || shape.kind.starts_with("int") ||
           shape.kind.starts_with("uint");
}

std::string labelOf(const Shape& alternative) {
    return alternative.kind == "struct" ? alternative.name : alternative.kind;
}

Value mapOf(const Shape& key, Value::List pairs) {
    std::sort(pairs.begin(), pairs.end());
    if (isNumber(key)) {
        return pairs;
    }
    Value object = Value::Object{};
    for (const Value& pair : pairs) {
        object.set(*pair.as<Value::List>()->front().as<std::string>(),
                   pair.as<Value::List>()->back());
    }
    return object;
}

std::optional<Value> exactly(const Shape& shape, long double number) {
    if (shape.kind == "float") {
        const bool fits = std::abs(number) <= FLT_MAX && static_cast<float>(number) == number;
        return fits ? std::optional<Value>(static_cast<float>(number)) : std::nullopt;
    }
    if (shape.kind == "double") {
        return static_cast<double>(number) == number
                   ? std::optional<Value>(static_cast<double>(number))
                   : std::nullopt;
    }
    const bool isSigned = shape.kind.starts_with("int");
    const int bits = shape.kind == "bool" ? 1 : std::stoi(shape.kind.substr(isSigned ? 3 : 4));
    const long double limit = std::ldexp(1.0L, isSigned ? bits - 1 : bits);
    if (std::trunc(number) != number || number >= limit || number < (isSigned ? -limit : 0)) {
        return std::nullopt;
    }
    if (shape.kind == "bool") {
        return number == 1;
    }
    return number < 0 ? Value(static_cast<std::int64_t>(number))
                      : Value(static_cast<std::uint64_t>(number));
}

namespace {

/// Of a struct, or of a variant.
Value defaultOfParts(const Shape& shape) {
    Value object = Value::Object{};
    for (const Shape& part :
         std::span(shape.parts).first(shape.kind == "variant" ? 1 : shape.parts.size())) {
        if (part.kind != "transient") {
            object.set(shape.kind == "variant" ? labelOf(part) : part.field, defaultOf(part));
        }
    }
    return object;
}

}  // namespace

Value defaultOf(const Shape& shape) {
    if (shape.kind == "codec") {
        return defaultOf(shape.parts[0]);
    }
    if (isNumber(shape)) {
        return exactly(shape, shape.number).value();
    }
    if (shape.kind == "enum" || shape.kind == "flags") {
        const Value first = shape.members[0].name;
        return shape.kind == "enum" ? first : Value(Value::List(1, first));
    }
    if (isSequence(shape)) {
        return Value::List(shape.kind == "array" ? shape.number : 0, defaultOf(shape.parts[0]));
    }
    if (shape.kind == "struct" || shape.kind == "tuple" || shape.kind == "variant") {
        return defaultOfParts(shape);
    }
    if (shape.kind.ends_with("map")) {
        return containerOf(shape, {}).value();
    }
    if (shape.kind == "actor") {
        return Value::Handle{};
    }
    return shape.kind == "string" ? Value("") : Value();
}

std::optional<Value> Migrator::migrate(const Shape& wrappedFrom, const Value& value,
                                       const Shape& wrappedTo, bool placed) {
    const Shape& from =
        wrappedFrom.kind == "self" ? *before_.at(wrappedFrom.name) : bare(wrappedFrom);
    const Shape& to = wrappedTo.kind == "self" ? *after_.at(wrappedTo.name) : bare(wrappedTo);
    seen_->insert(from.unit != 0 && to.unit != 0 && from.unit != to.unit ? "unit" : wrappedTo.kind);
    if (value.isNull()) {
        return isNullable(to) || to.kind == "actor" ? std::optional(defaultOf(to)) : std::nullopt;
    }
    if (from.kind == "family") {
        return object(from, value, to);
    }
    if (isNullable(from)) {
        return migrate(from.parts[0], value, to, false);
    }
    if (isNullable(to)) {
        return migrate(from, value, to.parts[0], placed);
    }
    if (isSequence(from) && isSequence(to)) {
        return sequence(from, value, to, placed);
    }
    if (from.kind.ends_with("map") && to.kind.ends_with("map")) {
        return map(from, value, to);
    }
    if (from.kind == to.kind && !to.parts.empty()) {
        return to.kind == "variant" ? variant(from, value, to) : structure(from, value, to);
    }
    return scalar(from, value, to);
}

std::optional<Value> Migrator::structure(const Shape& from, const Value& value, const Shape& to) {
    before_[from.name] = &from;
    after_[to.name] = &to;
    Value result = defaultOf(to);
    for (const Shape& field : to.parts) {
        const Shape* source = fieldNamed(from, field.field);
        source = source != nullptr ? source : fieldNamed(from, field.former);
        if (source == nullptr || field.kind == "transient") {
            seen_->insert("added");
            continue;
        }
        const Value& stored = *value.find(source->field);
        if (field.tunable && stored == defaultOf(*source)) {
            seen_->insert(stored != defaultOf(field) ? "retuned" : "kept");
        } else if (const std::optional<Value> migrated = migrate(*source, stored, field)) {
            seen_->insert(source->field == field.field ? "kept" : "renamed");
            result.set(field.field, *migrated);
        } else {
            seen_->insert(force_ ? "reset" : "refused");
            if (!force_) {
                return std::nullopt;
            }
        }
    }
    return result;
}

std::optional<Value> Migrator::sequence(const Shape& from, const Value& value, const Shape& to,
                                        bool placed) {
    Value::List elements = *value.as<Value::List>();
    std::erase_if(elements, [&](const Value& each) {
        return to.kind != "array" && isParked(each, to.parts[0]);
    });
    const bool fromArray = placed && from.kind == "array";
    Value::List result = *defaultOf(to).as<Value::List>();
    result.resize(to.kind == "array" ? result.size() : elements.size());
    for (std::size_t i = 0; i < elements.size(); ++i) {
        if (i >= result.size()) {
            if (!fromArray || elements[i] != defaultOf(from.parts[0])) {
                return std::nullopt;
            }
            seen_->insert("shrunk");
        } else if (const auto element = migrate(from.parts[0], elements[i], to.parts[0],
                                                fromArray && to.kind == "array")) {
            result[i] = *element;
        } else {
            return std::nullopt;
        }
    }
    return containerOf(to, result);
}

std::optional<Value> Migrator::object(const Shape& from, const Value& value, const Shape& to) {
    if (to.kind != "family") {
        return std::nullopt;
    }
    if (isParked(value, to)) {
        seen_->insert("subclass parked");
        return Value();
    }
    return variant(from, value, to);
}

std::optional<Value> Migrator::map(const Shape& from, const Value& value, const Shape& to) {
    Value::List pairs =
        value.as<Value::List>() != nullptr ? *value.as<Value::List>() : Value::List();
    if (const auto* members = value.as<Value::Object>()) {
        for (const auto& [name, content] : *members) {
            pairs.emplace_back(Value::List{name, content});
        }
    }
    std::erase_if(pairs, [&](const Value& pair) {
        return isParked(pair.as<Value::List>()->back(), to.parts[1]);
    });
    for (Value& pair : pairs) {
        for (std::size_t half = 0; half < 2; ++half) {
            Value& part = (*pair.as<Value::List>())[half];
            const std::optional<Value> migrated =
                migrate(from.parts[half], part, to.parts[half], false);
            if (!migrated) {
                return std::nullopt;
            }
            part = *migrated;
        }
    }
    return containerOf(to, pairs);
}

std::optional<Value> Migrator::variant(const Shape& from, const Value& value, const Shape& to) {
    const auto& [label, content] = value.as<Value::Object>()->front();
    const Shape& held = *alternativeNamed(from, label);
    const Shape* heir = alternativeNamed(to, label);
    const auto place = static_cast<std::size_t>(&held - from.parts.data());
    if (heir == nullptr && held.kind != "struct" && place < to.parts.size() &&
        to.parts[place].kind != "struct" &&
        alternativeNamed(from, labelOf(to.parts[place])) == nullptr) {
        seen_->insert("alternative retyped");
        heir = &to.parts[place];
    }
    const std::optional<Value> migrated =
        heir != nullptr ? migrate(held, content, *heir) : std::nullopt;
    if (!migrated) {
        return std::nullopt;
    }
    return Value(Value::Object{{labelOf(*heir), *migrated}});
}

}  // namespace graft::test::model
