#include "schema/guide.hpp"

#include "platform/text.hpp"
#include "schema/lineage.hpp"

#include <algorithm>

namespace graft::host {
namespace {

bool isBlank(const Guide& guide) {
    return !guide.oldDefault && guide.storedVersion == 0 && !guide.wasNoStruct &&
           !guide.oldElements && guide.storedName.empty() && !guide.isNew &&
           guide.storedEnum == nullptr && guide.lostFromKey.empty() && guide.moves.empty() &&
           guide.parts.empty();
}

Placed memberOf(Placed whole, const Field& field) {
    return {*field.type, whole.defaults != nullptr ? whole.defaults->find(field.name) : nullptr};
}

bool isScalar(const Type& type) {
    return type.fields.empty() && !isStruct(type) && !isSequence(type) && type.kind != Kind::map &&
           !isEnum(type);
}

bool renamesMembers(const Type& from, const Type& to) {
    return std::ranges::any_of(from.members, [&](const EnumMember& member) {
        const EnumMember* heir = heirOf(member, to);
        return heir != nullptr && heir->name != member.name;
    });
}

class GuideMaker {
public:
    explicit GuideMaker(std::vector<std::string>& retuned) : retuned_(&retuned) {}

    Guide any(Placed wrappedFrom, Placed wrappedTo, const std::string& path) {
        const Placed from = unwrap(wrappedFrom);
        const Placed to = unwrap(wrappedTo);
        Guide guide;
        if (isStruct(to.type)) {
            structure(from, to, path, guide);
        } else if (isSequence(to.type) && isSequence(from.type)) {
            sequence(from, to, path, guide);
        } else if (to.type.kind == Kind::variant && from.type.kind == Kind::variant) {
            variant(from, to, path, guide);
        } else if (to.type.kind == Kind::map && from.type.kind == Kind::map) {
            guide.parts.push_back(any({*from.type.element}, {*to.type.element}, path));
            const bool wasInKey = std::exchange(inKey_, true);
            guide.parts.push_back(any({*from.type.key}, {*to.type.key}, path));
            inKey_ = wasInKey;
        } else if (isEnum(to.type) && renamesMembers(from.type, to.type)) {
            guide.storedEnum = &from.type;
        }
        if (std::all_of(guide.parts.begin(), guide.parts.end(), isBlank)) {
            guide.parts.clear();
        }
        return guide;
    }

    Guide field(Placed from, const Field& field, const Value* defaults, const std::string& path) {
        Guide guide = any(from, {*field.type, defaults}, path);
        if (field.tunable && from.defaults != nullptr && defaults != nullptr &&
            *from.defaults != *defaults) {
            guide.oldDefault = *from.defaults;
            if (std::count(retuned_->begin(), retuned_->end(), path) == 0) {
                retuned_->push_back(path);
            }
        }
        return guide;
    }

private:
    void structure(Placed from, Placed to, const std::string& path, Guide& guide) {
        guide.wasNoStruct = !isStruct(from.type);
        if (guide.wasNoStruct) {
            return;
        }
        guide.storedVersion = from.type.version != to.type.version ? from.type.version : 0;
        const auto pathOf = [&](const Field& each) {
            return concat(path, path.empty() ? "" : ".", each.name);
        };
        for (const Field& each : to.type.fields) {
            Guide& part = guide.parts.emplace_back();
            if (const Field* source = sourceOf(each, to.type, from.type)) {
                part =
                    field(memberOf(from, *source), each, memberOf(to, each).defaults, pathOf(each));
                part.storedName = source->name != each.name ? source->name : "";
            } else {
                part.isNew = findField(from.type, each.name) != nullptr;
            }
        }
        for (const Descent& move : movesBetween(from.type, to.type)) {
            const Field moved = flattened(move.to);
            guide.moves.push_back({move.from, moved, guide.parts.size()});
            guide.parts.push_back(field(placeOf(move.from, from), moved,
                                        placeOf(move.to, to).defaults, pathOf(moved)));
        }
        for (const FieldPath& lost :
             inKey_ ? departuresOf(from.type, to.type).lost : std::vector<FieldPath>()) {
            if (lost.size() == 1) {
                guide.lostFromKey.push_back(lost.front());
            }
        }
    }

    void sequence(Placed from, Placed to, const std::string& path, Guide& guide) {
        const bool toArray = to.type.kind == Kind::array;
        if (toArray && from.type.length > to.type.length && from.defaults != nullptr) {
            guide.oldElements = *from.defaults;
        }
        const std::size_t places = toArray ? to.type.length : 1;
        for (std::size_t i = 0; i < places && !isScalar(coreOf(*to.type.element)); ++i) {
            guide.parts.push_back(any(toArray ? elementAt(from, i) : Placed{*from.type.element},
                                      elementAt(to, i), path));
        }
    }

    void variant(Placed from, Placed to, const std::string& path, Guide& guide) {
        for (const Field& alternative : to.type.fields) {
            Guide& part = guide.parts.emplace_back();
            if (const Field* source = sourceOf(alternative, to.type, from.type)) {
                part = any(memberOf(from, *source), memberOf(to, alternative), path);
                part.storedName = source->name != alternative.name ? source->name : "";
            }
        }
    }

    std::vector<std::string>* retuned_;
    bool inKey_ = false;
};

}  // namespace

Placed unwrap(Placed placed) {
    const Type& type = neutralOf(placed.type);
    if (type.kind != Kind::optional) {
        return {type,
                placed.defaults == nullptr && isStruct(type) ? &type.defaults : placed.defaults};
    }
    const Value* held = placed.defaults;
    if (held != nullptr && neutralOf(*type.element).kind == Kind::optional && !held->isNull()) {
        held = &held->as<Value::List>()->front();
    }
    return unwrap({*type.element, held != nullptr && !held->isNull() ? held : nullptr});
}

Placed placeOf(const FieldChain& chain, Placed whole) {
    const Value* defaults = whole.defaults;
    for (const Field* field : std::span(chain).first(chain.size() - 1)) {
        defaults =
            unwrap({*field->type, defaults != nullptr ? defaults->find(field->name) : nullptr})
                .defaults;
    }
    return memberOf({whole.type, defaults}, *chain.back());
}

Placed elementAt(Placed container, std::size_t index) {
    const auto* elements = container.defaults != nullptr && container.type.kind == Kind::array
                               ? container.defaults->as<Value::List>()
                               : nullptr;
    return {*container.type.element,
            elements != nullptr && index < elements->size() ? &(*elements)[index] : nullptr};
}

Guide makeGuide(Placed from, Placed to, std::vector<std::string>& retuned) {
    return GuideMaker(retuned).any(from, to, {});
}

Guide makeGuide(Placed from, const Field& field, const Value* defaults) {
    std::vector<std::string> retuned;
    return GuideMaker(retuned).field(from, field, defaults, field.name);
}

}  // namespace graft::host
