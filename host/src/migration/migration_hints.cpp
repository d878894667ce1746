#include "migration/migration_hints.hpp"

#include "base/text.hpp"
#include "types/comparison.hpp"
#include "types/neutral_parts.hpp"

#include <algorithm>

namespace graft::host {
namespace {

bool isBlank(const MigrationHints& hints) {
    return !hints.oldDefault && hints.storedVersion == 0 && !hints.wasNoStruct &&
           !hints.oldElements && hints.storedName.empty() && !hints.isNew &&
           hints.storedEnum == nullptr && hints.lostFromKey.empty() && hints.moves.empty() &&
           !hints.storedPeriod && hints.lostClasses.empty() && !hints.complete &&
           hints.parts.empty();
}

TypeAndDefault memberOf(TypeAndDefault whole, const Field& field) {
    return {*field.type, whole.defaults != nullptr ? whole.defaults->find(field.name) : nullptr};
}

bool renamesMembers(const Type& from, const Type& to) {
    return std::ranges::any_of(from.members, [&](const EnumMember& member) {
        const EnumMember* successor = successorOf(member, to);
        return successor != nullptr && successor->name != member.name;
    });
}

class HintMaker {
public:
    explicit HintMaker(std::vector<std::string>& retuned) : retuned_(&retuned) {}

    MigrationHints any(TypeAndDefault wrappedFrom, TypeAndDefault wrappedTo,
                       const std::string& path) {
        const TypeAndDefault from = unwrap(wrappedFrom);
        const TypeAndDefault to = unwrap(wrappedTo);
        MigrationHints hints;
        if (visits_.enter(from.type, to.type)) {
            fill(from, to, path, hints);
            return hints;
        }
        hints.complete = [from, to, inKey = inKey_](MigrationHints& later) {
            std::vector<std::string> retuned;
            HintMaker maker(retuned);
            maker.inKey_ = inKey;
            maker.fill(from, to, {}, later);
        };
        return hints;
    }

    void fill(TypeAndDefault from, TypeAndDefault to, const std::string& path,
              MigrationHints& hints) {
        const Shape shared =
            shapeOf(from.type) == shapeOf(to.type) ? shapeOf(to.type) : Shape::leaf;
        if (isStruct(to.type)) {
            structure(from, to, path, hints);
        } else if (shared == Shape::sequence) {
            sequence(from, to, path, hints);
        } else if (shared == Shape::choice) {
            namedParts(from, to, path, hints);
            for (const Field& stored : from.type.fields) {
                if (to.type.isFamily && successorOf(stored, from.type, to.type) == nullptr) {
                    hints.lostClasses.push_back(stored.name);
                }
            }
        } else if (shared == Shape::map) {
            hints.parts.resize(2);
            hints.parts.back() = any({*from.type.element}, {*to.type.element}, path);
            const bool wasInKey = std::exchange(inKey_, true);
            hints.parts[keySlot] = any({*from.type.key}, {*to.type.key}, path);
            inKey_ = wasInKey;
        } else if (isEnum(to.type) && renamesMembers(from.type, to.type)) {
            hints.storedEnum = &from.type;
        } else if (to.type.period && from.type.period != to.type.period) {
            hints.storedPeriod = from.type.period;
        }
        if (std::ranges::all_of(hints.parts, isBlank)) {
            hints.parts.clear();
        }
    }

    MigrationHints field(TypeAndDefault from, const Field& field, const Value* defaults,
                         const std::string& path) {
        MigrationHints hints = any(from, {*field.type, defaults}, path);
        if (field.tunable && from.defaults != nullptr && defaults != nullptr &&
            (*from.defaults != *defaults || hints.storedPeriod)) {
            hints.oldDefault = *from.defaults;
            if (std::ranges::count(*retuned_, path) == 0) {
                retuned_->push_back(path);
            }
        }
        return hints;
    }

private:
    static std::string pathOf(const std::string& owner, const Field& field) {
        return concat(owner, owner.empty() ? "" : ".", field.name);
    }

    void namedParts(TypeAndDefault from, TypeAndDefault to, const std::string& path,
                    MigrationHints& hints) {
        for (const Field& each : to.type.fields) {
            MigrationHints& part = hints.parts.emplace_back();
            if (const Field* source = sourceOf(each, to.type, from.type)) {
                part = field(memberOf(from, *source), each, memberOf(to, each).defaults,
                             isStruct(to.type) ? pathOf(path, each) : path);
                part.storedName = source->name != each.name ? source->name : "";
            } else {
                part.isNew = findField(from.type, each.name) != nullptr;
            }
        }
    }

    void structure(TypeAndDefault from, TypeAndDefault to, const std::string& path,
                   MigrationHints& hints) {
        hints.wasNoStruct = !isStruct(from.type);
        if (hints.wasNoStruct) {
            return;
        }
        hints.storedVersion = from.type.version != to.type.version ? from.type.version : 0;
        namedParts(from, to, path, hints);
        for (const FieldMapping& move : movesBetween(from.type, to.type)) {
            const Field moved = flattened(move.to);
            hints.moves.push_back({move.from, moved, hints.parts.size()});
            hints.parts.push_back(field(placeOf(move.from, from), moved,
                                        placeOf(move.to, to).defaults, pathOf(path, moved)));
        }
        for (const FieldPath& lost :
             inKey_ ? displacedFields(from.type, to.type).lost : std::vector<FieldPath>()) {
            if (lost.size() == 1) {
                hints.lostFromKey.push_back(lost.front());
            }
        }
    }

    void sequence(TypeAndDefault from, TypeAndDefault to, const std::string& path,
                  MigrationHints& hints) {
        const bool toArray = to.type.kind == Kind::array;
        if (toArray && from.type.length > to.type.length && from.defaults != nullptr) {
            hints.oldElements = *from.defaults;
        }
        const std::size_t places = toArray ? to.type.length : 1;
        const Type& element = coreOf(*to.type.element);
        for (std::size_t i = 0; i < places && (hasParts(element) || element.period); ++i) {
            hints.parts.push_back(
                any(toArray ? elementAt(from, i) : TypeAndDefault{*from.type.element},
                    elementAt(to, i), path));
        }
    }

    std::vector<std::string>* retuned_;
    Visits visits_;
    bool inKey_ = false;
};

}  // namespace

TypeAndDefault unwrap(TypeAndDefault typed) {
    const Type& type = neutralOf(typed.type);
    if (!isOptional(type)) {
        return {type,
                typed.defaults == nullptr && isStruct(type) ? &type.defaults : typed.defaults};
    }
    const Value* held = typed.defaults != nullptr ? heldBy(type, *typed.defaults) : nullptr;
    return unwrap({*type.element, held != nullptr && !held->isNull() ? held : nullptr});
}

TypeAndDefault placeOf(std::span<const Field* const> chain, TypeAndDefault whole) {
    const TypeAndDefault first = memberOf(whole, *chain.front());
    return chain.size() == 1 ? first : placeOf(chain.subspan(1), unwrap(first));
}

TypeAndDefault elementAt(TypeAndDefault container, std::size_t index) {
    const auto* elements = container.defaults != nullptr && container.type.kind == Kind::array
                               ? container.defaults->as<Value::List>()
                               : nullptr;
    return {*container.type.element,
            elements != nullptr && index < elements->size() ? &(*elements)[index] : nullptr};
}

MigrationHints makeHints(TypeAndDefault from, TypeAndDefault to,
                         std::vector<std::string>& retuned) {
    return HintMaker(retuned).any(from, to, {});
}

MigrationHints makeHints(TypeAndDefault from, const Field& field, const Value* defaults) {
    std::vector<std::string> retuned;
    return HintMaker(retuned).field(from, field, defaults, field.name);
}

}  // namespace graft::host
