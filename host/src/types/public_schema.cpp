#include "types/public_schema.hpp"

#include "types/closure.hpp"
#include "types/durations.hpp"
#include "types/encode.hpp"
#include "types/neutral_parts.hpp"

namespace graft::host {
namespace {

Value newValueOf(const Type& type, const Schema& schema) {
    switch (type.kind) {
        case Kind::string:
            return "";
        case Kind::enumeration:
            return schema.names.empty() ? std::string("0") : schema.names.front();
        case Kind::structure:
            return type.defaults.isNull() ? Value::Object{} : type.defaults;
        case Kind::array:
            return Value::List(type.length, schema.parts.front().defaults);
        case Kind::transient:
            return {};
        default:
            break;
    }
    if (constexpr std::uint64_t zero = 0; shapeOf(type) == Shape::leaf) {
        return *encode(type, &zero);
    }
    Value empty;
    startValue(type, empty, 0);
    if (shapeOf(type) == Shape::choice && !type.fields.empty()) {
        addChild(type, empty, 0) = schema.parts.front().defaults;
    } else if (type.key) {
        sortMap(type, empty);
    }
    return empty;
}

void addNotesOf(const Field& field, Schema& schema) {
    schema.formerNames = field.formerNames;
    schema.description = field.notes.description;
    schema.unit = field.notes.unit.empty() ? schema.unit : field.notes.unit;
    schema.range = field.notes.range;
}

/// `whole` owns the targets of references. `field` is null unless the type is that of a field.
Schema schemaOf(const TypePtr& whole, const Type& type, const Field* field);

Schema repeated(const TypePtr& whole, const Type& reference, const Field* field) {
    const Type& target = *reference.target;
    Schema schema{traitsOf(target).publicKind, target.name, target.size};
    schema.isPolymorphic = target.isFamily;
    schema.defaults = target.defaults;
    if (target.isFamily && !target.fields.empty()) {
        schema.defaults = Value::Object{{target.fields[0].name, target.fields[0].type->defaults}};
    }
    schema.repeats = [whole, &target, field,
                      made = std::make_shared<std::optional<Schema>>()]() -> const Schema& {
        return *made ? **made : made->emplace(schemaOf(whole, target, field));
    };
    return schema;
}

Schema ownSchemaOf(const TypePtr& whole, const Type& type) {
    Schema schema{traitsOf(type).publicKind, type.name, type.size};
    schema.names = hasNamedParts(type) ? allNames(type.fields) : allNames(type.members);
    for (std::size_t slot = 0; slot < partCount(type) && !isEnum(type); ++slot) {
        schema.parts.push_back(schemaOf(whole, *partAt(type, slot),
                                        hasNamedParts(type) ? &type.fields[slot] : nullptr));
    }
    schema.defaults = newValueOf(type, schema);
    schema.decodesItself = type.decodesItself;
    schema.unit = type.period ? unitName(type.period) : "";
    schema.isDuration = static_cast<bool>(type.period);
    schema.isTuple = type.isTuple;
    schema.isSet = isSet(type);
    schema.isMultimap = isMultimap(type);
    schema.isPolymorphic = type.isFamily;
    return schema;
}

Schema schemaOf(const TypePtr& whole, const Type& type, const Field* field) {
    if (type.kind == Kind::codec) {
        return schemaOf(whole, *type.element, field);
    }
    Schema schema = type.target ? repeated(whole, type, field) : ownSchemaOf(whole, type);
    if (field != nullptr) {
        addNotesOf(*field, schema);
    }
    return schema;
}

}  // namespace

Schema publicSchema(const Type& type) {
    const TypePtr whole = type.hasReference ? withoutCode(type) : nullptr;
    Schema schema = schemaOf(whole, whole ? *whole : type, nullptr);
    schema.formerNames = type.formerNames;
    return schema;
}

}  // namespace graft::host
