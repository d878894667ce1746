#include "migration/extraction.hpp"

#include "migration/element_matching.hpp"
#include "types/closure.hpp"
#include "types/neutral_parts.hpp"

namespace graft::host {
namespace {

std::size_t optionalsAround(const Type& type) {
    return isOptional(type) ? 1 + optionalsAround(*neutralOf(type).element) : 0;
}

/// Cuts a value down to `to`, which a Selector has made from the value's type.
Value narrowed(const Type& wrappedFrom, const Type& to, const Value& value) {
    if (to.target) {
        return value;
    }
    const Type& from = neutralOf(wrappedFrom);
    if (isOptional(to)) {
        const bool isExtra = optionalsAround(to) > optionalsAround(from);
        const Value* held = isExtra ? &value : heldBy(from, value);
        Value result;
        if (held != nullptr) {
            addChild(to, result, 0) = narrowed(isExtra ? from : *from.element, *to.element, *held);
        }
        return result;
    }
    if (holdsElements(to)) {
        Value copy = value;
        for (Value* element : elementsIn(to, copy)) {
            *element = narrowed(*from.element, *to.element, *element);
        }
        return copy;
    }
    if (!hasNamedParts(to)) {
        return value;
    }
    Value::Object members;
    for (const Field& field : to.fields) {
        if (const Value* part = value.find(field.name)) {
            members.push_back(
                {field.name, narrowed(*findField(from, field.name)->type, *field.type, *part)});
        }
    }
    return members;
}

/// Makes the type of a parked value from that of the whole.
class Selector {
public:
    Selector(const FieldPath& path, std::span<const FieldPath> omitted, bool addsOptional)
        : path_(&path), omitted_(omitted), addsOptional_(addsOptional) {}

    /// Without `keepsAll`, a struct keeps only its id, and the field that is on the path.
    /// The result still has the code, and the targets, of `wrapped`.
    TypePtr select(const Type& wrapped, bool keepsAll) {
        if (wrapped.kind == Kind::codec) {
            return select(*wrapped.element, keepsAll);
        }
        if (wrapped.target && !leadsToCut()) {
            return std::make_shared<Type>(wrapped);
        }
        const Type& type = resolved(wrapped);
        const auto made = std::make_shared<Type>(type);
        made->kind = isStruct(type) ? Kind::structure : type.kind;
        if (type.element && !isEnum(type)) {
            made->element = select(*type.element, keepsAll || isSequence(type));
        }
        made->fields.clear();
        for (const Field& field : type.fields) {
            here_.push_back(field.name);
            if (startsWith(*path_, here_) || isContext(type, field, keepsAll)) {
                made->fields.emplace_back(field).type = selectField(field, keepsAll);
            }
            here_.pop_back();
        }
        if (isStruct(type)) {
            made->defaults = narrowed(type, *made, type.defaults);
        }
        return made;
    }

private:
    /// Whether the parked field, or a field that is cut out of it, lies within the type here.
    bool leadsToCut() const {
        const auto isBelow = [&](const FieldPath& path) {
            return path.size() > here_.size() && startsWith(path, here_);
        };
        return isBelow(*path_) ||
               (startsWith(here_, *path_) && std::ranges::any_of(omitted_, isBelow));
    }

    /// For a field off the path. Around the parked field, it tells the elements of a list apart.
    bool isContext(const Type& owner, const Field& field, bool keepsAll) const {
        const bool isOmitted = std::ranges::count(omitted_, here_) > 0;
        if (!isStruct(owner)) {
            return !isOmitted;
        }
        // With whole subtrees, each parked value would hold the entire tree again.
        const bool isSubtree = field.type->hasReference && !startsWith(here_, *path_);
        return (keepsAll || (isId(field) && here_.size() > 1)) && !isOmitted && !isSubtree &&
               field.type->kind != Kind::transient;
    }

    TypePtr selectField(const Field& field, bool keepsAll) {
        TypePtr content = select(*field.type, keepsAll || here_ == *path_);
        if (here_ != *path_ || !addsOptional_) {
            return content;
        }
        auto optional = std::make_shared<Type>();
        optional->kind = Kind::optional;
        optional->element = std::move(content);
        optional->name = describedName(*optional);
        optional->plain = false;
        optional->hasReference = optional->element->hasReference;
        return optional;
    }

    const FieldPath* path_;
    std::span<const FieldPath> omitted_;
    bool addsOptional_;
    FieldPath here_;
};

void collectValues(const Type& wrapped, const Value& value, std::span<const std::string> path,
                   std::vector<const Value*>& found) {
    const Type& type = coreOf(wrapped);
    const Value* content = path.empty() ? heldBy(wrapped, value) : coreValue(wrapped, &value);
    if (content == nullptr) {
        return;
    }
    if (path.empty()) {
        found.push_back(content);
    } else if (holdsElements(type)) {
        for (const Value* element : elementsIn(type, *content)) {
            collectValues(*type.element, *element, path, found);
        }
    } else if (const Value* part = content->find(path.front())) {
        collectValues(*findField(type, path.front())->type, *part, path.subspan(1), found);
    }
}

}  // namespace

Extraction::Extraction(const TypePtr& whole, const Value& defaults, const FieldPath& path,
                       std::span<const FieldPath> omitted, const FieldPath& parkedPath)
    : whole_(whole) {
    const TypePtr type =
        withoutCode(*Selector(path, omitted, path != parkedPath).select(*whole, false));
    origin_ = std::make_shared<const ParkedValue::Origin>(ParkedValue::Origin{
        dottedPath(*whole, path), type, narrowed(*whole, *type, defaults), whole->version, path});
    const Hop last = routeOf(*type, path, *type).back();
    const Type& content = *last.from.back()->type->element;
    isEmptied_ = isStruct(content) && content.fields.empty() && isStruct(*last.fromOwner) &&
                 std::ranges::any_of(omitted, [&](const FieldPath& other) {
                     return other.size() > path.size() && startsWith(other, path);
                 });
}

void Extraction::park(const Value& whole, ParkedValues& parked) const {
    ParkedValue made{origin_, narrowed(*whole_, *origin_->type, whole)};
    if (!isEmptied_ && !valuesIn(made).empty()) {
        parked.push_back(std::move(made));
    }
}

AsStruct::AsStruct(const ParkedValue::Origin& origin)
    : type(origin.type), defaults(origin.defaults), path(origin.path), isNested(origin.isNested()) {
    if (!isNested) {
        path = {origin.name};
        defaults = Value::Object{{origin.name, origin.defaults}};
        auto around = std::make_shared<Type>();
        around->name = "parked";
        around->version = origin.version;
        around->fields.push_back({origin.name, origin.type});
        around->defaults = defaults;
        around->hasReference = origin.type->hasReference;
        type = std::move(around);
    }
}

Value AsStruct::valueOf(Value parked) const {
    if (isNested) {
        return parked;
    }
    return Value::Object{{path.front(), std::move(parked)}};
}

std::vector<const Value*> valuesIn(const ParkedValue& parked) {
    if (!parked.origin->isNested()) {
        return {&parked.value};
    }
    std::vector<const Value*> found;
    collectValues(*parked.origin->type, parked.value, parked.origin->path, found);
    return found;
}

bool isWellFormed(const ParkedValue::Origin& origin) {
    const Route route = routeOf(*origin.type, origin.path, *origin.type);
    return isStruct(*origin.type) && !route.empty() && hasNamedParts(*route.back().fromOwner) &&
           route.back().from.back()->type->kind == Kind::optional;
}

}  // namespace graft::host
