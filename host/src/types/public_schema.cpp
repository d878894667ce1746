#include "types/public_schema.hpp"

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
    if (shapeOf(type) == Shape::choice) {
        addChild(type, empty, 0) = schema.parts.front().defaults;
    } else if (type.key) {
        sortMap(type, empty);
    }
    return empty;
}

}  // namespace

Schema publicSchema(const Type& type) {
    if (type.kind == Kind::codec) {
        return publicSchema(*type.element);
    }
    Schema schema{traitsOf(type).publicKind, type.name, type.size};
    schema.names = hasNamedParts(type) ? allNames(type.fields) : allNames(type.members);
    for (std::size_t slot = 0; slot < partCount(type) && !isEnum(type); ++slot) {
        schema.parts.push_back(publicSchema(*partAt(type, slot)));
        if (hasNamedParts(type)) {
            schema.parts.back().formerNames = type.fields[slot].formerNames;
        }
    }
    schema.defaults = newValueOf(type, schema);
    schema.decodesItself = type.decode != nullptr;
    return schema;
}

}  // namespace graft::host
