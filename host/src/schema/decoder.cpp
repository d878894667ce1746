#include "schema/decoder.hpp"

#include "platform/text.hpp"
#include "schema/accessors.hpp"
#include "schema/former_places.hpp"
#include "schema/lineage.hpp"
#include "schema/mention.hpp"
#include "schema/numbers.hpp"

#include <algorithm>

namespace graft::host {
namespace {

template <class Integer>
Value parseAs(std::string_view text) {
    const std::optional<Integer> number = parseDecimal<Integer>(text);
    return number ? Value(*number) : Value();
}

/// The integer that the text spells, or null.
Value parseInteger(std::string_view text) {
    return text.starts_with('-') ? parseAs<std::int64_t>(text) : parseAs<std::uint64_t>(text);
}

/// The member that these bits are, or for flags the first that they include. Null if there is none.
const EnumMember* memberWithin(const Type& type, std::uint64_t bits) {
    const auto found = std::ranges::find_if(type.members, [&](const EnumMember& member) {
        return member.value == bits || (type.kind == Kind::flags && member.value != 0 &&
                                        (bits & member.value) == member.value);
    });
    return found != type.members.end() ? &*found : nullptr;
}

Status reset(const Type& type, void* container, std::size_t count) {
    return resetTo(type, container, count) ? Status() : valueOperationFailed(type);
}

/// Makes an optional or a variant hold something, and gives that. One that holds the right thing is
/// left alone, to keep the defaults in it.
Result<void*> select(const Type& type, void* container, std::size_t count) {
    const bool holds = countOf(type, container) == count || resetTo(type, container, count);
    void* const held = holds ? elementOf(type, container, 0) : nullptr;
    return held != nullptr ? Result<void*>(held) : valueOperationFailed(type);
}

}  // namespace

Status Decoder::decode(const Type& type, void* target, const Value& value, std::string_view name) {
    path_.clear();
    failedAt_.clear();
    moved_.assign(rules_.movedAway.begin(), rules_.movedAway.end());
    return part({name}, type, target, value);
}

Status Decoder::part(PathStep step, const Type& type, void* target, const Value& value) {
    path_.push_back(step);
    Status status = any(type, target, value);
    path_.pop_back();
    if (!status) {
        failedAt_.push_back(&value);
    }
    return status;
}

Status Decoder::any(const Type& type, void* target, const Value& value) {
    if (rules_.emptyIsEither && value == Value::Object{} &&
        (type.kind == Kind::list || type.kind == Kind::flags || type.kind == Kind::map)) {
        return any(type, target, Value::List{});
    }
    switch (type.kind) {
        case Kind::boolean:
            return boolean(target, value);
        case Kind::signedInteger:
        case Kind::unsignedInteger:
        case Kind::real:
            return number(type, target, value);
        case Kind::actor:
            return actor(target, value);
        case Kind::structure:
            return structure(type, target, value);
        case Kind::enumeration:
        case Kind::flags:
            return enumeration(type, target, value);
        case Kind::array:
            return array(type, target, value);
        case Kind::string:
            return string(type, target, value);
        case Kind::list:
            return list(type, target, value);
        case Kind::optional:
            return optional(type, target, value);
        case Kind::variant:
            return variant(type, target, value);
        case Kind::map:
            return map(type, target, value);
        case Kind::codec:
            return codec(type, target, value);
        case Kind::boxed:
            *static_cast<Value*>(target) = value;
            break;
        case Kind::transient:
            break;
    }
    return {};
}

Status Decoder::boolean(void* target, const Value& value) const {
    const auto* truth = value.as<bool>();
    const std::optional<std::uint64_t> bit = truth == nullptr && rules_.migrating
                                                 ? toBits(*builtinType(GRAFT_TYPE_UINT8), value)
                                                 : std::nullopt;
    if (truth == nullptr && bit.value_or(2) > 1) {
        return expected("true or false", value);
    }
    store<std::uint8_t>(target, (truth != nullptr ? *truth : bit == 1U) ? 1 : 0);
    return {};
}

Status Decoder::number(const Type& type, void* target, const Value& value) const {
    if (const auto* truth = value.as<bool>(); truth != nullptr && rules_.migrating) {
        return number(type, target, *truth ? 1 : 0);
    }
    if (type.kind == Kind::real) {
        if (storeReal(type, target, value, rules_.migrating)) {
            return {};
        }
    } else if (const std::optional<std::uint64_t> bits = toBits(type, value)) {
        storeBits(type, target, *bits);
        return {};
    }
    if (!isNumber(value)) {
        return expected("a number", value);
    }
    return here(failure(GRAFT_ERROR_BAD_VALUE, mention(value), " does not fit in ", type.name));
}

Status Decoder::actor(void* target, const Value& value) const {
    GraftActor handle = 0;
    if (const auto* stored = value.as<Value::Handle>()) {
        handle = stored->actor;
    } else if (const auto* text = value.as<std::string>(); text != nullptr && rules_.findActor) {
        const Result<GraftActor> found = rules_.findActor(*text);
        if (!found) {
            return here(found.error());
        }
        handle = *found;
    } else if (!value.isNull()) {
        return expected("a reference to an actor, or null", value);
    }
    store(target, handle);
    return {};
}

Result<std::uint64_t> Decoder::member(const Type& type, const Value& value) const {
    if (const auto* name = value.as<std::string>()) {
        if (const EnumMember* known = findMemberOrFormer(type, *name)) {
            return known->value;
        }
        if (const std::optional<std::uint64_t> bits = toBits(*type.element, parseInteger(*name))) {
            const EnumMember* usurper = rules_.migrating ? memberWithin(type, *bits) : nullptr;
            if (usurper != nullptr) {
                return here(failure(GRAFT_ERROR_BAD_VALUE, *name,
                                    " had no name, and would now mean ", usurper->name));
            }
            return *bits;
        }
    }
    std::vector<std::string> names;
    for (const EnumMember& known : type.members) {
        names.push_back(known.name);
    }
    return expected(concat("one of ", join(names, ", ")), value);
}

Status Decoder::enumeration(const Type& type, void* target, const Value& value) const {
    const auto* several = type.kind == Kind::flags ? value.as<Value::List>() : nullptr;
    std::uint64_t bits = 0;
    for (const Value& name : several != nullptr ? std::span(*several) : std::span(&value, 1)) {
        const Result<std::uint64_t> one = member(type, name);
        if (!one) {
            return one.error();
        }
        bits |= *one;
    }
    storeBits(*type.element, target, bits);
    return {};
}

Status Decoder::structure(const Type& type, void* target, const Value& value) {
    const auto* members = value.as<Value::Object>();
    if (members == nullptr) {
        return expected("an object", value);
    }
    if (Status status = type.moves.empty() ? Status() : movedFields(type, target, value); !status) {
        return status;
    }
    for (const auto& [key, content] : *members) {
        if ((rules_.ignores && rules_.ignores(type, key)) || isMadeOf(content, moved_)) {
            continue;
        }
        const Field* field = findFieldOrFormer(type, key);
        // A field's own name wins over a former one.
        const bool usable = field != nullptr && field->type->kind != Kind::transient &&
                            (field->name == key || value.find(field->name) == nullptr);
        Status status = usable ? part({key}, *field->type, offsetBy(target, field->offset), content)
                               : unknownKey(type, key, content);
        if (!status) {
            return status;
        }
    }
    return {};
}

Status Decoder::movedFields(const Type& type, void* target, const Value& value) {
    Status status;
    for (const FieldMove& move : type.moves) {
        const Value* given =
            move.component.empty() ? givenAtFormerPlace(type, move, value) : nullptr;
        if (status && given != nullptr) {
            const Field field = flattened(chainOf(type, move.field));
            const std::string name = join(move.former, ".");
            status = part({name}, *field.type, offsetBy(target, field.offset), *given);
            moved_.push_back(given);
        }
    }
    return status;
}

Status Decoder::unknownKey(const Type& type, std::string_view key, const Value& content) const {
    if (rules_.migrating) {
        return {};
    }
    const Field* field = findFieldOrFormer(type, key);
    std::string problem = concat("there is no field \"", key, "\"", suggestField(type, key));
    if (field != nullptr) {
        problem = field->type->kind == Kind::transient
                      ? concat("the field \"", key, "\" is transient, and cannot be written")
                      : concat("\"", key, "\" is a former name of \"", field->name,
                               "\", which is given too");
    }
    const Error error = here({GRAFT_ERROR_UNKNOWN_FIELD, problem});
    return rules_.onUnknownKey ? rules_.onUnknownKey(error, type, key, content) : error;
}

bool Decoder::mayDropSurplus(const Value::List& /*elements*/, std::size_t /*kept*/) const {
    return false;
}

Status Decoder::array(const Type& type, void* target, const Value& value) {
    const auto* elements = value.as<Value::List>();
    if (elements == nullptr || (elements->size() < type.length && !rules_.migrating) ||
        (elements->size() > type.length && !mayDropSurplus(*elements, type.length))) {
        return expected(concat("a list of ", type.length), value);
    }
    Status status;
    for (std::size_t i = 0; status && i < std::min<std::size_t>(elements->size(), type.length);
         ++i) {
        status = part({.name = {}, .index = i, .slot = i}, *type.element,
                      offsetBy(target, i * type.element->size), (*elements)[i]);
    }
    return status;
}

Status Decoder::string(const Type& type, void* target, const Value& value) const {
    const auto* text = value.as<std::string>();
    if (text == nullptr) {
        return expected("a string", value);
    }
    if (Status status = reset(type, target, text->size()); !status || text->empty()) {
        return status;
    }
    void* const bytes = elementOf(type, target, 0);
    if (bytes == nullptr) {
        return valueOperationFailed(type);
    }
    text->copy(static_cast<char*>(bytes), text->size());
    return {};
}

Status Decoder::list(const Type& type, void* target, const Value& value) {
    const auto* elements = value.as<Value::List>();
    if (elements == nullptr) {
        return expected("a list", value);
    }
    const bool packed = type.container.element == nullptr;
    Status status = reset(type, target, elements->size());
    for (std::size_t i = 0; status && i < elements->size(); ++i) {
        std::uint8_t bit = 0;
        void* element = packed ? &bit : elementOf(type, target, i);
        status = element != nullptr
                     ? part({.name = {}, .index = i}, *type.element, element, (*elements)[i])
                     : valueOperationFailed(type);
        if (packed && !writeBit(type, target, i, bit)) {
            return valueOperationFailed(type);
        }
    }
    return status;
}

Status Decoder::optional(const Type& type, void* target, const Value& value) {
    if (value.isNull()) {
        return reset(type, target, 0);
    }
    const Result<void*> held = select(type, target, 1);
    const auto* wrapped = value.as<Value::List>();
    const bool nested = neutralOf(*type.element).kind == Kind::optional && wrapped != nullptr &&
                        wrapped->size() == 1;
    return held ? any(*type.element, *held, nested ? wrapped->front() : value) : held.error();
}

const Field* Decoder::alternativeOf(const Type& variant, std::string_view name) const {
    const auto found =
        std::find_if(variant.fields.begin(), variant.fields.end(), [&](const Field& each) {
            const std::vector<std::string>& former = neutralOf(*each.type).formerNames;
            return each.name == name || std::count(former.begin(), former.end(), name) > 0;
        });
    return found != variant.fields.end() ? &*found : nullptr;
}

Status Decoder::variant(const Type& type, void* target, const Value& value) {
    const auto* members = value.as<Value::Object>();
    if (members == nullptr || members->size() != 1) {
        return expected(concat("an object whose one key names an alternative of ", type.name),
                        value);
    }
    const auto& [name, content] = members->front();
    const Field* alternative = alternativeOf(type, name);
    if (alternative == nullptr) {
        return expected(concat("an alternative of ", type.name), name);
    }
    const auto slot = static_cast<std::size_t>(alternative - type.fields.data());
    const Result<void*> held = select(type, target, slot);
    return held ? part({.name = name, .slot = slot}, *alternative->type, *held, content)
                : held.error();
}

Status Decoder::map(const Type& type, void* target, const Value& value) {
    Status status = reset(type, target, 0);
    if (const auto* members = value.as<Value::Object>()) {
        for (std::size_t i = 0; status && i < members->size(); ++i) {
            const auto& [name, content] = (*members)[i];
            const Value number = isInteger(*type.key) ? parseInteger(name) : Value();
            status = entry({name}, type, target, number.isNull() ? Value(name) : number, content);
        }
        return status;
    }
    const auto* pairs = value.as<Value::List>();
    if (pairs == nullptr) {
        return expected("an object, or a list of [key, value] pairs", value);
    }
    for (std::size_t i = 0; status && i < pairs->size(); ++i) {
        const auto* pair = (*pairs)[i].as<Value::List>();
        status = pair != nullptr && pair->size() == 2
                     ? entry({.name = {}, .index = i}, type, target, pair->front(), pair->back())
                     : expected("a [key, value] pair", (*pairs)[i]);
    }
    return status;
}

Status Decoder::entry(PathStep step, const Type& type, void* target, const Value& key,
                      const Value& value) {
    const Result<Instance> typedKey = Instance::make(type.key);
    if (!typedKey) {
        return typedKey.error();
    }
    if (Status status = part({step.name, step.index, 1}, *type.key, typedKey->data(), key);
        !status) {
        return status;
    }
    const std::optional<std::size_t> before = countOf(type, target);
    void* const element = before ? insertInto(type, target, typedKey->data()) : nullptr;
    if (element == nullptr) {
        return valueOperationFailed(type);
    }
    if (countOf(type, target) == before) {
        return here(failure(GRAFT_ERROR_BAD_VALUE, "the key ", mention(key), " equals another"));
    }
    return part(step, *type.element, element, value);
}

// By way of what it holds now, so that parts which `value` leaves out are kept.
Status Decoder::codec(const Type& type, void* target, const Value& value) {
    const Result<Instance> encoded = encodeWithCodec(type, target);
    if (!encoded) {
        return here(encoded.error());
    }
    if (Status status = any(*type.element, encoded->data(), value); !status) {
        return status;
    }
    const Status status = decodeWithCodec(type, target, *encoded);
    return status ? status : here(status.error());
}

Error Decoder::here(const Error& error) const {
    std::string path;
    for (const PathStep& step : path_) {
        path += step.name.data() == nullptr ? concat("[", step.index, "]")
                                            : concat(path.empty() ? "" : ".", step.name);
    }
    return rules_.namesPath ? within(error, path, ": ") : error;
}

Error Decoder::expected(std::string_view what, const Value& found) const {
    return here(failure(GRAFT_ERROR_BAD_VALUE, "expected ", what, ", found ", mention(found)));
}

}  // namespace graft::host
