#include "save/stored_types.hpp"

#include "storage/state_stream.hpp"
#include "types/numbers.hpp"
#include "types/spelling.hpp"
#include "value/name.hpp"

#include <algorithm>
#include <set>

namespace graft::host {
namespace {

/// A blank type of the first kind whose word `isMeant`. It fails the Reading if there is none. The
/// word is the key of an object if the kind has parts, and otherwise stands alone.
template <class IsMeant>
std::shared_ptr<Type> readKind(Node node, bool withParts, IsMeant isMeant) {
    auto type = std::make_shared<Type>();
    for (std::size_t kind = 0; kind < kindTraits.size(); ++kind) {
        type->kind = static_cast<Kind>(kind);
        type->name = traitsOf(*type).word;
        type->plain = false;
        if (!type->name.empty() && hasParts(*type) == withParts && isMeant(type->name)) {
            return type;
        }
    }
    node.expected("a type");
    return nullptr;
}

Value withFormerNames(Value described, const std::vector<std::string>& names) {
    setIfAny(described, "formerNames", listOf(names));
    return described;
}

Value describeFields(const Type& type) {
    Value::List fields;
    for (const Field& field : type.fields) {
        if (field.type->kind != Kind::transient || !isStruct(type)) {
            fields.push_back(withFormerNames(
                Value::Object{{"name", field.name}, {"type", describeType(*field.type)}},
                field.formerNames));
        }
    }
    return fields;
}

Value describeStruct(const Type& type) {
    Value described = withFormerNames(Value::Object{{"struct", type.name},
                                                    {"version", type.version},
                                                    {"fields", describeFields(type)},
                                                    {"defaults", type.defaults}},
                                      type.formerNames);
    Value::List moves;
    for (const FieldMove& move : type.moves) {
        moves.emplace_back(Value::Object{{"field", listOf(move.field)},
                                         {"component", move.component},
                                         {"former", listOf(move.former)}});
    }
    setIfAny(described, "moves", std::move(moves));
    return described;
}

std::shared_ptr<Type> readWord(Node node) {
    for (GraftTypeRef each = 1; each <= GRAFT_TYPE_ACTOR; ++each) {
        if (const TypePtr builtin = builtinType(each); builtin->name == node.text()) {
            return std::make_shared<Type>(*builtin);
        }
    }
    return readKind(node, false, [&](std::string_view word) { return word == node.text(); });
}

void readStoredFields(Node list, unsigned levels, Type& type) {
    std::set<std::string> names;
    list.forEach([&](Node entry) {
        entry.allow({"name", "type", "formerNames"});
        // An alternative is named by its type, which may take more than a name's bytes.
        type.fields.push_back({std::string(entry.need("name").text()),
                               readType(entry.need("type"), levels - 1), 0,
                               readNames(entry["formerNames"])});
        const Field& field = type.fields.back();
        if (type.kind == Kind::structure && entry &&
            (!names.insert(field.name).second || field.type->kind == Kind::transient)) {
            entry.fail(GRAFT_ERROR_BAD_VALUE, "a field cannot be there twice, or be transient");
        }
    });
}

void readEnum(Node node, Type& type) {
    if (!isInteger(*type.element)) {
        node.fail(GRAFT_ERROR_BAD_VALUE, "an enum needs an integer type");
    }
    type.size = type.element->size;
    type.alignment = type.size;
    node["members"].forEach([&](Node member) {
        std::uint64_t bits = 0;
        if (const Node value = member.need("value");
            value && value.decode(*type.element, &bits, {})) {
            type.members.push_back({readName(member.need("name")), loadBits(*type.element, &bits),
                                    readNames(member["formerNames"])});
        }
    });
}

void readStoredParts(Node node, Node content, unsigned levels, Type& type) {
    if (type.kind == Kind::structure) {
        type.name = readName(content);
        type.formerNames = readNames(node["formerNames"]);
        type.version = std::max(node["version"].count32(), 1U);
        node["moves"].forEach([&](Node move) {
            move.allow({"field", "component", "former"});
            type.moves.push_back({readNames(move.need("field")),
                                  std::string(move["component"].text()),
                                  readNames(move.need("former"))});
        });
    }
    if (hasNamedParts(type)) {
        readStoredFields(isStruct(type) ? node["fields"] : content, levels, type);
        return;
    }
    type.element = readType(content, levels - 1);
    type.key = shapeOf(type) == Shape::map ? readType(node.need("key"), levels - 1) : nullptr;
    type.length = type.kind == Kind::array ? node.need("length").count32() : 0;
    if (node && isEnum(type)) {
        readEnum(node, type);
    }
}

}  // namespace

std::shared_ptr<Type> readType(Node node, unsigned levels) {
    if (levels == 0) {
        node.fail(GRAFT_ERROR_OVER_LIMIT, "a type may nest ", Type::mostLevels, " levels deep");
    }
    if (!node || node.value()->as<std::string>() != nullptr) {
        return readWord(node);
    }
    const std::shared_ptr<Type> type =
        readKind(node, true, [&](std::string_view word) { return static_cast<bool>(node[word]); });
    if (!type) {
        return nullptr;
    }
    const std::string_view word = traitsOf(*type).word;
    node.allow({word, "version", "fields", "defaults", "formerNames", "key", "length", "members",
                "moves", "plain", "parked", "removed"});
    readStoredParts(node, node[word], levels, *type);
    if (!node) {
        return nullptr;
    }
    type->name = describedName(*type);
    type->plain = isMadeOfPlainParts(*type) && (isEnum(*type) || layOut(*type));
    if (isStruct(*type)) {
        type->defaults = readSavedValue(node.need("defaults"), *type);
    }
    return node ? type : nullptr;
}

Value describeType(const Type& type) {
    if (type.kind == Kind::codec || isStruct(type)) {
        return isStruct(type) ? describeStruct(type) : describeType(*type.element);
    }
    if (!hasParts(type)) {
        return type.name;
    }
    Value described;
    described.set(traitsOf(type).word,
                  hasNamedParts(type) ? describeFields(type) : describeType(*type.element));
    if (type.key) {
        described.set("key", describeType(*type.key));
    } else if (type.kind == Kind::array) {
        described.set("length", type.length);
    } else if (isEnum(type)) {
        Value::List members;
        for (const EnumMember& member : type.members) {
            const Value number = integerValue(*type.element, member.value);
            members.push_back(withFormerNames(
                Value::Object{{"name", member.name}, {"value", number}}, member.formerNames));
        }
        described.set("members", members);
    }
    return described;
}

bool layOut(Type& type) {
    const auto padded = [](std::uint64_t size, std::uint64_t alignment) {
        return (size + alignment - 1) / alignment * alignment;
    };
    std::uint64_t size = type.element ? std::uint64_t{type.length} * type.element->size : 0;
    type.alignment = type.element ? type.element->alignment : 1;
    for (Field& field : type.fields) {
        size = padded(size, field.type->alignment);
        field.offset = static_cast<std::uint32_t>(size);
        size += field.type->size;
        type.alignment = std::max(type.alignment, field.type->alignment);
    }
    size = padded(std::max<std::uint64_t>(size, 1), type.alignment);
    type.size = static_cast<std::uint32_t>(size);
    return size <= Type::mostBytes;
}

Value listOf(const std::vector<std::string>& names) {
    return Value::List(names.begin(), names.end());
}

std::string readName(Node node) {
    if (const Status status = checkName("a stored type or part", node.text()); !status) {
        node.fail(GRAFT_ERROR_BAD_VALUE, status.error().message);
    }
    return std::string(node.text());
}

std::vector<std::string> readNames(Node node) {
    std::vector<std::string> names;
    node.forEach([&](Node name) { names.push_back(readName(name)); });
    return names;
}

}  // namespace graft::host
