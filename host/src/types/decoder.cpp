#include "types/decoder.hpp"

#include "base/text.hpp"
#include "types/encode.hpp"
#include "types/former_places.hpp"
#include "types/numbers.hpp"
#include "types/sinks.hpp"
#include "types/spelling.hpp"
#include "value/mention.hpp"

#include <algorithm>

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

Status Decoder::decode(const Type& type, void* target, const Value& value, std::string_view name) {
    path_.clear();
    level_ = 0;
    path_.reserve(4);
    failedAt_.clear();
    moved_.assign(rules_.movedAway.begin(), rules_.movedAway.end());
    return part({name}, type, MemorySink{target}, value);
}

Result<Value> Decoder::decodeSaved(const Type& type, const Value& value, const Value* defaults,
                                   std::size_t& spareValues) {
    failedAt_.clear();
    spareValues_ = &spareValues;
    Value result;
    const Status status = part({}, type, ValueSink{&result, defaults}, value);
    return status ? Result<Value>(std::move(result)) : status.error();
}

template <class Sink>
Status Decoder::part(PathStep step, const Type& type, Sink sink, const Value& value) {
    if constexpr (!Sink::isSaved) {
        path_.push_back(step);
    }
    Status status = any(type, sink, value);
    if constexpr (!Sink::isSaved) {
        path_.pop_back();
    }
    if (!status) {
        failedAt_.push_back(&value);
    }
    return status;
}
template Status Decoder::part(PathStep, const Type&, MemorySink, const Value&);

template <class Sink>
Status Decoder::any(const Type& type, Sink sink, const Value& value) {
    if (!type.hasReference) {
        return byShape(type, sink, value);
    }
    if (type.target && level_ > Type::mostValueLevels) {
        return here(failure(GRAFT_ERROR_BAD_VALUE, nestsTooDeep(type).message));
    }
    const unsigned outer = std::exchange(level_, level_ + levelsOf(resolved(type)));
    Status status = byShape(resolved(type), sink, value);
    level_ = outer;
    return status;
}

template <class Sink>
Status Decoder::byShape(const Type& type, Sink sink, const Value& value) {
    if (rules_.emptyIsEither && value == Value::Object{} &&
        (type.kind == Kind::flags || (holdsElements(type) && hasAccessors(type)))) {
        return any(type, sink, Value::List{});
    }
    switch (shapeOf(type)) {
        case Shape::sequence:
            return sequence(type, sink, value);
        case Shape::optional:
            return optional(type, sink, value);
        case Shape::choice:
            return choice(type, sink, value);
        case Shape::map:
            return map(type, sink, value);
        default:
            return write(type, sink, value);
    }
}

inline Status Decoder::write(const Type& type, MemorySink sink, const Value& value) {
    switch (type.kind) {
        case Kind::structure:
            return type.isTuple && value.as<Value::List>() != nullptr
                       ? tuple(type, sink.address, value)
                       : structure(type, sink.address, value);
        case Kind::enumeration:
        case Kind::flags:
            return scalar(type, sink.address, value);
        case Kind::string:
            return string(type, sink, value);
        case Kind::codec:
            return codec(type, sink.address, value);
        case Kind::boxed:
            *static_cast<Value*>(sink.address) = value;
            return {};
        case Kind::transient:
            return {};
        default:
            return type.period ? scalar(type, sink.address, value)
                               : withPath(decodeScalar(type, sink.address, value, rules_));
    }
}

Status Decoder::write(const Type& type, ValueSink sink, const Value& value) {
    if (shapeOf(type) != Shape::leaf) {
        return isStruct(type) ? savedStructure(type, sink, value) : any(*type.element, sink, value);
    }
    if (type.kind == Kind::string) {
        std::optional<std::string> text = spelledText(value);
        *sink.value = text ? std::move(*text) : "";
        return text ? Status() : expected("a string", value);
    }
    std::optional<std::uint64_t> spelled =
        type.kind == Kind::real ? spelledNaN(value) : std::nullopt;
    if (const auto* text = value.as<std::string>(); text != nullptr && type.kind == Kind::actor) {
        if (spelled = parseHandle(*text); !spelled) {
            return expected("a handle such as \"#3:1\"", value);
        }
    }
    std::uint64_t bits = spelled.value_or(0);
    Status status = spelled ? Status() : write(type, MemorySink{&bits}, value);
    *sink.value = std::move(*encode(type, &bits));
    return status;
}

Status Decoder::string(const Type& type, MemorySink sink, const Value& value) const {
    const auto* text = value.as<std::string>();
    if (text == nullptr) {
        return expected("a string", value);
    }
    if (Status status = sink.reset(type, text->size()); !status || text->empty()) {
        return status;
    }
    return sink.fillChild(type, 0, 0, [&](MemorySink bytes) {
        text->copy(static_cast<char*>(bytes.address), text->size());
        return Status();
    });
}

Status Decoder::structure(const Type& type, void* target, const Value& value) {
    const auto* members = value.as<Value::Object>();
    if (members == nullptr) {
        return expected("an object", value);
    }
    if (Status status = type.moves.empty() ? Status() : movedFields(type, target, value); !status) {
        return status;
    }
    std::size_t next = 0;
    for (const auto& [key, content] : *members) {
        if ((rules_.ignores && rules_.ignores(type, key)) ||
            (!moved_.empty() && isMadeOf(content, moved_))) {
            continue;
        }
        // Most texts give the fields in their order, which saves the search.
        const bool isNext = next < type.fields.size() && type.fields[next].name == key;
        const Field* field = isNext ? &type.fields[next++] : findFieldOrFormer(type, key);
        // A field's own name wins over a former one.
        const bool usable = field != nullptr && field->type->kind != Kind::transient &&
                            (isNext || field->name == key || value.find(field->name) == nullptr);
        Status status =
            usable ? part({key}, *field->type, MemorySink{offsetBy(target, field->offset)}, content)
                   : unknownKey(type, key, content);
        if (!status) {
            return status;
        }
    }
    return {};
}

Status Decoder::tuple(const Type& type, void* target, const Value& value) {
    const Value::List& elements = *value.as<Value::List>();
    Status status = elements.size() == type.fields.size()
                        ? Status()
                        : expected(concat("an object, or a list of ", type.fields.size()), value);
    for (std::size_t slot = 0; status && slot < elements.size(); ++slot) {
        const Field& field = type.fields[slot];
        status = part({.name = field.name, .slot = slot}, *field.type,
                      MemorySink{offsetBy(target, field.offset)}, elements[slot]);
    }
    return status;
}

Status Decoder::someElements(const Type& type, MemorySink sink, const Value& value) {
    Result<Value> present = encode(type, sink.address);
    if (!present) {
        return here(present.error());
    }
    const Value::List& elements = *present->as<Value::List>();
    for (const auto& [key, content] : *value.as<Value::Object>()) {
        if (parseDecimal<std::size_t>(key).value_or(elements.size()) >= elements.size()) {
            failedAt_.push_back(&content);
            return here(failure(GRAFT_ERROR_BAD_VALUE, "there is no element \"", key,
                                "\" to change, since the list has ", elements.size()));
        }
    }
    // Not every container lets one element be written, so all are written again.
    Status status = sink.reset(type, elements.size());
    for (std::size_t i = 0; status && i < elements.size(); ++i) {
        status = sink.fillChild(type, i, 0, [&](MemorySink element) {
            Status written = part({{}, i, 0}, *type.element, element, elements[i]);
            for (const auto& [key, content] : *value.as<Value::Object>()) {
                if (written && parseDecimal<std::size_t>(key) == i) {
                    written = part({{}, i, 0}, *type.element, element, content);
                }
            }
            return written;
        });
    }
    return status;
}

Status Decoder::movedFields(const Type& type, void* target, const Value& value) {
    Status status;
    for (const FieldMove& move : type.moves) {
        const Value* given =
            move.component.empty() ? givenAtFormerPlace(type, move, value) : nullptr;
        if (status && given != nullptr) {
            const Field field = flattened(chainOf(type, move.field));
            const std::string name = join(move.former, ".");
            status = part({name}, *field.type, MemorySink{offsetBy(target, field.offset)}, *given);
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

// A save names each field as its own types do, and a neutral value has them all, in their order.
Status Decoder::savedStructure(const Type& type, ValueSink sink, const Value& value) {
    const auto* members = value.as<Value::Object>();
    if (members == nullptr) {
        return expected("an object", value);
    }
    for (const auto& [key, content] : *members) {
        if (findField(type, key) == nullptr) {
            failedAt_.push_back(&content);
            return failure(GRAFT_ERROR_UNKNOWN_FIELD, "the save's ", type.name, " has no field \"",
                           key, "\"", suggestField(type, key));
        }
    }
    Status status = sink.reset(type, 1);
    for (std::size_t slot = 0; status && slot < type.fields.size(); ++slot) {
        const Field& field = type.fields[slot];
        ValueSink child = sink.child(type, slot);
        child.defaults =
            (sink.defaults != nullptr ? *sink.defaults : type.defaults).find(field.name);
        const Value* given = value.find(field.name);
        status = given != nullptr ? part({}, *field.type, child, *given) : leftOut(field, child);
    }
    return status;
}

Status Decoder::leftOut(const Field& field, ValueSink sink) {
    if (sink.defaults == nullptr) {
        return failure(GRAFT_ERROR_BAD_VALUE, "\"", field.name, "\" is missing");
    }
    const std::size_t count = countValues(*sink.defaults);
    if (count > *spareValues_) {
        return failure(GRAFT_ERROR_OVER_LIMIT,
                       "the fields that a save leaves out may stand for at most ",
                       Reading::mostImplied, " values");
    }
    *spareValues_ -= count;
    *sink.value = *sink.defaults;
    return {};
}

template <class Sink>
Status Decoder::sequence(const Type& type, Sink sink, const Value& value) {
    if constexpr (!Sink::isSaved) {
        if (const auto* members = value.as<Value::Object>();
            members != nullptr && !members->empty() && !rules_.migrating && !isSet(type) &&
            parseDecimal<std::size_t>(members->front().name)) {
            return someElements(type, sink, value);
        }
    }
    const auto* elements = value.as<Value::List>();
    const bool isFixed = type.kind == Kind::array;
    const std::size_t given = elements != nullptr ? elements->size() : 0;
    const std::size_t room = isFixed ? type.length : given;
    if (elements == nullptr || (given < room && !rules_.migrating) ||
        (given > room && !mayDropSurplus(*elements, room))) {
        return expected(isFixed ? concat("a list of ", room) : "a list", value);
    }
    const bool mayLeaveOut = !isFixed && isPolymorphic(*type.element);
    const auto isLeftOut = [&](const Value& element) {
        return mayLeaveOut && leavesOut(element, 0);
    };
    const auto absent = mayLeaveOut ? std::ranges::count_if(*elements, isLeftOut) : 0;
    Status status = sink.reset(type, room - static_cast<std::size_t>(absent));
    for (std::size_t i = 0, next = 0; status && i < std::min(given, room); ++i) {
        if (isLeftOut((*elements)[i])) {
            continue;
        }
        status = sink.fillChild(type, next++, 0, [&](Sink element) {
            return part({{}, i, isFixed ? i : 0}, *type.element, element, (*elements)[i]);
        });
        if (status && isSet(type) && !sink.holds(type, next)) {
            return here(failure(GRAFT_ERROR_BAD_VALUE, "the element ", mention((*elements)[i]),
                                " equals another"));
        }
    }
    return status;
}

template <class Sink>
Status Decoder::optional(const Type& type, Sink sink, const Value& value) {
    if (isPolymorphic(type) && leavesOut(value, std::nullopt)) {
        return {};
    }
    if (Status status = sink.reset(type, value.isNull() ? 0 : 1); !status || value.isNull()) {
        return status;
    }
    const auto* list = isNestedOptional(type) ? value.as<Value::List>() : nullptr;
    const Value& content = list != nullptr && list->size() == 1 ? list->front() : value;
    if (Sink::isSaved && isNestedOptional(type) && &content == &value) {
        return expected("null, or a list of one", value);
    }
    return sink.fillChild(type, 0, 0, [&](Sink held) {
        // An optional is no step of a path, but the list around a saved one is a part of the text.
        return Sink::isSaved ? part({}, *type.element, held, content)
                             : any(*type.element, held, content);
    });
}

const Field* Decoder::alternativeOf(const Type& choice, std::string_view name) const {
    return findIf(choice.fields, [&](const Field& each) {
        return each.name == name || std::ranges::count(neutralOf(*each.type).formerNames, name) > 0;
    });
}

template <class Sink>
Status Decoder::choice(const Type& type, Sink sink, const Value& value) {
    if (Sink::isSaved && value == Value::Object{}) {
        return sink.reset(type, 0);  // It held nothing when it was saved.
    }
    const auto* members = value.as<Value::Object>();
    const Value::Member* given =
        members != nullptr && members->size() == 1 ? members->data() : nullptr;
    if (given == nullptr || (Sink::isSaved && findField(type, given->name) == nullptr)) {
        return expected(concat("an object whose one key ", Sink::isSaved ? "is" : "names",
                               " an alternative of ", type.name),
                        value);
    }
    const Field* alternative =
        Sink::isSaved ? findField(type, given->name) : alternativeOf(type, given->name);
    if (alternative == nullptr) {
        return expected(type.isFamily ? concat("one of the subclasses of ", type.name, " (",
                                               join(allNames(type.fields), ", "), ")")
                                      : concat("an alternative of ", type.name),
                        given->name);
    }
    const auto slot = static_cast<std::size_t>(alternative - type.fields.data());
    const auto fill = [&](Sink held) {
        return part({.name = given->name, .slot = slot}, *alternative->type, held, given->value);
    };
    const Status status = sink.reset(type, slot);
    return status ? sink.fillChild(type, 0, slot, fill) : status;
}

template <class Sink>
Status Decoder::map(const Type& type, Sink sink, const Value& value) {
    Status status = sink.reset(type, 0);
    const auto* members = value.as<Value::Object>();
    const auto* pairs = value.as<Value::List>();
    if (members == nullptr && pairs == nullptr) {
        return expected("an object, or a list of [key, value] pairs", value);
    }
    for (std::size_t i = 0; status && members != nullptr && i < members->size(); ++i) {
        const auto& [name, content] = (*members)[i];
        const Value number = !Sink::isSaved && isInteger(*type.key) ? parseInteger(name) : Value();
        status = entry({name}, type, sink, number.isNull() ? Value(name) : number, content);
    }
    for (std::size_t i = 0; status && pairs != nullptr && i < pairs->size(); ++i) {
        const auto* pair = (*pairs)[i].as<Value::List>();
        status = pair != nullptr && pair->size() == 2
                     ? entry({.name = {}, .index = i}, type, sink, pair->front(), pair->back())
                     : expected("a [key, value] pair", (*pairs)[i]);
    }
    if constexpr (Sink::isSaved) {
        status ? sortMap(type, *sink.value) : void();
    }
    return status;
}

Status Decoder::entry(PathStep step, const Type& type, ValueSink sink, const Value& key,
                      const Value& value) {
    const Status status = part(step, *type.key, sink.child(type, keySlot), key);
    return status ? part(step, *type.element, sink.child(type, keySlot + 1), value) : status;
}

Status Decoder::entry(PathStep step, const Type& type, MemorySink sink, const Value& key,
                      const Value& value) {
    if (isPolymorphic(*type.element) && leavesOut(value, keySlot + 1)) {
        return {};
    }
    const Result<Instance> typedKey = Instance::make(type.key);
    if (!typedKey) {
        return typedKey.error();
    }
    if (Status status = part(step, *type.key, MemorySink{typedKey->data()}, key); !status) {
        return status;
    }
    const std::optional<std::size_t> before = countOf(type, sink.address);
    void* const element = before ? insertInto(type, sink.address, typedKey->data()) : nullptr;
    if (element == nullptr) {
        return valueOperationFailed(type);
    }
    if (countOf(type, sink.address) == before) {
        return here(failure(GRAFT_ERROR_BAD_VALUE, "the key ", mention(key), " equals another"));
    }
    return part({step.name, step.index, keySlot + 1}, *type.element, MemorySink{element}, value);
}

// It starts from the encoded present value, so the parts that `value` leaves out are kept.
Status Decoder::codec(const Type& type, void* target, const Value& value) {
    const Result<Instance> encoded = encodeWithCodec(type, target);
    if (!encoded) {
        return here(encoded.error());
    }
    if (Status status = any(*type.element, MemorySink{encoded->data()}, value); !status) {
        return status;
    }
    return withPath(decodeWithCodec(type, target, *encoded));
}

Error Decoder::here(const Error& error) const {
    std::string path;
    for (const PathStep& step : path_) {
        path += step.name.data() == nullptr ? concat("[", step.index, "]")
                                            : concat(path.empty() ? "" : ".", step.name);
    }
    return rules_.namesPath && !path_.empty() ? within(error, path, ": ") : error;
}

Error Decoder::expected(std::string_view what, const Value& found) const {
    return here(wrongValue(what, found));
}

}  // namespace graft::host
