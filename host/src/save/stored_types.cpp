#include "save/stored_types.hpp"

#include "storage/state_stream.hpp"
#include "types/durations.hpp"
#include "types/numbers.hpp"
#include "value/name.hpp"

#include <algorithm>

namespace graft::host {
namespace {

Value withFormerNames(Value described, const std::vector<std::string>& names) {
    setIfAny(described, "formerNames", listOf(names));
    return described;
}

class TypeWriter {
public:
    Value describeAll(const Type& type) {
        Value described = describe(type);
        Value::List targets;
        while (targets.size() < targets_.size()) {
            targets.push_back(describe(*targets_[targets.size()]));
        }
        if (!targets.empty()) {
            described.set("targets", std::move(targets));
        }
        return described;
    }

private:
    Value describe(const Type& type) {
        if (type.target) {
            if (std::ranges::count(targets_, type.name, &Type::name) == 0) {
                targets_.push_back(type.target.get());
            }
            return Value::Object{{"reference", type.name}};
        }
        if (type.kind == Kind::codec || isStruct(type)) {
            return isStruct(type) ? describeStruct(type) : describe(*type.element);
        }
        if (type.period) {
            return Value::Object{{"duration", std::string(numberNameOf(type))},
                                 {"numerator", type.period.numerator},
                                 {"denominator", type.period.denominator}};
        }
        return hasParts(type) ? describeContainer(type) : type.name;
    }

    Value describeFields(const Type& type) {
        Value::List fields;
        for (const Field& field : type.fields) {
            if (field.type->kind != Kind::transient || !isStruct(type)) {
                fields.push_back(withFormerNames(
                    Value::Object{{"name", field.name}, {"type", describe(*field.type)}},
                    field.formerNames));
            }
        }
        return fields;
    }

    Value describeStruct(const Type& type) {
        const std::string name =
            type.isTuple ? type.name.substr(0, type.name.find('<')) : type.name;
        Value described = withFormerNames(Value::Object{{"struct", name},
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
        setIfAny(described, "tuple", type.isTuple);
        return described;
    }

    Value describeContainer(const Type& type) {
        Value described;
        described.set(traitsOf(type).word,
                      hasNamedParts(type) ? describeFields(type) : describe(*type.element));
        if (type.key) {
            described.set("key", describe(*type.key));
        } else if (type.kind == Kind::array) {
            described.set("length", type.length);
        } else if (type.isFamily) {
            described.set("family", type.name);
        } else if (isEnum(type)) {
            Value::List members;
            for (const EnumMember& member : type.members) {
                const Value number = integerValue(*type.element, member.value);
                members.push_back(withFormerNames(
                    Value::Object{{"name", member.name}, {"value", number}}, member.formerNames));
            }
            described.set("members", members);
        }
        setIfAny(described, "set", isSet(type));
        setIfAny(described, "multimap", isMultimap(type));
        return described;
    }

    std::vector<const Type*> targets_;
};

}  // namespace

Value describeType(const Type& type) {
    return TypeWriter().describeAll(type);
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
