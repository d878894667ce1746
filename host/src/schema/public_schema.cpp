#include "schema/public_schema.hpp"

#include "schema/encode.hpp"

#include <array>

namespace graft::host {
namespace {

Schema::Kind publicKind(Kind kind) {
    using Public = Schema::Kind;
    // In the order of Kind.
    constexpr std::array kinds{Public::boolean,
                               Public::signedInteger,
                               Public::unsignedInteger,
                               Public::real,
                               Public::actor,
                               Public::structure,
                               Public::enumeration,
                               Public::flags,
                               Public::array,
                               Public::string,
                               Public::list,
                               Public::optional,
                               Public::variant,
                               Public::map};
    static_assert(static_cast<std::size_t>(Kind::transient) == kinds.size());
    return kind < Kind::transient ? kinds.at(static_cast<std::size_t>(kind)) : Public::transient;
}

Value newValueOf(const Type& type, const Schema& schema) {
    switch (type.kind) {
        case Kind::boolean:
            return false;
        case Kind::signedInteger:
        case Kind::unsignedInteger:
            return 0;
        case Kind::real:
            return type.size == sizeof(float) ? Value(0.0F) : Value(0.0);
        case Kind::actor:
            return Value::Handle{};
        case Kind::string:
            return "";
        case Kind::enumeration:
            return schema.names.empty() ? std::string("0") : schema.names.front();
        case Kind::flags:
        case Kind::list:
            return Value::List{};
        case Kind::structure:
            return type.defaults.isNull() ? Value::Object{} : type.defaults;
        case Kind::variant:
            return Value::Object{{schema.names.front(), schema.parts.front().defaults}};
        case Kind::array:
            return Value::List(type.length, schema.parts.front().defaults);
        case Kind::map:
            return neutralMap(type, {});
        default:
            return {};
    }
}

}  // namespace

Schema publicSchema(const Type& type) {
    if (type.kind == Kind::codec) {
        return publicSchema(*type.element);
    }
    Schema schema{publicKind(type.kind), type.name, type.size};
    for (const Field& field : type.fields) {
        schema.names.push_back(field.name);
        schema.parts.push_back(publicSchema(*field.type));
        schema.parts.back().formerNames = field.formerNames;
    }
    for (const EnumMember& member : type.members) {
        schema.names.push_back(member.name);
    }
    for (const TypePtr& part : {type.key, type.element}) {
        if (part && schema.kind >= Schema::Kind::array) {
            schema.parts.push_back(publicSchema(*part));
        }
    }
    schema.defaults = newValueOf(type, schema);
    schema.decodesItself = type.decode != nullptr;
    return schema;
}

}  // namespace graft::host
