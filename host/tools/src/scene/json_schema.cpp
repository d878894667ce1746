#include "scene/json_schema.hpp"

#include <graft/host/json.hpp>
#include <graft/host/paths.hpp>
#include <graft/host/survey.hpp>
#include <graft/host/text_file.hpp>

#include <cmath>
#include <map>

namespace graft::tools {
namespace {

using host::Schema;
using host::Value;
using OptionalRange = std::optional<Schema::Range>;

Value ofType(Value type) {
    return Value::Object{{"type", std::move(type)}};
}

Value anyOf(Value::List forms) {
    return Value::Object{{"anyOf", std::move(forms)}};
}

Value listOf(Value element) {
    return Value::Object{{"type", "array"}, {"items", std::move(element)}};
}

Value withLength(Value list, std::size_t length) {
    list.set("minItems", length);
    list.set("maxItems", length);
    return list;
}

Value objectOf(Value properties, Value others = false) {
    return Value::Object{{"type", "object"},
                         {"properties", std::move(properties)},
                         {"additionalProperties", std::move(others)}};
}

/// A list may also be an object that changes some elements.
Value orByIndex(Value list) {
    list.set("type", Value::List{"array", "object"});
    list.set("propertyNames", Value::Object{{"pattern", "^[0-9]+$"}});
    list.set("additionalProperties", Value(*list.find("items")));
    list.set("minProperties", 1);
    return list;
}

Value oneOfNames(const std::vector<std::string>& names) {
    return Value::Object{{"enum", Value::List(names.begin(), names.end())}};
}

/// An editor offers the names, and accepts any other text.
Value suggesting(const std::vector<std::string>& names) {
    return names.empty() ? ofType("string") : anyOf({oneOfNames(names), ofType("string")});
}

Value formerly(Value described, const std::string& name) {
    described.set("deprecationMessage", "This is named " + name + " now.");
    return described;
}

Value numberSchema(const Schema& schema, const OptionalRange& range) {
    const bool isReal = schema.kind == Schema::Kind::real;
    const bool isSigned = schema.kind == Schema::Kind::signedInteger;
    const double count =
        isReal ? INFINITY : std::ldexp(1.0, static_cast<int>(8 * schema.size) - (isSigned ? 1 : 0));
    const Schema::Range whole{isReal || isSigned ? -count : 0, count - 1};
    const double minimum = std::max(whole.minimum, range.value_or(whole).minimum);
    const double maximum = std::min(whole.maximum, range.value_or(whole).maximum);

    const Value type = isReal ? "number" : "integer";
    Value number = ofType(isReal || schema.isDuration ? Value::List{type, "string"} : type);
    if (isReal || schema.isDuration) {
        number.set("pattern", schema.isDuration
                                  ? "^-?[0-9.eE+-]+ *(ns|us|ms|s|min|h|d)$|^(NaN|-?Infinity)$"
                                  : "^(NaN|-?Infinity)$");
    }
    if (std::isfinite(minimum)) {
        number.set("minimum", minimum);
    }
    if (std::isfinite(maximum)) {
        number.set("maximum", maximum);
    }
    return number;
}

Value memberSchema(const Schema& schema) {
    return anyOf(
        {oneOfNames(schema.names), Value::Object{{"type", "string"}, {"pattern", "^-?[0-9]+$"}}});
}

class SchemaWriter {
public:
    Value takeDefinitions() { return std::move(definitions_); }

    /// A range holds for each number within the field that has it.
    Value describe(const Schema& schema, const OptionalRange& outer = {}) {
        const OptionalRange range = schema.range ? schema.range : outer;
        const bool isShared = schema.kind == Schema::Kind::structure && !schema.isTuple && !range;
        return schema.repeats || isShared ? referTo(schema) : inPlace(schema, range);
    }

private:
    /// The keys are numbers, since a name may have letters that a reference cannot.
    Value referTo(const Schema& schema) {
        const auto [place, isNew] = keys_.try_emplace(schema.name, std::to_string(keys_.size()));
        if (isNew) {
            Value definition = inPlace(schema.repeats ? schema.repeats() : schema, {});
            definition.set("title", schema.name);
            definitions_.set(place->second, std::move(definition));
        }
        // Draft 7 ignores whatever stands beside a reference.
        return Value::Object{
            {"allOf", Value::List{Value::Object{{"$ref", "#/definitions/" + place->second}}}}};
    }

    Value inPlace(const Schema& schema, const OptionalRange& range) {
        using Kind = Schema::Kind;
        switch (schema.kind) {
            case Kind::boolean:
                return ofType("boolean");
            case Kind::actor:
                return ofType(Value::List{"string", "null"});
            case Kind::string:
                return ofType("string");
            case Kind::enumeration:
                return memberSchema(schema);
            case Kind::flags:
                return anyOf({listOf(memberSchema(schema)), memberSchema(schema)});
            case Kind::structure:
                return structure(schema, range);
            case Kind::variant:
                return choice(schema, range);
            case Kind::array:
                return orByIndex(withLength(listOf(describe(schema.parts[0], range)),
                                            schema.defaults.as<Value::List>()->size()));
            case Kind::list:
                return list(schema, range);
            case Kind::optional:
                return optional(schema, range);
            case Kind::map:
                return map(schema, range);
            case Kind::transient:
                return Value::Object{};
            default:
                return numberSchema(schema, range);
        }
    }

    Value field(const Schema& part, const Value* initial, const OptionalRange& range) {
        Value described = describe(part, range);
        const std::string unit = part.unit.empty() ? "" : "In " + part.unit + ".";
        if (!part.description.empty() || !unit.empty()) {
            described.set(
                "description",
                part.description + (part.description.empty() || unit.empty() ? "" : "\n") + unit);
        }
        if (initial != nullptr) {
            described.set("default", *initial);
        }
        return described;
    }

    Value structure(const Schema& schema, const OptionalRange& range) {
        Value properties = Value::Object{};
        Value::List inOrder;
        for (std::size_t i = 0; i < schema.parts.size(); ++i) {
            const Schema& part = schema.parts[i];
            if (part.kind == Schema::Kind::transient) {
                continue;
            }
            inOrder.push_back(field(part, schema.defaults.find(schema.names[i]), range));
            properties.set(schema.names[i], inOrder.back());
            for (const std::string& former : part.formerNames) {
                properties.set(former, formerly(inOrder.back(), schema.names[i]));
            }
        }
        Value object = objectOf(std::move(properties));
        if (schema.isTuple) {
            return anyOf({std::move(object), withLength(listOf(inOrder), inOrder.size())});
        }
        // Its own decoder may take anything.
        return schema.decodesItself ? anyOf({std::move(object), true}) : object;
    }

    Value choice(const Schema& schema, const OptionalRange& range) {
        Value properties = Value::Object{};
        for (std::size_t i = 0; i < schema.parts.size(); ++i) {
            properties.set(schema.names[i], describe(schema.parts[i], range));
        }
        Value object = objectOf(std::move(properties));
        object.set("minProperties", 1);
        object.set("maxProperties", 1);
        return object;
    }

    Value list(const Schema& schema, const OptionalRange& range) {
        Value elements = listOf(describe(schema.parts[0], range));
        if (schema.isSet) {
            elements.set("uniqueItems", true);
        }
        return schema.isSet ? elements : orByIndex(std::move(elements));
    }

    Value optional(const Schema& schema, const OptionalRange& range) {
        const Value held = describe(schema.parts[0], range);
        Value::List forms{ofType("null"), held};
        if (schema.parts[0].kind == Schema::Kind::optional) {
            forms.push_back(withLength(listOf(held), 1));
        }
        return anyOf(std::move(forms));
    }

    Value map(const Schema& schema, const OptionalRange& range) {
        const Value key = describe(schema.parts[0]);
        const Value element = describe(schema.parts[1], range);
        Value object = objectOf(Value::Object{}, element);
        if (schema.parts[0].kind == Schema::Kind::enumeration) {
            object.set("propertyNames", key);
        }
        return anyOf({std::move(object), listOf(withLength(listOf(Value::List{key, element}), 2))});
    }

    std::map<std::string, std::string> keys_;
    Value definitions_ = Value::Object{};
};

Value typesNamed(const host::Survey& survey, const std::vector<std::string>& names,
                 SchemaWriter& writer) {
    Value properties = Value::Object{};
    for (const std::string& name : names) {
        if (const host::Result<Schema> schema = survey.schemaOf(name)) {
            properties.set(name, writer.describe(*schema));
            for (const std::string& former : schema->formerNames) {
                properties.set(former, formerly(writer.describe(*schema), name));
            }
        }
    }
    Value object = objectOf(std::move(properties));
    // A standard plugin is loaded only once a scene names one of its types.
    object.set("patternProperties",
               Value::Object{{R"(^(core|spatial|physics|animation|lua)\.)", true}});
    return object;
}

}  // namespace

Value sceneSchemaOf(const host::World& world) {
    const host::Survey survey(world);
    const host::Survey::Names names = survey.names();
    SchemaWriter writer;
    Value components = typesNamed(survey, names.components, writer);
    const Value resources = typesNamed(survey, names.resources, writer);
    Value definitions = writer.takeDefinitions();
    definitions.set("components", std::move(components));

    const Value::Member entries{"components", Value::Object{{"$ref", "#/definitions/components"}}};
    const Value::Member archetype{"archetype", suggesting(names.archetypes)};
    const Value::Member children{"children",
                                 listOf(Value::Object{{"$ref", "#/definitions/child"}})};
    const Value actor = objectOf(Value::Object{archetype,
                                               children,
                                               entries,
                                               {"name", ofType("string")},
                                               {"id", ofType("string")},
                                               {"active", ofType("boolean")},
                                               {"layer", ofType("string")},
                                               {"disabled", listOf(suggesting(names.components))},
                                               {"without", listOf(suggesting(names.components))},
                                               {"data", true}});
    Value child = actor;
    child.find("properties")->set("removed", ofType("boolean"));
    definitions.set("child", std::move(child));
    const Value none = Value::Object{};
    Value scene = objectOf(Value::Object{
        {"$schema", true},
        {"version", Value::Object{{"enum", Value::List{1, 2}}}},
        {"persistent", ofType("boolean")},
        {"player", archetype.value},
        {"layers", objectOf(none, objectOf(Value::Object{{"presented", ofType("boolean")}}))},
        {"prefabs", objectOf(none, objectOf(Value::Object{
                                       {"id", ofType("string")}, archetype, entries, children}))},
        {"resources", resources},
        {"actors", listOf(actor)}});
    scene.set("$schema", "http://json-schema.org/draft-07/schema#");
    scene.set("title", "A Graft scene");
    scene.set("definitions", std::move(definitions));
    return scene;
}

host::Status writeSceneSchema(const host::World& world, const std::filesystem::path& file) {
    const std::string text = host::layOutJson(sceneSchemaOf(world));
    const host::Result<std::string> old = host::readFile(file, std::size_t{1} << 30U);
    if (old && *old == text) {
        return {};
    }
    if (old && !old->empty() && old->find(R"("title": "A Graft scene")") == std::string::npos) {
        return host::Error{GRAFT_ERROR_IO,
                           host::utf8Of(file) +
                               " is there already, and is no schema of scenes; name another file"};
    }
    return host::writeDurably(file, text);
}

}  // namespace graft::tools
