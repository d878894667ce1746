#include "migration/transfer.hpp"

#include "migration/element_matching.hpp"
#include "types/comparison.hpp"
#include "types/encode.hpp"
#include "types/instance.hpp"
#include "types/neutral_parts.hpp"

#include <set>

namespace graft::host {
namespace {

/// Whether `live` holds its default wherever a value of the type `parked` would write. A struct may
/// have fields that came from elsewhere.
bool holdsDefault(const Type& parked, const Type& type, const Value& live, const Value& fallback) {
    if (!isStruct(parked) || !isStruct(type)) {
        return live == fallback;
    }
    return std::ranges::all_of(parked.fields, [&](const Field& field) {
        const Field* successor = successorOf(field, parked, type);
        return successor == nullptr ||
               holdsDefault(*field.type, *successor->type, *live.find(successor->name),
                            *fallback.find(successor->name));
    });
}

/// The name of the class of a pointer's object. It is empty for none, and for one parked apart.
std::string_view classIn(const Value& pointer) {
    const auto* members = pointer.as<Value::Object>();
    return members != nullptr && !members->empty() ? members->front().name : std::string_view();
}

}  // namespace

void Transfer::walk(ValuePart wrappedParked, ValuePart wrappedLive, std::size_t step) {
    const bool isAtObjects = step + 1 == route_->size() && route_->back().toOwner->isFamily;
    if (isAtObjects && coreOf(wrappedLive.typed.type).isFamily) {
        if (wrappedParked.value != nullptr && wrappedLive.value != nullptr) {
            putObject(wrappedParked, wrappedLive);
        }
        return;
    }
    const ValuePart parked{unwrap(wrappedParked.typed),
                           coreValue(wrappedParked.typed.type, wrappedParked.value)};
    const ValuePart live{unwrap(wrappedLive.typed),
                         coreValue(wrappedLive.typed.type, wrappedLive.value)};
    if (parked.value == nullptr || live.value == nullptr || !status_) {
        return;
    }
    if (isAtObjects && live.typed.type.kind != Kind::array &&
        isPolymorphic(*live.typed.type.element)) {
        live.typed.type.key ? insertIntoMap(parked, live) : insertIntoList(parked, live);
        return;
    }
    if (live.typed.type.element) {
        walkElements(parked, live, step);
        return;
    }
    const Hop& hop = (*route_)[step];
    if (step > 0 && haveOtherIds({parked.typed.type, *parked.value}, {live.typed.type, *live.value},
                                 *route_->back().from.back())) {
        return;
    }
    const ValuePart from{placeOf(hop.from, parked.typed), valueAt(hop.from, parked.value)};
    const ValuePart to{placeOf(hop.to, live.typed), valueAt(hop.to, live.value)};
    if (step + 1 < route_->size()) {
        walk(from, to, step + 1);
    } else if (from.value != nullptr && to.value != nullptr) {
        put(from, to);
    }
}

void Transfer::walkElements(ValuePart parked, ValuePart live, std::size_t step) {
    const std::vector<std::optional<std::size_t>> matches =
        matchElements({parked.typed.type, *parked.value}, {live.typed.type, *live.value},
                      *route_->back().from.back());
    const std::vector<Value*> before = elementsIn(parked.typed.type, *parked.value);
    const std::vector<Value*> now = elementsIn(live.typed.type, *live.value);
    for (std::size_t i = 0; i < matches.size(); ++i) {
        if (const std::optional<std::size_t> match = matches[i]) {
            walk({elementAt(parked.typed, i), before[i]},
                 {elementAt(live.typed, *match), now[*match]}, step);
        }
    }
}

void Transfer::put(ValuePart from, ValuePart to) {
    const Hop& hop = route_->back();
    const Value* held = heldBy(from.typed.type, *from.value);
    const auto isDefault = [&](const Value* fallback) {
        return fallback != nullptr &&
               holdsDefault(*from.typed.type.element, to.typed.type, *to.value, *fallback);
    };
    if (held == nullptr || !(overwrites_ || isDefault(to.typed.defaults) ||
                             isDefault(valueAt(hop.to, &hop.toOwner->defaults)))) {
        return;
    }
    const Value* oldDefault =
        from.typed.defaults != nullptr ? heldBy(from.typed.type, *from.typed.defaults) : nullptr;
    const Field field = flattened(hop.to);
    Result<Value> converted =
        convert(field, makeHints({*from.typed.type.element, oldDefault}, field, to.typed.defaults),
                *held, *to.value);
    if (!converted) {
        noteFailure(converted.error());
        return;
    }
    *to.value = std::move(*converted);
    *from.value = {};
    ++returned_;
}

/// In a struct of its own, since a field such as a C array cannot be made alone.
Result<Value> Transfer::convert(const Field& field, const MigrationHints& hints,
                                const Value& parked, const Value& live) const {
    const Result<Instance> owner = Instance::make(TypePtr(TypePtr(), route_->back().toOwner));
    if (!owner) {
        return owner.error();
    }
    void* const target = offsetBy(owner->data(), field.offset);
    Status status = Decoder().decode(*field.type, target, live, field.name);
    status =
        status
            ? Converter(Loss::refuse, *counts_).convert(field, owner->data(), parked, &hints, false)
            : status;
    return status ? encode(*field.type, target) : status.error();
}

void Transfer::noteFailure(const Error& error) {
    if (status_ && error.code != GRAFT_ERROR_BAD_VALUE && error.code != GRAFT_ERROR_DATA_LOSS) {
        status_ = error;
    }
}

std::optional<Value> Transfer::takeObject(const Type& pointer, Value& parked) {
    const Field& stored = *route_->back().from.back();
    const Field& subclass = *route_->back().to.back();
    Value* const object = coreValue(pointer, &parked);
    Value* const content = object != nullptr ? object->find(stored.name) : nullptr;
    if (content == nullptr || content->isNull() || !status_) {
        return std::nullopt;
    }
    const MigrationHints hints = makeHints({*stored.type->element}, subclass, nullptr);
    const Result<Instance> made = Instance::make(subclass.type);
    const Status status = made ? Converter(Loss::refuse, *counts_)
                                     .convert(subclass, made->data(), *content, &hints, false)
                               : made.error();
    Result<Value> converted = status ? encode(*subclass.type, made->data()) : status.error();
    if (!converted) {
        noteFailure(converted.error());
        return std::nullopt;
    }
    *content = {};
    ++returned_;
    return Value::Object{{subclass.name, std::move(*converted)}};
}

// The pointer took its default when its object was parked.
void Transfer::putObject(ValuePart parked, ValuePart live) {
    const bool isFree = coreValue(live.typed.type, live.value) == nullptr ||
                        (live.typed.defaults != nullptr && *live.value == *live.typed.defaults);
    if (std::optional<Value> object =
            isFree ? takeObject(parked.typed.type, *parked.value) : std::nullopt) {
        Value* place = &(*live.value = {});
        for (const Type* type = &neutralOf(live.typed.type); isOptional(*type);
             type = &neutralOf(*type->element)) {
            place = &addChild(*type, *place, 0);
        }
        *place = std::move(*object);
    }
}

bool Transfer::isSameObject(const Value& parked, const Value& live) const {
    return parked == Value::Object{}
               ? !live.isNull() && findField(*route_->back().fromOwner, classIn(live)) == nullptr
               : classIn(live) == classIn(parked);
}

// Each object goes after those that were before it, as far as their classes still show them.
void Transfer::insertIntoList(ValuePart parked, ValuePart live) {
    Value::List& elements = *live.value->as<Value::List>();
    auto next = elements.begin();
    for (Value& element : *parked.value->as<Value::List>()) {
        if (std::optional<Value> object = takeObject(*parked.typed.type.element, element)) {
            next = std::next(elements.insert(next, std::move(*object)));
        } else if (next != elements.end() && isSameObject(element, *next)) {
            ++next;
        }
    }
}

// The same among the pairs that have the object's key.
void Transfer::insertIntoMultimap(ValuePart parked, ValuePart live) {
    Value::List& pairs = *live.value->as<Value::List>();
    const auto keyOf = [](const Value& pair) -> const Value& {
        return pair.as<Value::List>()->front();
    };
    auto next = pairs.begin();
    for (const auto& [key, element] : entriesIn(*parked.value)) {
        while (next != pairs.end() && keyOf(*next) < key) {
            ++next;
        }
        if (std::optional<Value> object = takeObject(*parked.typed.type.element, *element)) {
            next = std::next(pairs.emplace(next, Value::List{key, std::move(*object)}));
        } else if (next != pairs.end() && keyOf(*next) == key &&
                   isSameObject(*element, next->as<Value::List>()->back())) {
            ++next;
        }
    }
}

void Transfer::insertIntoMap(ValuePart parked, ValuePart live) {
    const Type& map = live.typed.type;
    if (!sameShape(*parked.typed.type.key, *map.key)) {
        return;
    }
    if (isMultimap(map)) {
        insertIntoMultimap(parked, live);
        return;
    }
    std::set<Value> taken;
    for (const auto& entry : entriesIn(*live.value)) {
        taken.insert(entry.first);
    }
    for (const auto& [key, element] : entriesIn(*parked.value)) {
        std::optional<Value> object =
            taken.contains(key) ? std::nullopt : takeObject(*parked.typed.type.element, *element);
        if (!object) {
            continue;
        }
        taken.insert(key);
        if (auto* pairs = live.value->as<Value::List>()) {
            pairs->emplace_back(Value::List{key, std::move(*object)});
        } else {
            live.value->set(*key.as<std::string>(), std::move(*object));
        }
    }
}

}  // namespace graft::host
