#include "schema/decoder.hpp"

#include "platform/text.hpp"
#include "schema/instance.hpp"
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

bool isInteger(const Type& type) {
    return type.kind == Kind::signedInteger || type.kind == Kind::unsignedInteger;
}

Status reset(const Type& type, void* container, std::size_t count) {
    if (type.container.reset(container, count) != GRAFT_OK) {
        return valueOperationFailed(type);
    }
    return {};
}

/// Leaves an optional or a variant alone if it holds the right thing, to keep the defaults in it.
Status select(const Type& type, void* container, std::size_t count) {
    return type.container.count(container) == count ? Status() : reset(type, container, count);
}

struct Mention {
    std::string operator()(std::monostate /*null*/) const { return "null"; }
    std::string operator()(bool value) const { return value ? "true" : "false"; }
    std::string operator()(Value::Handle value) const { return formatHandle(value.actor); }
    std::string operator()(const Value::List& value) const {
        return concat("a list of ", value.size());
    }
    std::string operator()(const Value::Object& /*value*/) const { return "an object"; }
    std::string operator()(const std::string& value) const {
        constexpr std::size_t longest = 60;
        return concat("\"", value.substr(0, longest), value.size() > longest ? "...\"" : "\"");
    }
    template <class Number>
    std::string operator()(Number value) const {
        return concat(value);
    }
};

}  // namespace

std::string mention(const Value& value) {
    return std::visit(Mention{}, value.data());
}

Status Decoder::decode(const Type& type, void* target, const Value& value, std::string_view name) {
    path_.clear();
    return part({name}, type, target, value);
}

Status Decoder::part(PathStep step, const Type& type, void* target, const Value& value) {
    path_.push_back(step);
    Status status = any(type, target, value);
    path_.pop_back();
    return status;
}

Status Decoder::any(const Type& type, void* target, const Value& value) {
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
    if (truth == nullptr) {
        return expected("true or false", value);
    }
    store<std::uint8_t>(target, *truth ? 1 : 0);
    return {};
}

Status Decoder::number(const Type& type, void* target, const Value& value) const {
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
        for (const EnumMember& known : type.members) {
            if (known.name == *name) {
                return known.value;
            }
        }
        if (const std::optional<std::uint64_t> bits = toBits(*type.element, parseInteger(*name))) {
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
    for (const auto& [key, content] : *members) {
        const Field* field = findFieldOrFormer(type, key);
        // A field's own name wins over a former one.
        const bool usable = field != nullptr && field->type->kind != Kind::transient &&
                            (field->name == key || value.find(field->name) == nullptr);
        Status status = usable ? part({key}, *field->type, offsetBy(target, field->offset), content)
                               : unknownKey(type, key);
        if (!status) {
            return status;
        }
    }
    return {};
}

Status Decoder::unknownKey(const Type& type, std::string_view key) const {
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
    return rules_.onUnknownKey ? rules_.onUnknownKey(error) : error;
}

Status Decoder::array(const Type& type, void* target, const Value& value) {
    const auto* elements = value.as<Value::List>();
    if (elements == nullptr || elements->size() > type.length ||
        (elements->size() < type.length && !rules_.migrating)) {
        return expected(concat("a list of ", type.length), value);
    }
    for (std::size_t i = 0; i < elements->size(); ++i) {
        void* element = offsetBy(target, i * type.element->size);
        if (Status status = part({.name = {}, .index = i}, *type.element, element, (*elements)[i]);
            !status) {
            return status;
        }
    }
    return {};
}

Status Decoder::string(const Type& type, void* target, const Value& value) const {
    const auto* text = value.as<std::string>();
    if (text == nullptr) {
        return expected("a string", value);
    }
    Status status = reset(type, target, text->size());
    if (status && !text->empty()) {
        text->copy(static_cast<char*>(type.container.element(target, 0)), text->size());
    }
    return status;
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
        void* element = packed ? &bit : type.container.element(target, i);
        status = part({.name = {}, .index = i}, *type.element, element, (*elements)[i]);
        if (packed) {
            type.container.writeBit(target, i, bit);
        }
    }
    return status;
}

Status Decoder::optional(const Type& type, void* target, const Value& value) {
    if (Status status = select(type, target, value.isNull() ? 0 : 1); !status || value.isNull()) {
        return status;
    }
    const auto* wrapped = value.as<Value::List>();
    const bool nested =
        type.element->kind == Kind::optional && wrapped != nullptr && wrapped->size() == 1;
    return any(*type.element, type.container.element(target, 0), nested ? wrapped->front() : value);
}

Status Decoder::variant(const Type& type, void* target, const Value& value) {
    const auto* members = value.as<Value::Object>();
    if (members == nullptr || members->size() != 1) {
        return expected(concat("an object whose one key names an alternative of ", type.name),
                        value);
    }
    const auto& [name, content] = members->front();
    const auto held = std::find_if(
        type.fields.begin(), type.fields.end(), [&sought = name](const Field& alternative) {
            const std::vector<std::string>& former = alternative.type->formerNames;
            return alternative.name == sought ||
                   std::count(former.begin(), former.end(), sought) > 0;
        });
    if (held == type.fields.end()) {
        return expected(concat("an alternative of ", type.name), name);
    }
    const Status status =
        select(type, target, static_cast<std::size_t>(held - type.fields.begin()));
    return status ? part({name}, *held->type, type.container.element(target, 0), content) : status;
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
    if (Status status = part(step, *type.key, typedKey->data(), key); !status) {
        return status;
    }
    const std::size_t before = type.container.count(target);
    void* element = nullptr;
    if (type.container.insert(target, typedKey->data(), &element) != GRAFT_OK) {
        return valueOperationFailed(type);
    }
    if (type.container.count(target) == before) {
        return here(failure(GRAFT_ERROR_BAD_VALUE, "the key ", mention(key), " equals another"));
    }
    return part(step, *type.element, element, value);
}

Error Decoder::here(const Error& error) const {
    std::string path;
    for (const PathStep& step : path_) {
        path += step.name.data() == nullptr ? concat("[", step.index, "]")
                                            : concat(path.empty() ? "" : ".", step.name);
    }
    return within(error, path, ": ");
}

Error Decoder::expected(std::string_view what, const Value& found) const {
    return here(failure(GRAFT_ERROR_BAD_VALUE, "expected ", what, ", found ", mention(found)));
}

}  // namespace graft::host
