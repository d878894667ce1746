#include <graft/tools/members.hpp>
#include <graft/tools/schemas.hpp>

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>
#include <memory>

namespace graft::tools {
namespace {

using host::Schema;
using host::Value;

constexpr auto kindNames = std::to_array<std::string_view>(
    {"boolean", "signed", "unsigned", "real", "actor", "string", "enum", "flags", "struct",
     "variant", "array", "list", "optional", "map", "transient"});

constexpr auto schemaFlags = std::to_array<std::pair<std::string_view, bool Schema::*>>(
    {{"duration", &Schema::isDuration},
     {"tuple", &Schema::isTuple},
     {"set", &Schema::isSet},
     {"multimap", &Schema::isMultimap},
     {"polymorphic", &Schema::isPolymorphic}});

/// A type that may hold itself is written once, among the definitions, and named by its place.
class SchemaEncoder {
public:
    Value write(const Schema& schema) {
        Value value = Value::Object{
            {"kind", std::string(kindNames.at(static_cast<std::size_t>(schema.kind)))},
            {"name", schema.name},
            {"size", schema.size},
            {"default", schema.defaults}};
        writeNotes(schema, value);
        if (schema.repeats) {
            value.set("definition", define(schema));
        }
        if (!schema.names.empty()) {
            value.set("names", Value::List(schema.names.begin(), schema.names.end()));
        }
        Value::List parts;
        for (const Schema& part : schema.parts) {
            parts.push_back(write(part));
        }
        if (!parts.empty()) {
            value.set("parts", std::move(parts));
        }
        return value;
    }

    Value::List takeDefinitions() { return std::move(definitions_); }

private:
    static void writeNotes(const Schema& schema, Value& value) {
        for (const auto& [key, text] :
             {std::pair("description", schema.description), {"unit", schema.unit}}) {
            text.empty() ? void() : value.set(key, text);
        }
        if (schema.range) {
            value.set("minimum", schema.range->minimum);
            value.set("maximum", schema.range->maximum);
        }
        for (const auto& [key, flag] : schemaFlags) {
            schema.*flag ? value.set(key, true) : void();
        }
    }

    std::size_t define(const Schema& schema) {
        const std::pair key(schema.name, schema.kind);
        const auto place = static_cast<std::size_t>(std::ranges::find(keys_, key) - keys_.begin());
        if (place == keys_.size()) {
            keys_.push_back(key);
            definitions_.emplace_back();
            Value definition = write(schema.repeats());
            definitions_[place] = std::move(definition);
        }
        return place;
    }

    std::vector<std::pair<std::string, Schema::Kind>> keys_;
    Value::List definitions_;
};

/// Whether it has the parts that its kind is walked by.
bool hasItsParts(const Schema& schema) {
    switch (schema.kind) {
        case Schema::Kind::structure:
        case Schema::Kind::variant:
            return schema.parts.size() == schema.names.size();
        case Schema::Kind::array:
        case Schema::Kind::list:
        case Schema::Kind::optional:
            return schema.parts.size() == 1;
        case Schema::Kind::map:
            return schema.parts.size() == 2;
        default:
            return true;
    }
}

/// `notes` is the field's node, which differs from `node` for a type that holds itself.
Schema readSchema(const std::shared_ptr<const Value>& definitions, const Value& node,
                  const Value& notes) {
    const auto kind = std::ranges::find(kindNames, textOf(node, "kind")) - kindNames.begin();
    Schema schema{std::min(static_cast<Schema::Kind>(kind), Schema::Kind::transient),
                  textOf(node, "name"), static_cast<std::uint32_t>(countOf(node, "size"))};
    schema.defaults = memberOrNull(node, "default");
    schema.description = textOf(notes, "description");
    schema.unit = textOf(notes, "unit");
    if (notes.find("minimum") != nullptr) {
        schema.range = {numberOf(notes, "minimum"), numberOf(notes, "maximum")};
    }
    for (const auto& [key, flag] : schemaFlags) {
        schema.*flag = isTrue(node, key);
    }
    const std::uint64_t place = countOf(node, "definition");
    if (&node == &notes && node.find("definition") != nullptr &&
        place < elementsOf(*definitions).size()) {
        schema.repeats = [definitions, place, notes,
                          made = std::make_shared<std::optional<Schema>>()]() -> const Schema& {
            return *made ? **made
                         : made->emplace(
                               readSchema(definitions, elementsOf(*definitions)[place], notes));
        };
        return schema;
    }
    for (const Value& name : elementsOf(node, "names")) {
        schema.names.push_back(textOf(name));
    }
    for (const Value& part : elementsOf(node, "parts")) {
        schema.parts.push_back(readSchema(definitions, part, part));
    }
    schema.kind = hasItsParts(schema) ? schema.kind : Schema::Kind::transient;
    return schema;
}

bool conformReal(const Schema& schema, Value& value) {
    const std::optional<double> number = asNumber(value);
    if (number) {
        // JSON's digits for the largest float are a little more than that float.
        const double inRange = std::isfinite(*number)
                                   ? std::clamp(*number, double{-FLT_MAX}, double{FLT_MAX})
                                   : *number;
        value = schema.size == sizeof(float) ? Value(static_cast<float>(inRange)) : Value(*number);
    }
    return number.has_value();
}

/// For the fields of a struct, and for the one alternative of a variant.
bool conformMembers(const Schema& schema, Value::Object& members) {
    return std::ranges::all_of(members, [&](Value::Member& member) {
        const auto found = std::ranges::find(schema.names, member.name);
        return found != schema.names.end() &&
               conform(schema.part(static_cast<std::size_t>(found - schema.names.begin())),
                       member.value);
    });
}

bool conformElements(const Schema& element, Value& value) {
    auto* list = value.as<Value::List>();
    return list != nullptr &&
           std::ranges::all_of(*list, [&](Value& each) { return conform(element, each); });
}

bool conformMap(const Schema& schema, Value& value) {
    const Schema::Kind key = schema.key().kind;
    if (auto* members = value.as<Value::Object>()) {
        return (key == Schema::Kind::string || key == Schema::Kind::enumeration) &&
               std::ranges::all_of(*members, [&](Value::Member& member) {
                   return conform(schema.element(), member.value);
               });
    }
    auto* pairs = value.as<Value::List>();
    return pairs != nullptr && std::ranges::all_of(*pairs, [&](Value& each) {
               auto* pair = each.as<Value::List>();
               return pair != nullptr && pair->size() == 2 &&
                      conform(schema.key(), pair->front()) &&
                      conform(schema.element(), pair->back());
           });
}

bool conformOptional(const Schema& held, Value& value) {
    if (value.isNull()) {
        return true;
    }
    return held.kind == Schema::Kind::optional
               ? elementsOf(value).size() == 1 && conformElements(held, value)
               : conform(held, value);
}

}  // namespace

host::Value valueOfSchema(const host::Schema& schema) {
    SchemaEncoder writer;
    Value value = writer.write(schema);
    if (Value::List definitions = writer.takeDefinitions(); !definitions.empty()) {
        value.set("definitions", std::move(definitions));
    }
    return value;
}

host::Schema schemaIn(const host::Value& value) {
    const Schema schema =
        readSchema(std::make_shared<const Value>(memberOrNull(value, "definitions")), value, value);
    return schema.repeats ? schema.repeats() : schema;
}

bool conform(const host::Schema& schema, host::Value& value) {
    const auto isText = [](const Value& each) { return each.as<std::string>() != nullptr; };
    switch (schema.kind) {
        case Schema::Kind::boolean:
            return value.as<bool>() != nullptr;
        case Schema::Kind::signedInteger:
        case Schema::Kind::unsignedInteger:
            return value.as<std::int64_t>() != nullptr || value.as<std::uint64_t>() != nullptr;
        case Schema::Kind::real:
            return conformReal(schema, value);
        case Schema::Kind::actor:
            if (value.as<Value::Handle>() != nullptr) {
                value = textOf(value).empty() ? Value() : textOf(value);
            }
            return value.isNull() || isText(value);
        case Schema::Kind::string:
        case Schema::Kind::enumeration:
            return isText(value);
        case Schema::Kind::flags:
            return value.as<Value::List>() != nullptr &&
                   std::ranges::all_of(elementsOf(value), isText);
        case Schema::Kind::structure:
        case Schema::Kind::variant:
            return value.as<Value::Object>() != nullptr &&
                   conformMembers(schema, *value.as<Value::Object>());
        case Schema::Kind::array:
        case Schema::Kind::list:
            return conformElements(schema.element(), value);
        case Schema::Kind::optional:
            return conformOptional(schema.element(), value);
        case Schema::Kind::map:
            return conformMap(schema, value);
        default:
            return true;
    }
}

}  // namespace graft::tools
