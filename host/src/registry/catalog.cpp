#include "registry/catalog.hpp"

#include "platform/text.hpp"

namespace graft::host {

std::optional<TypeIndex> Catalog::findType(GraftId id) const {
    const auto found = typesById_.find(id);
    return found != typesById_.end() ? std::optional(found->second) : std::nullopt;
}

std::optional<TypeIndex> Catalog::findType(std::string_view name) const {
    const std::optional<TypeIndex> index = findType(graftId(abiText(name)));
    return index && types_[*index].name == name ? index : std::nullopt;
}

std::optional<ArchetypeIndex> Catalog::findArchetype(std::string_view name) const {
    if (name.empty()) {
        return emptyArchetype;
    }
    const auto found = archetypesByName_.find(name);
    return found != archetypesByName_.end() ? std::optional(found->second) : std::nullopt;
}

Result<TypeIndex> Catalog::component(std::string_view name) const {
    return usableType(name, true);
}

Result<TypeIndex> Catalog::message(std::string_view name) const {
    return usableType(name, false);
}

Result<TypeIndex> Catalog::usableType(std::string_view name, bool wantComponent) const {
    const auto usable = [&](const TypeEntry& entry) {
        return wantComponent ? entry.component != nullptr : entry.message;
    };
    const std::optional<TypeIndex> index = findType(name);
    if (index && usable(types_[*index])) {
        return *index;
    }
    if (index && types_[*index].owner == noPlugin) {
        return failure(GRAFT_ERROR_UNKNOWN_TYPE, name, " is parked: no loaded plugin declares it");
    }
    std::vector<std::string> names;
    for (const TypeEntry& entry : types_) {
        if (usable(entry)) {
            names.push_back(entry.name);
        }
    }
    return failure(GRAFT_ERROR_UNKNOWN_TYPE, "there is no ",
                   wantComponent ? "component" : "message", " \"", name, "\"",
                   suggestion(name, names));
}

Result<ArchetypeIndex> Catalog::spawnable(std::string_view name) const {
    const std::optional<ArchetypeIndex> index = findArchetype(name);
    if (index && (*index == emptyArchetype || archetypes_[*index].owner != noPlugin)) {
        return *index;
    }
    if (index) {
        return failure(GRAFT_ERROR_UNKNOWN_ARCHETYPE, "no loaded plugin declares the archetype ",
                       name, " any more");
    }
    std::vector<std::string> names;
    for (const ArchetypeEntry& entry : archetypes_) {
        if (entry.owner != noPlugin) {
            names.push_back(entry.name);
        }
    }
    return failure(GRAFT_ERROR_UNKNOWN_ARCHETYPE, "there is no archetype \"", name, "\"",
                   suggestion(name, names));
}

}  // namespace graft::host
