#include "scene/unknown_keys.hpp"

#include "scene/fields.hpp"
#include "scene/json_parts.hpp"

#include <map>
#include <set>

namespace graft::tools {
namespace {

using host::Schema;
using host::Value;

const Schema& withoutOptional(const Schema& schema) {
    return schema.kind == Schema::Kind::optional ? withoutOptional(schema.element()) : schema;
}

/// Makes `1`, `1.0` and a float's 1 compare equal.
Value asFloat(const Value& number) {
    return std::visit(
        [&]<class T>(const T& content) {
            if constexpr (std::is_arithmetic_v<T>) {
                return Value(static_cast<float>(content));
            } else {
                return Value(number);
            }
        },
        number.data());
}

/// Pairs the elements of a list with those of the list that is written in its place.
class ElementPairs {
public:
    ElementPairs(const Schema& element, const Value::List& old, const Value::List& next)
        : element_(&element), old_(&old), next_(&next) {
        Fields plain;
        Fields exact;
        for (std::size_t i = 0; element.kind == Schema::Kind::structure && i < element.parts.size();
             ++i) {
            using Kind = Schema::Kind;
            const Kind kind = element.part(i).kind;
            const bool isExact = kind == Kind::boolean || kind == Kind::signedInteger ||
                                 kind == Kind::unsignedInteger || kind == Kind::string ||
                                 kind == Kind::enumeration;
            exact.insert(exact.end(), isExact ? 1 : 0, i);
            plain.insert(plain.end(), isExact || kind == Kind::real ? 1 : 0, i);
        }
        pairBy(plain);
        pairBy(exact);
        const auto id =
            std::ranges::find_if(exact, [&](std::size_t i) { return element.names[i] == "id"; });
        const auto distinct = std::ranges::find_if(
            exact, [&](std::size_t i) { return labelsOf(old, {i}).size() == old.size(); });
        if (const auto key = id != exact.end() ? id : distinct; key != exact.end()) {
            pairBy({*key});
        }
        exact_ = std::move(exact);
    }

    std::optional<std::size_t> successorOf(std::size_t index) const {
        const auto found = successors_.find(index);
        return found != successors_.end() ? std::optional(found->second) : std::nullopt;
    }

    /// For an old element with no successor: whether it may be one of the unpaired new elements.
    bool mayHaveStayed(std::size_t index) const {
        const Value label = labelOf((*old_)[index], exact_);
        return std::ranges::any_of(*next_, [&](const Value& each) {
            return !taken_.contains(static_cast<std::size_t>(&each - next_->data())) &&
                   labelOf(each, exact_) == label;
        });
    }

private:
    using Fields = std::vector<std::size_t>;
    using Labels = std::map<Value, std::vector<std::size_t>>;

    Value labelOf(const Value& json, const Fields& fields) const {
        Value::List label;
        for (const std::size_t i : fields) {
            const Value& given = jsonOfField(json, *element_, i);
            const Value& value =
                given.isNull() ? memberOrNull(element_->defaults, element_->names[i]) : given;
            label.push_back(element_->part(i).kind == Schema::Kind::real ? asFloat(value) : value);
        }
        return label;
    }

    Labels labelsOf(const Value::List& list, const Fields& fields) const {
        Labels labels;
        for (std::size_t i = 0; i < list.size(); ++i) {
            labels[labelOf(list[i], fields)].push_back(i);
        }
        return labels;
    }

    /// Pairs the elements that agree in `fields` in order, if there are as many as before.
    void pairBy(const Fields& fields) {
        Labels after = labelsOf(*next_, fields);
        for (auto& [label, before] : labelsOf(*old_, fields)) {
            std::vector<std::size_t>& candidates = after[label];
            std::erase_if(before, [&](std::size_t i) { return successors_.contains(i); });
            std::erase_if(candidates, [&](std::size_t i) { return taken_.contains(i); });
            for (std::size_t i = 0; before.size() == candidates.size() && i < before.size(); ++i) {
                successors_[before[i]] = candidates[i];
                taken_.insert(candidates[i]);
            }
        }
    }

    const Schema* element_;
    const Value::List* old_;
    const Value::List* next_;
    Fields exact_;
    std::map<std::size_t, std::size_t> successors_;
    std::set<std::size_t> taken_;
};

bool hasUnknown(const Schema& schema, const Value& json) {
    bool found = false;
    forEachUnknown(schema, json, [&](const Value& /*value*/) { found = true; });
    return found;
}

/// Where a value lies, relative to the write.
struct Position {
    /// What is left of the write's path. Empty within what was written.
    std::string_view path;
    /// The write has gone elsewhere.
    bool isOffPath = false;
    bool isInContainer = false;

    Position into(const Schema& schema, std::string_view step) const {
        Position inner{path, isOffPath, isInContainer || schema.kind != Schema::Kind::structure};
        if (!path.empty()) {
            // A key may have dots, and a field may go by a former name.
            for (std::string_view rest = step; !rest.empty(); takeStep(rest)) {
                takeStep(inner.path);
            }
            std::string_view first = path;
            const bool isMeant =
                schema.kind == Schema::Kind::structure
                    ? indexOfPart(schema, takeStep(first)) == indexOfPart(schema, step)
                    : path.starts_with(step);
            inner.isOffPath |= !isMeant;
        }
        return inner;
    }
};

bool copyUnknown(const Schema& given, Position position, const Value& old, Value& next);

bool copyInMembers(const Schema& schema, Position position, const Value::Object& old, Value& next) {
    bool isClear = true;
    for (const auto& [name, value] : old) {
        const Schema* part = schemaOfMember(schema, name);
        const std::optional<std::size_t> index = indexOfPart(schema, name);
        const std::string& key = index && next.find(name) == nullptr ? schema.names[*index] : name;
        Value* member = next.find(key);
        if (part != nullptr && member != nullptr) {
            isClear &= copyUnknown(*part, position.into(schema, key), value, *member);
        } else if (part == nullptr && member == nullptr && position.isInContainer &&
                   schema.kind == Schema::Kind::structure) {
            next.set(name, value);
        }
    }
    return isClear;
}

bool copyInPairs(const Schema& schema, const Value::List& old, Value::List& next) {
    const auto isPair = [](const Value& each) {
        return each.as<Value::List>() != nullptr && each.as<Value::List>()->size() == 2;
    };
    const auto keyOf = [&](const Value& pair) {
        const Value& key = isPair(pair) ? pair.as<Value::List>()->front() : pair;
        return schema.part(0).kind == Schema::Kind::real ? asFloat(key) : key;
    };
    // Other keys can be spelled in several ways.
    const bool hasPlainKeys =
        schema.part(0).parts.empty() && schema.part(0).kind != Schema::Kind::actor;
    return std::ranges::all_of(old, [&](const Value& pair) {
        if (!isPair(pair) || !hasUnknown(schema, Value::List{pair})) {
            return true;
        }
        const auto found = std::ranges::find(next, keyOf(pair), keyOf);
        return found != next.end() && isPair(*found)
                   ? copyUnknown(schema.element(), {{}, false, true},
                                 pair.as<Value::List>()->back(), found->as<Value::List>()->back())
                   : hasPlainKeys;
    });
}

bool copyInElements(const Schema& schema, Position position, const Value::List& old,
                    Value::List& next) {
    const Schema& element = withoutOptional(schema.element());
    std::optional<ElementPairs> pairs;
    if (schema.kind == Schema::Kind::list && position.path.empty() && !position.isOffPath) {
        pairs.emplace(element, old, next);
    }
    bool isClear = true;
    for (std::size_t i = 0; i < old.size(); ++i) {
        const std::optional<std::size_t> place = pairs ? pairs->successorOf(i) : i;
        if (place && *place < next.size()) {
            isClear &= copyUnknown(element, position.into(schema, std::to_string(i)), old[i],
                                   next[*place]);
        } else if (pairs && hasUnknown(element, old[i])) {
            isClear &= !pairs->mayHaveStayed(i);
        }
    }
    return isClear;
}

bool copyUnknown(const Schema& given, Position position, const Value& old, Value& next) {
    const Schema& schema = withoutOptional(given);
    if (!hasUnknown(schema, old)) {
        return true;
    }
    if (old.as<Value::Object>() != nullptr && next.as<Value::Object>() != nullptr) {
        return copyInMembers(schema, position, *old.as<Value::Object>(), next);
    }
    if (old.as<Value::List>() == nullptr || next.as<Value::List>() == nullptr) {
        return true;
    }
    return isListOfPairs(schema)
               ? copyInPairs(schema, *old.as<Value::List>(), *next.as<Value::List>())
               : copyInElements(schema, position, *old.as<Value::List>(), *next.as<Value::List>());
}

}  // namespace

void forEachUnknown(const Schema& schema, const Value& json,
                    const std::function<void(const Value&)>& visit) {
    const Schema& inner = withoutOptional(schema);
    if (const auto* members = json.as<Value::Object>()) {
        for (const auto& [name, value] : *members) {
            const Schema* part = schemaOfMember(inner, name);
            part != nullptr ? forEachUnknown(*part, value, visit) : visit(value);
        }
    } else if (const auto* elements = json.as<Value::List>();
               elements != nullptr && !inner.parts.empty()) {
        for (const Value& element : *elements) {
            if (const auto* pair = element.as<Value::List>();
                isListOfPairs(inner) && pair != nullptr && pair->size() == 2) {
                forEachUnknown(inner.part(0), pair->front(), visit);
                forEachUnknown(inner.element(), pair->back(), visit);
            } else {
                forEachUnknown(
                    schemaOfElement(inner, static_cast<std::size_t>(&element - elements->data())),
                    element, visit);
            }
        }
    }
}

bool keepUnknownKeys(const Schema& schema, std::string_view path, const Value& old, Value& next) {
    return isOwnForm(old, schema) || copyUnknown(schema, {path}, old, next);
}

}  // namespace graft::tools
