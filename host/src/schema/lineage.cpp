#include "schema/lineage.hpp"

#include <algorithm>

namespace graft::host {
namespace {

const Field* findByAnyName(const Type& from, const std::string& name,
                           const std::vector<std::string>& formerNames) {
    const Field* source = findField(from, name);
    for (auto former = formerNames.begin(); source == nullptr && former != formerNames.end();
         ++former) {
        source = findField(from, *former);
    }
    return source;
}

const Field* namesake(const Field& alternative, const Type& from) {
    return findByAnyName(from, alternative.name, neutralOf(*alternative.type).formerNames);
}

}  // namespace

const Field* sourceOf(const Field& field, const Type& from) {
    const Field* source = findByAnyName(from, field.name, field.formerNames);
    const bool stored = source != nullptr && source->type->kind != Kind::transient &&
                        field.type->kind != Kind::transient;
    return stored ? source : nullptr;
}

const Field* sourceOf(const Field& alternative, const Type& to, const Type& from) {
    const auto place = static_cast<std::size_t>(&alternative - to.fields.data());
    if (const Field* named = namesake(alternative, from);
        named != nullptr || place >= from.fields.size()) {
        return named;
    }
    const Field& before = from.fields[place];
    const bool taken = std::any_of(to.fields.begin(), to.fields.end(), [&](const Field& other) {
        return namesake(other, from) == &before;
    });
    const bool named = isStruct(neutralOf(*before.type)) || isStruct(neutralOf(*alternative.type));
    return taken || named ? nullptr : &before;
}

const Type& coreOf(const Type& type) {
    return type.kind == Kind::codec || type.kind == Kind::optional ? coreOf(*type.element) : type;
}

}  // namespace graft::host
