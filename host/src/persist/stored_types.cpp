#include "persist/stored_types.hpp"

#include "persist/conformer.hpp"
#include "schema/name.hpp"
#include "schema/numbers.hpp"

#include <algorithm>
#include <set>

namespace graft::host {
namespace {

/// A type that is not one word is an object with one of these keys.
constexpr auto kindKeys = std::to_array<std::pair<const char*, Kind>>({{"struct", Kind::structure},
                                                                       {"enum", Kind::enumeration},
                                                                       {"flags", Kind::flags},
                                                                       {"array", Kind::array},
                                                                       {"list", Kind::list},
                                                                       {"optional", Kind::optional},
                                                                       {"variant", Kind::variant},
                                                                       {"map", Kind::map}});

Value describeFields(const Type& type) {
    Value::List fields;
    for (const Field& field : type.fields) {
        if (field.type->kind != Kind::transient || type.kind == Kind::variant) {
            Value& entry = fields.emplace_back(
                Value::Object{{"name", field.name}, {"type", describeType(*field.type)}});
            if (!field.formerNames.empty()) {
                entry.set("formerNames", listOf(field.formerNames));
            }
        }
    }
    return fields;
}

Value describeStruct(const Type& type) {
    Value described = Value::Object{{"struct", type.name},
                                    {"version", type.version},
                                    {"fields", describeFields(type)},
                                    {"defaults", type.defaults}};
    if (!type.formerNames.empty()) {
        described.set("formerNames", listOf(type.formerNames));
    }
    Value::List moves;
    for (const FieldMove& move : type.moves) {
        moves.emplace_back(Value::Object{{"field", listOf(move.field)},
                                         {"component", move.component},
                                         {"former", listOf(move.former)}});
    }
    if (!moves.empty()) {
        described.set("moves", std::move(moves));
    }
    return described;
}

std::shared_ptr<Type> readTypeAt(Node node, unsigned levels);

std::shared_ptr<Type> readWord(Node node) {
    for (GraftTypeRef each = 1; each <= GRAFT_TYPE_ACTOR; ++each) {
        if (const TypePtr builtin = builtinType(each); builtin->name == node.text()) {
            return std::make_shared<Type>(*builtin);
        }
    }
    if (node.text() != "string" && node.text() != "transient") {
        node.expected("a type");
        return nullptr;
    }
    auto type = std::make_shared<Type>();
    type->kind = node.text() == "string" ? Kind::string : Kind::transient;
    type->name = node.text();
    type->plain = false;
    return type;
}

void readStoredFields(Node list, unsigned levels, Type& type) {
    std::set<std::string> names;
    list.forEach([&](Node entry) {
        entry.allow({"name", "type", "formerNames"});
        // An alternative is named by its type, which may take more than a name's bytes.
        type.fields.push_back({std::string(entry.need("name").text()),
                               readTypeAt(entry.need("type"), levels - 1), 0,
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
    if (type.kind == Kind::structure || type.kind == Kind::variant) {
        readStoredFields(type.kind == Kind::variant ? content : node["fields"], levels, type);
        return;
    }
    type.element = readTypeAt(content, levels - 1);
    type.key = type.kind == Kind::map ? readTypeAt(node.need("key"), levels - 1) : nullptr;
    type.length = type.kind == Kind::array ? node.need("length").count32() : 0;
    if (node && (type.kind == Kind::enumeration || type.kind == Kind::flags)) {
        readEnum(node, type);
    }
}

std::shared_ptr<Type> readTypeAt(Node node, unsigned levels) {
    if (levels == 0) {
        node.fail(GRAFT_ERROR_OVER_LIMIT, "a type may nest ", Type::mostLevels, " levels deep");
    }
    if (!node || node.value()->as<std::string>() != nullptr) {
        return readWord(node);
    }
    const auto key = std::ranges::find_if(
        kindKeys, [&](const auto& each) { return static_cast<bool>(node[each.first]); });
    if (key == kindKeys.end()) {
        node.expected("a type");
        return nullptr;
    }
    node.allow({key->first, "version", "fields", "defaults", "formerNames", "key", "length",
                "members", "moves", "plain", "parked", "removed"});
    auto type = std::make_shared<Type>();
    type->kind = key->second;
    readStoredParts(node, node[key->first], levels, *type);
    if (!node) {
        return nullptr;
    }
    type->name = describedName(*type);
    if (type->kind == Kind::structure || type->kind == Kind::array) {
        type->plain = (!type->element || type->element->plain) &&
                      std::ranges::all_of(type->fields,
                                          [](const Field& field) { return field.type->plain; }) &&
                      layOut(*type);
    } else {
        type->plain = type->kind == Kind::enumeration || type->kind == Kind::flags;
    }
    if (type->kind == Kind::structure) {
        type->defaults = conform(node.need("defaults"), *type);
    }
    return node ? type : nullptr;
}

}  // namespace

Value describeType(const Type& type) {
    if (type.kind == Kind::codec || type.kind == Kind::structure || type.kind == Kind::boxed) {
        return type.kind == Kind::codec ? describeType(*type.element) : describeStruct(type);
    }
    const auto key =
        std::ranges::find(kindKeys, type.kind, &decltype(kindKeys)::value_type::second);
    if (key == kindKeys.end()) {
        return type.name;
    }
    Value described =
        Value::Object{{key->first, type.kind == Kind::variant ? describeFields(type)
                                                              : describeType(*type.element)}};
    if (type.kind == Kind::map) {
        described.set("key", describeType(*type.key));
    } else if (type.kind == Kind::array) {
        described.set("length", type.length);
    } else if (type.kind == Kind::enumeration || type.kind == Kind::flags) {
        Value::List members;
        for (const EnumMember& member : type.members) {
            members.emplace_back(Value::Object{
                {"name", member.name}, {"value", integerValue(*type.element, member.value)}});
            if (!member.formerNames.empty()) {
                members.back().set("formerNames", listOf(member.formerNames));
            }
        }
        described.set("members", members);
    }
    return described;
}

std::shared_ptr<Type> readType(Node node, unsigned levels) {
    return readTypeAt(node, levels);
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
