#include "catalog/catalog.hpp"

#include "base/text.hpp"

namespace graft::host {

void Catalog::buildLookups() {
    for (PluginEntry& plugin : plugins_) {
        std::vector<QuickIndex<PluginEntry::Usable>::Entry> usable;
        for (const auto& [id, declared] : plugin.declared) {
            const TypeEntry& entry = types_[declared.index];
            unsigned roles = 0;
            for (const Role role : allRoles) {
                const bool hasRole = entry.owner != noPlugin && entry.is(role);
                roles |= hasRole ? 1U << static_cast<unsigned>(role) : 0;
            }
            usable.push_back({id, {declared.index, static_cast<std::uint8_t>(roles)}});
        }
        plugin.usable = QuickIndex<PluginEntry::Usable>(usable);
    }
    std::vector<QuickIndex<Spawnable>::Entry> spawnable;
    for (const auto& [name, index] : archetypesByName_) {
        if (const NameFingerprint fingerprint(name); archetypes_[index].owner != noPlugin) {
            spawnable.push_back({fingerprint.hash(), {fingerprint, index}});
        }
    }
    spawnable_ = QuickIndex<Spawnable>(spawnable);
    for (const TypeEntry& entry : types_) {
        for (const TypeIndex needed : entry.requirements) {
            types_[needed].required = true;
        }
        if (entry.behaviour != nullptr) {
            hooksInUse_ |= entry.behaviour->hooks;
            groupsInUse_ |= 1U << entry.behaviour->group;
        }
    }
    for (const ArchetypeEntry& entry : archetypes_) {
        noteGroup(entry.group);
    }
}

bool Catalog::hasPlugin(std::string_view name) const {
    return std::any_of(plugins_.begin(), plugins_.end(),
                       [&](const PluginEntry& entry) { return entry.description->name == name; });
}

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

const Prototype& Catalog::prototypeIn(ArchetypeIndex archetype, TypeIndex type) const {
    for (const ArchetypeEntry::Component& component : archetypes_[archetype].components) {
        if (component.type == type && component.prototype) {
            return *component.prototype;
        }
    }
    return *types_[type].prototype;
}

std::optional<TypeIndex> Catalog::findRenamedType(std::string_view name) const {
    const std::optional<TypeIndex> own = findType(name);
    if (own && types_[*own].owner != noPlugin) {
        return own;
    }
    const auto found = std::ranges::find_if(types_, [&](const TypeEntry& entry) {
        return entry.owner != noPlugin && entry.wasNamed(name);
    });
    return found != types_.end() ? std::optional(static_cast<TypeIndex>(found - types_.begin()))
                                 : std::nullopt;
}

std::optional<ArchetypeIndex> Catalog::findRenamedArchetype(std::string_view name) const {
    const std::optional<ArchetypeIndex> own = findArchetype(name);
    if (own && (*own == emptyArchetype || archetypes_[*own].owner != noPlugin)) {
        return own;
    }
    const auto found = std::ranges::find_if(archetypes_, [&](const ArchetypeEntry& entry) {
        return entry.owner != noPlugin && entry.wasNamed(name);
    });
    return found != archetypes_.end() ? findArchetype(found->name) : std::nullopt;
}

const ServiceEntry* Catalog::findService(GraftId id) const {
    const auto found = services_.find(id);
    return found != services_.end() ? &found->second : nullptr;
}

Result<TypeIndex> Catalog::usable(Role role, std::string_view name) const {
    const std::optional<TypeIndex> index = findType(name);
    if (index && types_[*index].is(role)) {
        return *index;
    }
    if (index && types_[*index].owner == noPlugin) {
        return failure(GRAFT_ERROR_UNKNOWN_TYPE, name, " is parked: no loaded plugin declares it");
    }
    std::vector<std::string> names;
    for (const TypeEntry& entry : types_) {
        if (entry.is(role)) {
            names.push_back(entry.name);
        }
    }
    return failure(GRAFT_ERROR_UNKNOWN_TYPE, "there is no ", nameOf(role), " \"", name, "\"",
                   suggestion(name, names));
}

Result<ArchetypeIndex> Catalog::spawnable(std::string_view name) const {
    const std::optional<ArchetypeIndex> index = findArchetype(name);
    if (index && (*index == emptyArchetype || archetypes_[*index].owner != noPlugin)) {
        return *index;
    }
    if (index) {
        return failure(GRAFT_ERROR_UNKNOWN_ARCHETYPE, "no loaded plugin declares the archetype ",
                       name, archetypes_[*index].components.empty() ? "" : " any more");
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
