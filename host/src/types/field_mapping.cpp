#include "types/field_mapping.hpp"

#include "base/text.hpp"
#include "types/comparison.hpp"
#include "types/neutral_parts.hpp"

namespace graft::host {
namespace {

const std::vector<std::string>& formerNamesOf(const Field& field, const Type& owner) {
    return isStruct(owner) ? field.formerNames : neutralOf(*field.type).formerNames;
}

const Field* sourceByOwnNames(const Field& field, const Type& to, const Type& from) {
    const Field* source = findField(from, field.name);
    for (const std::string& former : formerNamesOf(field, to)) {
        source = source != nullptr ? source : findField(from, former);
    }
    return source;
}

template <class Find>
bool isTaken(const Field& source, const Type& to, const Type& from, Find find) {
    return std::ranges::any_of(
        to.fields, [&](const Field& other) { return find(other, to, from) == &source; });
}

const Field* sourceByAnyName(const Field& field, const Type& to, const Type& from) {
    if (const Field* source = sourceByOwnNames(field, to, from)) {
        return source;
    }
    for (const Field& later : from.fields) {
        // The data goes to the first of its former names that `to` has.
        const std::vector<std::string>& names = formerNamesOf(later, from);
        const auto first = std::ranges::find_if(
            names, [&](const std::string& name) { return findField(to, name) != nullptr; });
        if (first != names.end() && *first == field.name &&
            !isTaken(later, to, from, sourceByOwnNames)) {
            return &later;
        }
    }
    return nullptr;
}

/// Both chains are empty unless data goes from `former` to `field` between these builds.
FieldMapping mappingOf(const Type& from, const FieldPath& former, const Type& to,
                       const FieldPath& field) {
    FieldMapping mapping{chainOf(from, former), chainOf(to, field)};
    const bool isDone =
        startsWith(field, former) ? !chainOf(from, field).empty() : !chainOf(to, former).empty();
    return !mapping.from.empty() && isDirect(mapping.to) && !isDone ? mapping : FieldMapping();
}

/// Whether the field has become a struct around its old value, or the reverse.
bool isWrapped(const Field& source, const Field& field, const Type& to, const Type& from) {
    return std::ranges::any_of(movesBetween(from, to), [&](const FieldMapping& move) {
        return move.from.front() == &source && move.to.front() == &field &&
               (move.from.size() == 1 || move.to.size() == 1);
    });
}

FieldPath joined(FieldPath path, const FieldPath& more) {
    path.insert(path.end(), more.begin(), more.end());
    return path;
}

class DisplacementFinder {
public:
    explicit DisplacementFinder(const Reach* reach) : reach_(reach) {}

    DisplacedFields take() { return std::move(found_); }

    void walk(const Type& wrappedFrom, const Type& wrappedTo, const FieldPath& before,
              const FieldPath& after) {
        const auto [from, to] = recordsWithin(wrappedFrom, wrappedTo);
        if (from == nullptr || !(reach_ != nullptr ? !from->isReferenced || reach_->contains(before)
                                                   : visits_.enter(*from, *to))) {
            return;
        }
        const std::vector<FieldMapping> moves = movesBetween(*from, *to);
        const std::size_t first = found_.moved.size();
        for (const FieldMapping& move : moves) {
            found_.moved.push_back({joined(before, namesOf(move.from)),
                                    joined(after, namesOf(move.to)), before.size()});
        }
        for (std::size_t i = 0; i < moves.size(); ++i) {
            const DisplacedFields::Move move = found_.moved[first + i];
            walk(*moves[i].from.back()->type, *moves[i].to.back()->type, move.from, move.to);
        }
        for (const Field& field : from->fields) {
            const FieldPath path = joined(before, {field.name});
            if (const Field* successor =
                    hasMoved(path) ? nullptr : successorOf(field, *from, *to)) {
                walk(*field.type, *successor->type, path, joined(after, {successor->name}));
            } else if (isStruct(*from) ? leavesData(field, path) : to->isFamily) {
                found_.lost.push_back(path);
            }
        }
    }

private:
    bool hasMoved(const FieldPath& path) const {
        return std::ranges::count(found_.moved, path, &DisplacedFields::Move::from) > 0;
    }

    /// Whether some of the field's data has not moved.
    bool leavesData(const Field& field, const FieldPath& path) const {
        if (field.type->kind == Kind::transient || hasMoved(path)) {
            return false;
        }
        const Type& type = neutralOf(*field.type);
        return !isStruct(type) || type.fields.empty() ||
               std::ranges::any_of(type.fields, [&](const Field& part) {
                   return leavesData(part, joined(path, {part.name}));
               });
    }

    const Reach* reach_;
    Visits visits_;
    DisplacedFields found_;
};

void addReach(const Type& wrapped, const Value& whole, FieldPath& here, Reach& reach) {
    const Type& type = coreOf(wrapped);
    const Value* value = wrapped.hasReference ? coreValue(wrapped, &whole) : nullptr;
    if (value == nullptr) {
        return;
    }
    if (type.isReferenced) {
        reach.insert(here);
    }
    for (const Value* element :
         holdsElements(type) ? elementsIn(type, *value) : std::vector<const Value*>()) {
        addReach(*type.element, *element, here, reach);
    }
    for (const Field& field : type.fields) {
        if (const Value* part = field.type->hasReference ? value->find(field.name) : nullptr) {
            here.push_back(field.name);
            addReach(*field.type, *part, here, reach);
            here.pop_back();
        }
    }
}

/// The first hop of a route; its chains are empty if there is none. A longer move goes first.
FieldMapping firstHop(const Type& from, std::span<const std::string> path, const Type& to) {
    FieldMapping best;
    for (FieldMapping& move : movesBetween(from, to)) {
        if (move.from.size() > best.from.size() && startsWith(path, namesOf(move.from))) {
            best = std::move(move);
        }
    }
    const Field* field = findField(from, path.front());
    const Field* successor =
        best.from.empty() && field != nullptr ? successorOf(*field, from, to) : nullptr;
    return successor != nullptr ? FieldMapping{{field}, {successor}} : best;
}

}  // namespace

const Field* sourceOf(const Field& field, const Type& to, const Type& from) {
    const Field* source = sourceByAnyName(field, to, from);
    if (source != nullptr && isWrapped(*source, field, to, from)) {
        return nullptr;
    }
    const auto place = static_cast<std::size_t>(&field - to.fields.data());
    if (source == nullptr && shapeOf(to) == Shape::choice && place < from.fields.size()) {
        const Field& before = from.fields[place];
        const bool named = isNamedStruct(neutralOf(*before.type)) ||
                           isNamedStruct(neutralOf(*field.type)) || to.isFamily;
        return named || isTaken(before, to, from, sourceByAnyName) ? nullptr : &before;
    }
    const bool stored = source != nullptr && source->type->kind != Kind::transient &&
                        field.type->kind != Kind::transient;
    return stored || shapeOf(to) == Shape::choice ? source : nullptr;
}

const Field* successorOf(const Field& field, const Type& from, const Type& to) {
    const auto takesIt = [&](const Field& each) { return sourceOf(each, to, from) == &field; };
    const Field* usual = findField(to, field.name);
    return usual != nullptr && takesIt(*usual) ? usual : findIf(to.fields, takesIt);
}

const EnumMember* successorOf(const EnumMember& member, const Type& to) {
    const EnumMember* successor = findMemberOrFormer(to, member.name);
    for (const std::string& former : member.formerNames) {
        successor = successor != nullptr ? successor : findNamed(to.members, former);
    }
    return successor;
}

Value withMembersRenamed(const Type& from, const Type& to, const Value& value) {
    if (const auto* several = value.as<Value::List>()) {
        Value::List names;
        for (const Value& name : *several) {
            names.push_back(withMembersRenamed(from, to, name));
        }
        std::sort(names.begin(), names.end());
        return names;
    }
    const auto* name = value.as<std::string>();
    const EnumMember* member = name != nullptr ? findMemberOrFormer(from, *name) : nullptr;
    const EnumMember* successor = member != nullptr ? successorOf(*member, to) : nullptr;
    return successor != nullptr ? successor->name : value;
}

FieldChain chainOf(const Type& type, std::span<const std::string> path) {
    FieldChain chain;
    for (const std::string& name : path) {
        const Type& owner = chain.empty() ? type : coreOf(*chain.back()->type);
        const Field* field = isStruct(owner) ? findField(owner, name) : nullptr;
        if (field == nullptr || field->type->kind == Kind::transient) {
            return {};
        }
        chain.push_back(field);
    }
    return chain;
}

FieldPath namesOf(const FieldChain& chain) {
    FieldPath names;
    for (const Field* field : chain) {
        names.push_back(field->name);
    }
    return names;
}

bool isDirect(const FieldChain& chain) {
    return !chain.empty() && std::all_of(chain.begin(), chain.end() - 1,
                                         [](const Field* each) { return isStruct(*each->type); });
}

Field flattened(const FieldChain& chain) {
    Field field{join(namesOf(chain), "."), chain.back()->type, 0, {}, chain.back()->tunable};
    for (const Field* each : chain) {
        field.offset += each->offset;
    }
    return field;
}

bool declaresMove(const Type& type, const FieldMove& move) {
    return std::ranges::any_of(type.moves, [&](const FieldMove& other) {
        return other.component == move.component && other.former == move.former;
    });
}

std::vector<FieldMapping> movesBetween(const Type& from, const Type& to) {
    std::vector<FieldMapping> moves;
    const auto add = [&](const FieldMove& move, const FieldPath& former, const FieldPath& field) {
        FieldMapping mapping =
            move.component.empty() ? mappingOf(from, former, to, field) : FieldMapping();
        // If two moves go to one field, the first counts.
        if (!mapping.to.empty() && std::ranges::count(moves, mapping.to, &FieldMapping::to) == 0) {
            moves.push_back(std::move(mapping));
        }
    };
    for (const FieldMove& move : to.moves) {
        if (!declaresMove(from, move)) {
            add(move, move.former, move.field);
        }
    }
    for (const FieldMove& move : from.moves) {
        if (!declaresMove(to, move)) {
            add(move, move.field, move.former);
        }
    }
    return moves;
}

std::pair<const Type*, const Type*> recordsWithin(const Type& from, const Type& to) {
    const Type& one = coreOf(from);
    const Type& other = coreOf(to);
    if (shapeOf(one) != shapeOf(other) || shapeOf(one) == Shape::leaf) {
        return {};
    }
    return hasNamedParts(one) ? std::pair(&one, &other)
                              : recordsWithin(*one.element, *other.element);
}

Route routeOf(const Type& from, std::span<const std::string> path, const Type& to) {
    Route route;
    while (!path.empty()) {
        const auto [one, other] = route.empty() ? recordsWithin(from, to)
                                                : recordsWithin(*route.back().from.back()->type,
                                                                *route.back().to.back()->type);
        const FieldMapping mapping = one != nullptr ? firstHop(*one, path, *other) : FieldMapping();
        if (mapping.from.empty()) {
            return {};
        }
        route.push_back({mapping, one, other});
        path = path.subspan(mapping.from.size());
    }
    return route;
}

Reach reachOf(const Type& type, const Value& value) {
    FieldPath here;
    Reach reach;
    addReach(type, value, here, reach);
    return reach;
}

DisplacedFields displacedFields(const Type& from, const Type& to, const Reach* reach) {
    DisplacementFinder finder(reach);
    finder.walk(from, to, {}, {});
    return finder.take();
}

std::string dottedPath(const Type& type, std::span<const std::string> path) {
    FieldPath names;
    const Type* owner = &type;
    for (const std::string& name : path) {
        while (owner->element || owner->target) {
            owner = owner->element ? owner->element.get() : owner->target.get();
        }
        if (isStruct(*owner) || &name == &path.back()) {
            names.push_back(name);
        }
        owner = findField(*owner, name)->type.get();
    }
    return join(names, ".");
}

const Type& coreOf(const Type& type) {
    return shapeOf(type) == Shape::codec || shapeOf(type) == Shape::optional ? coreOf(*type.element)
                                                                             : resolved(type);
}

}  // namespace graft::host
