#include "schema/lineage.hpp"

#include <algorithm>

namespace graft::host {
namespace {

const std::vector<std::string>& formerNamesOf(const Field& field, const Type& owner) {
    return owner.kind == Kind::variant ? neutralOf(*field.type).formerNames : field.formerNames;
}

const Field* ancestor(const Field& field, const Type& to, const Type& from) {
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

const Field* namesake(const Field& field, const Type& to, const Type& from) {
    if (const Field* source = ancestor(field, to, from)) {
        return source;
    }
    for (const Field& later : from.fields) {
        // Of its former names, the first that is there again takes it.
        const std::vector<std::string>& names = formerNamesOf(later, from);
        const auto first = std::ranges::find_if(
            names, [&](const std::string& name) { return findField(to, name) != nullptr; });
        if (first != names.end() && *first == field.name && !isTaken(later, to, from, ancestor)) {
            return &later;
        }
    }
    return nullptr;
}

}  // namespace

const Field* sourceOf(const Field& field, const Type& to, const Type& from) {
    const Field* source = namesake(field, to, from);
    const auto place = static_cast<std::size_t>(&field - to.fields.data());
    if (source == nullptr && to.kind == Kind::variant && place < from.fields.size()) {
        const Field& before = from.fields[place];
        const bool named = isStruct(neutralOf(*before.type)) || isStruct(neutralOf(*field.type));
        return named || isTaken(before, to, from, namesake) ? nullptr : &before;
    }
    const bool stored = source != nullptr && source->type->kind != Kind::transient &&
                        field.type->kind != Kind::transient;
    return stored || to.kind == Kind::variant ? source : nullptr;
}

const Type& coreOf(const Type& type) {
    return type.kind == Kind::codec || type.kind == Kind::optional ? coreOf(*type.element) : type;
}

}  // namespace graft::host
