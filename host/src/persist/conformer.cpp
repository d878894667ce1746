#include "persist/conformer.hpp"

#include "persist/spelling.hpp"
#include "schema/encode.hpp"
#include "schema/mention.hpp"

#include <algorithm>
#include <cmath>

namespace graft::host {
namespace {

/// A long string counts for as many values as would fill its memory.
std::size_t countValues(const Value& value) {
    std::size_t count = 1;
    if (const auto* text = value.as<std::string>()) {
        count += text->size() / sizeof(Value);
    } else if (const auto* elements = value.as<Value::List>()) {
        for (const Value& element : *elements) {
            count += countValues(element);
        }
    } else if (const auto* members = value.as<Value::Object>()) {
        for (const Value::Member& member : *members) {
            count += countValues(member.value);
        }
    }
    return count;
}

}  // namespace

Result<Value> Conformer::conform(const Type& type, const Value& value, const Value* defaults) {
    status_ = {};
    failedAt_.clear();
    Value result = any(type, value, defaults);
    return status_ ? Result<Value>(std::move(result)) : status_.error();
}

Value Conformer::any(const Type& type, const Value& value, const Value* defaults) {
    if (!status_) {
        return {};
    }
    Value result;
    switch (type.kind) {
        case Kind::structure:
        case Kind::boxed:
            result = structure(type, value, defaults != nullptr ? defaults : &type.defaults);
            break;
        case Kind::array:
        case Kind::list:
            result = sequence(type, value);
            break;
        case Kind::string: {
            std::optional<std::string> text = spelledText(value);
            result = text ? std::move(*text) : expected("a string", value);
            break;
        }
        case Kind::optional:
            result = optional(type, value);
            break;
        case Kind::variant:
            result = variant(type, value);
            break;
        case Kind::map:
            result = map(type, value);
            break;
        case Kind::transient:
            result = Value::Object{};
            break;
        default:
            result = scalar(type, value);
    }
    if (!status_) {
        failedAt_.push_back(&value);
    }
    return result;
}

Value Conformer::scalar(const Type& type, const Value& value) {
    static const FindActor byHandle = [](std::string_view text) -> Result<GraftActor> {
        const std::optional<GraftActor> actor = parseHandle(text);
        return actor ? Result<GraftActor>(*actor)
                     : failure(GRAFT_ERROR_BAD_VALUE, "expected a handle such as \"#3:1\", found ",
                               mention(std::string(text)));
    };
    const std::optional<std::uint64_t> nan =
        type.kind == Kind::real ? spelledNaN(value) : std::nullopt;
    std::uint64_t bits = nan.value_or(0);
    const Status status =
        nan ? Status()
            : Decoder({.findActor = byHandle, .namesPath = false}).decode(type, &bits, value, {});
    return status ? *encode(type, &bits) : fail(status.error());
}

Value Conformer::structure(const Type& type, const Value& value, const Value* defaults) {
    const auto* given = value.as<Value::Object>();
    if (given == nullptr) {
        return expected("an object", value);
    }
    for (const auto& [key, content] : *given) {
        if (status_ && findField(type, key) == nullptr) {
            failedAt_.push_back(&content);
            fail(failure(GRAFT_ERROR_UNKNOWN_FIELD, "the save's ", type.name, " has no field \"",
                         key, "\"", suggestField(type, key)));
        }
    }
    Value::Object members;
    members.reserve(type.fields.size());
    for (const Field& field : type.fields) {
        const Value* own = value.find(field.name);
        const Value* fallback = defaults->find(field.name);
        if (own == nullptr && fallback == nullptr) {
            return fail(failure(GRAFT_ERROR_BAD_VALUE, "\"", field.name, "\" is missing"));
        }
        members.push_back(
            {field.name, own != nullptr ? any(*field.type, *own, fallback) : implied(*fallback)});
    }
    return members;
}

Value Conformer::sequence(const Type& type, const Value& value) {
    const auto* given = value.as<Value::List>();
    if (given == nullptr || (type.kind == Kind::array && given->size() != type.length)) {
        return expected(type.kind == Kind::array ? concat("a list of ", type.length) : "a list",
                        value);
    }
    Value::List elements;
    elements.reserve(given->size());
    for (const Value& element : *given) {
        elements.push_back(any(*type.element, element));
    }
    return elements;
}

Value Conformer::optional(const Type& type, const Value& value) {
    if (value.isNull() || type.element->kind != Kind::optional) {
        return value.isNull() ? value : any(*type.element, value);
    }
    const auto* wrapped = value.as<Value::List>();
    return wrapped != nullptr && wrapped->size() == 1
               ? Value::List{any(*type.element, wrapped->front())}
               : expected("null, or a list of one", value);
}

Value Conformer::variant(const Type& type, const Value& value) {
    const auto* given = value.as<Value::Object>();
    if (given != nullptr && given->empty()) {
        return value;
    }
    const Field* held =
        given != nullptr && given->size() == 1 ? findField(type, given->front().name) : nullptr;
    return held != nullptr
               ? Value::Object{{held->name, any(*held->type, given->front().value)}}
               : expected(concat("an object whose one key is an alternative of ", type.name),
                          value);
}

Value Conformer::map(const Type& type, const Value& value) {
    Value::List pairs;
    if (const auto* members = value.as<Value::Object>()) {
        for (const auto& [name, content] : *members) {
            pairs.emplace_back(Value::List{any(*type.key, name), any(*type.element, content)});
        }
    } else if (const auto* given = value.as<Value::List>()) {
        for (const Value& entry : *given) {
            const auto* pair = entry.as<Value::List>();
            pairs.push_back(
                pair != nullptr && pair->size() == 2
                    ? Value::List{any(*type.key, pair->front()), any(*type.element, pair->back())}
                    : expected("a [key, value] pair", entry));
        }
    } else {
        return expected("an object, or a list of [key, value] pairs", value);
    }
    return status_ ? neutralMap(type, std::move(pairs)) : Value();
}

Value Conformer::implied(const Value& fallback) {
    const std::size_t count = status_ ? countValues(fallback) : 0;
    if (!status_ || count > *spareValues_) {
        return fail(failure(GRAFT_ERROR_OVER_LIMIT,
                            "the fields that a save leaves out may stand for at most ",
                            Reading::mostImplied, " values"));
    }
    *spareValues_ -= count;
    return fallback;
}

Value Conformer::expected(std::string_view what, const Value& found) {
    return fail(failure(GRAFT_ERROR_BAD_VALUE, "expected ", what, ", found ", mention(found)));
}

Value Conformer::fail(const Error& error) {
    status_ = status_ ? error : status_;
    return {};
}

Value conform(Node node, const Type& type, const Value* defaults) {
    if (node.value() == nullptr || !node.reading().status()) {
        node.expected("a value");
        return {};
    }
    Conformer conformer(node.reading().spareValues());
    Result<Value> value = conformer.conform(type, *node.value(), defaults);
    if (!value) {
        node.reading().fail(value.error(), conformer.failedAt());
    }
    return value ? std::move(*value) : Value();
}

}  // namespace graft::host
