#include "migration/element_matching.hpp"

#include "types/neutral_parts.hpp"

#include <cfloat>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

namespace graft::host {
namespace {

using Matches = std::vector<std::optional<std::size_t>>;

enum class Side { before, now };

/// Converts a value of the old or the new type to a form in which the two can be compared. The form
/// has only the fields that both types have.
class Comparable {
public:
    Comparable(const Field& parked, Side side, bool withReals)
        : parked_(&parked), side_(side), withReals_(withReals) {}

    Value of(const Type& wrappedBefore, const Type& wrappedNow, const Value& wrapped) const {
        const Type& before = coreOf(wrappedBefore);
        const Type& now = coreOf(wrappedNow);
        const Value* value = coreValue(isBefore() ? wrappedBefore : wrappedNow, &wrapped);
        if (value == nullptr) {
            return {};
        }
        if (isSequence(before) && isSequence(now)) {
            Value::List elements;
            for (const Value& element : *value->as<Value::List>()) {
                elements.push_back(of(*before.element, *now.element, element));
            }
            if (isPolymorphic(*now.element)) {
                std::erase(elements, Value());  // A list lacks the objects that are parked.
            }
            return elements;
        }
        if (shapeOf(before) == Shape::map && shapeOf(now) == Shape::map) {
            return ofMap(before, now, *value);
        }
        return recordsWithin(before, now).first != nullptr ? ofRecord(before, now, *value)
                                                           : ofScalar(before, now, *value);
    }

private:
    bool isBefore() const { return side_ == Side::before; }

    Value ofMap(const Type& before, const Type& now, const Value& value) const {
        Value::List entries;
        for (const auto& [key, content] : entriesIn(value)) {
            Value element = of(*before.element, *now.element, *content);
            if (!element.isNull() || !isPolymorphic(*now.element)) {
                entries.emplace_back(
                    Value::List{of(*before.key, *now.key, key), std::move(element)});
            }
        }
        std::sort(entries.begin(), entries.end());
        return entries;
    }

    Value ofRecord(const Type& before, const Type& now, const Value& value) const {
        Value::Object members;
        for (const Field& field : now.fields) {
            const Field* source = sourceOf(field, now, before);
            const Value* part = source != nullptr && source != parked_
                                    ? value.find(isBefore() ? source->name : field.name)
                                    : nullptr;
            if (part != nullptr) {
                members.push_back({field.name, of(*source->type, *field.type, *part)});
            }
        }
        return now.isFamily && members.empty() ? Value() : Value(std::move(members));
    }

    Value ofScalar(const Type& before, const Type& now, const Value& value) const {
        if (isEnum(before) && isEnum(now) && isBefore()) {
            return withMembersRenamed(before, now, value);
        }
        const bool isReal = before.kind == Kind::real || now.kind == Kind::real;
        if (isReal && !withReals_) {
            return {};
        }
        const auto isFloat = [](const Type& type) {
            return type.kind == Kind::real && type.size == sizeof(float);
        };
        return std::visit(
            [&]<class T>(const T& content) -> Value {
                if constexpr (std::is_arithmetic_v<T>) {
                    if (isReal) {
                        const auto wide = static_cast<double>(content);
                        const bool rounds = isFloat(now) && std::abs(wide) <= FLT_MAX;
                        return rounds ? double{static_cast<float>(wide)} : wide;
                    }
                    return +content;  // A bool counts as an integer.
                }
                return value;
            },
            value.data());
    }

    const Field* parked_;
    Side side_;
    bool withReals_;
};

template <class T>
struct BothSides {
    std::vector<T> before;
    std::vector<T> now;
};
/// What each element is compared by.
using Fingerprints = BothSides<Value>;
/// The positions of the elements that compare equal.
using Group = BothSides<std::size_t>;

bool canIdentify(const Type& type) {
    return isInteger(type) || type.kind == Kind::string || type.kind == Kind::actor ||
           type.kind == Kind::enumeration;
}

/// Matches the elements of a list or an array, from the surest sign to the least. A value that goes
/// to the wrong element is worse than one that stays parked, so whatever is in doubt gets no match.
class SequenceMatcher {
public:
    SequenceMatcher(TypedValue before, TypedValue now, const Field& parked)
        : before_(before.value.as<Value::List>()),
          now_(now.value.as<Value::List>()),
          beforeType_(before.type.element.get()),
          nowType_(now.type.element.get()),
          isArray_(now.type.kind == Kind::array),
          parked_(&parked),
          matches_(before_->size()),
          taken_(now_->size()) {}

    Matches run() {
        const Fingerprints whole = fingerprintsOf(nullptr, true);
        if (whole.before.size() <= whole.now.size() &&
            std::equal(whole.before.begin(), whole.before.end(), whole.now.begin())) {
            std::iota(matches_.begin(), matches_.end(), std::size_t{0});
            return matches_;
        }
        std::vector<const Field*> fields = identifyingFields();
        // A counter makes each element look like its neighbour did.
        if (std::erase_if(fields, [&](const Field* field) { return isCounter(*field); }) == 0) {
            pairAlike(whole);
        }
        auto key = std::ranges::find_if(fields, [](const Field* field) { return isId(*field); });
        key = key != fields.end() ? key : std::ranges::find(fields, "name", &Field::name);
        key != fields.end() ? pairAlike(fingerprintsOf(*key, true)) : pairByDistinctFields(fields);
        if (coreOf(*nowType_).isFamily && shapeOf(coreOf(*beforeType_)) == Shape::choice) {
            pairByClass(whole);
        }
        pairByPlace(isArray_ && key == fields.end());
        return matches_;
    }

private:
    /// Of one field of the present type, or of the whole elements if `field` is null.
    Fingerprints fingerprintsOf(const Field* field, bool withReals) const {
        Fingerprints fingerprints;
        for (const Side side : {Side::before, Side::now}) {
            const Comparable comparable(*parked_, side, withReals);
            for (const Value& element : side == Side::before ? *before_ : *now_) {
                Value fingerprint = comparable.of(*beforeType_, *nowType_, element);
                const Value* part = field != nullptr ? fingerprint.find(field->name) : &fingerprint;
                (side == Side::before ? fingerprints.before : fingerprints.now)
                    .push_back(part != nullptr ? *part : Value());
            }
        }
        return fingerprints;
    }

    std::vector<const Field*> identifyingFields() const {
        const Type& before = coreOf(*beforeType_);
        const Type& now = coreOf(*nowType_);
        std::vector<const Field*> fields;
        for (const Field& field : now.fields) {
            const Field* source = isStruct(now) ? sourceOf(field, now, before) : nullptr;
            if (source != nullptr && source != parked_ && canIdentify(coreOf(*field.type))) {
                fields.push_back(&field);
            }
        }
        return fields;
    }

    /// Whether the field has changed by the same amount in every element.
    bool isCounter(const Field& field) const {
        if (isId(field) || before_->size() != now_->size() || before_->size() < 2) {
            return false;
        }
        const Fingerprints fingerprints = fingerprintsOf(&field, true);
        std::set<std::uint64_t> changes;
        for (std::size_t i = 0; i < before_->size(); ++i) {
            const auto* before = fingerprints.before[i].as<std::int64_t>();
            const auto* now = fingerprints.now[i].as<std::int64_t>();
            changes.insert(before != nullptr && now != nullptr
                               ? static_cast<std::uint64_t>(*now) -
                                     static_cast<std::uint64_t>(*before)
                               : 0);
        }
        return changes.size() == 1 && !changes.contains(0);
    }

    /// Groups the elements that have no match yet.
    std::map<Value, Group> groupsBy(const Fingerprints& fingerprints) const {
        std::map<Value, Group> groups;
        for (std::size_t i = 0; i < fingerprints.before.size(); ++i) {
            if (!matches_[i]) {
                groups[fingerprints.before[i]].before.push_back(i);
            }
        }
        for (std::size_t i = 0; i < fingerprints.now.size(); ++i) {
            if (!taken_[i]) {
                groups[fingerprints.now[i]].now.push_back(i);
            }
        }
        return groups;
    }

    void pair(std::size_t before, std::size_t now) {
        matches_[before] = now;
        taken_[now] = true;
    }

    /// If a group has lost elements, it is unknown which. It is then paired only if its parked
    /// values are all equal too.
    void pairAlike(const Fingerprints& fingerprints) {
        for (const auto& [fingerprint, group] : groupsBy(fingerprints)) {
            const std::vector<std::size_t>& earlier = group.before;
            const bool areEqual = std::ranges::all_of(
                earlier, [&](std::size_t i) { return (*before_)[i] == (*before_)[earlier[0]]; });
            const std::size_t count = std::min(earlier.size(), group.now.size());
            for (std::size_t i = 0; i < count && (areEqual || count == earlier.size()); ++i) {
                pair(earlier[i], group.now[i]);
            }
        }
    }

    /// Pairs the objects that are the last unpaired ones of their class on both sides.
    void pairByClass(Fingerprints fingerprints) {
        for (std::vector<Value>* side : {&fingerprints.before, &fingerprints.now}) {
            for (Value& each : *side) {
                each = each.isNull() ? Value() : Value(each.as<Value::Object>()->front().name);
            }
        }
        for (const auto& [name, group] : groupsBy(fingerprints)) {
            if (!name.isNull() && group.before.size() == 1 && group.now.size() == 1) {
                pair(group.before[0], group.now[0]);
            }
        }
    }

    /// Pairs by the first field that was unique in `before`, unless a later unique field disagrees.
    void pairByDistinctFields(const std::vector<const Field*>& fields) {
        std::vector<std::pair<std::size_t, std::size_t>> proposed;
        std::vector<std::set<std::size_t>> partnersOfBefore(before_->size());
        std::vector<std::set<std::size_t>> partnersOfNow(now_->size());
        bool isFirst = true;
        for (const Field* field : fields) {
            const Fingerprints fingerprints = fingerprintsOf(field, true);
            if (std::set(fingerprints.before.begin(), fingerprints.before.end()).size() <
                before_->size()) {
                continue;
            }
            for (const auto& [fingerprint, group] : groupsBy(fingerprints)) {
                if (group.before.size() != 1 || group.now.size() != 1) {
                    continue;
                }
                partnersOfBefore[group.before[0]].insert(group.now[0]);
                partnersOfNow[group.now[0]].insert(group.before[0]);
                if (isFirst) {
                    proposed.emplace_back(group.before[0], group.now[0]);
                }
            }
            isFirst = false;
        }
        for (const auto& [before, now] : proposed) {
            if (partnersOfBefore[before].size() == 1 && partnersOfNow[now].size() == 1) {
                pair(before, now);
            }
        }
    }

    /// If no element has moved, come or gone: pairs by position. Without `takesAny`, a pair may
    /// differ only in real numbers.
    void pairByPlace(bool takesAny) {
        bool isUnmoved = isArray_ || before_->size() == now_->size();
        for (std::size_t i = 0; i < matches_.size(); ++i) {
            isUnmoved = isUnmoved && matches_[i].value_or(i) == i;
        }
        const Fingerprints fingerprints =
            isUnmoved ? fingerprintsOf(nullptr, false) : Fingerprints();
        for (std::size_t i = 0; i < std::min(fingerprints.before.size(), fingerprints.now.size());
             ++i) {
            if (takesAny || fingerprints.before[i] == fingerprints.now[i]) {
                pair(i, i);
            }
        }
    }

    const Value::List* before_;
    const Value::List* now_;
    const Type* beforeType_;
    const Type* nowType_;
    bool isArray_;
    const Field* parked_;
    Matches matches_;
    std::vector<bool> taken_;
};

Matches matchKeys(TypedValue before, TypedValue now, const Field& parked) {
    const auto fingerprintOf = [&](Side side, const Value& key) {
        return Comparable(parked, side, true).of(*before.type.key, *now.type.key, key);
    };
    std::map<Value, Group> groups;
    std::size_t count = 0;
    for (const auto& entry : entriesIn(now.value)) {
        groups[fingerprintOf(Side::now, entry.first)].now.push_back(count++);
    }
    count = 0;
    for (const auto& entry : entriesIn(before.value)) {
        groups[fingerprintOf(Side::before, entry.first)].before.push_back(count++);
    }
    // Keys that differ only in a field that is new cannot be told apart. The entries of one key in
    // a multimap go by their order, if it has one and none has come or gone.
    const bool hasOrder = isMultimap(now.type) && (now.type.flags & GRAFT_CONTAINER_UNORDERED) == 0;
    Matches matches(count);
    for (const auto& [key, group] : groups) {
        const bool isClear =
            group.now.size() == group.before.size() && (hasOrder || group.now.size() == 1);
        for (std::size_t i = 0; isClear && i < group.now.size(); ++i) {
            matches[group.before[i]] = group.now[i];
        }
    }
    return matches;
}

}  // namespace

Matches matchElements(TypedValue before, TypedValue now, const Field& parked) {
    return shapeOf(now.type) == Shape::map ? matchKeys(before, now, parked)
                                           : SequenceMatcher(before, now, parked).run();
}

bool haveOtherIds(TypedValue before, TypedValue now, const Field& parked) {
    return isStruct(now.type) && std::ranges::any_of(now.type.fields, [&](const Field& field) {
               const Field* source = isId(field) ? sourceOf(field, now.type, before.type) : nullptr;
               const auto fingerprintOf = [&](Side side, const Value& whole,
                                              const std::string& name) {
                   return Comparable(parked, side, true)
                       .of(*source->type, *field.type, *whole.find(name));
               };
               return source != nullptr && source != &parked && canIdentify(coreOf(*field.type)) &&
                      fingerprintOf(Side::before, before.value, source->name) !=
                          fingerprintOf(Side::now, now.value, field.name);
           });
}

}  // namespace graft::host
