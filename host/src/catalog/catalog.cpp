#include "catalog/catalog.hpp"

#include "base/text.hpp"

namespace graft::host {

std::uint8_t TypeEntry::roles() const {
    unsigned bits = 0;
    for (const Role role : allRoles) {
        bits |= is(role) ? 1U << static_cast<unsigned>(role) : 0;
    }
    return static_cast<std::uint8_t>(bits);
}

void Catalog::listRenamedTypes() {
    std::erase_if(renamedTypes_, [&](TypeIndex type) { return changes_.types.has(type); });
    for (const TypeIndex type : changes_.types) {
        if (types_[type].owner != noPlugin && !types_[type].prototype->type().formerNames.empty()) {
            renamedTypes_.push_back(type);
        }
    }
    std::ranges::sort(renamedTypes_);
}

void Catalog::indexUsable(PluginRank rank) {
    PluginEntry& plugin = plugins_[rank];
    std::vector<QuickIndex<PluginEntry::Usable>::Entry> usable;
    for (const auto& [id, declared] : plugin.declared) {
        usable.push_back({id, {declared.index, types_[declared.index].roles()}});
    }
    changes_.plugins.push_back(plugin.description);
    plugin.usable = QuickIndex<PluginEntry::Usable>(usable);
}

void Catalog::indexSpawnable(const Catalog& previous) {
    const auto spawnsAs = [](const Catalog& catalog, ArchetypeIndex index) {
        const bool spawns = index < catalog.archetypes_.size() &&
                            catalog.archetype(index).owner != noPlugin &&
                            !catalog.archetype(index).isAlias();
        return spawns ? std::string_view(catalog.archetype(index).name) : std::string_view();
    };
    changes_.spawnable = std::ranges::any_of(changes_.archetypes, [&](ArchetypeIndex index) {
        return spawnsAs(previous, index) != spawnsAs(*this, index);
    });
    if (!changes_.spawnable) {
        return;
    }
    std::vector<QuickIndex<Spawnable>::Entry> spawnable;
    for (const PluginEntry& plugin : plugins_) {
        for (const ArchetypeIndex index : plugin.archetypes) {
            const NameFingerprint fingerprint(archetypes_[index].name);
            spawnable.push_back({fingerprint.hash(), {fingerprint, index}});
        }
    }
    spawnable_ = QuickIndex<Spawnable>(spawnable);
}

void Catalog::noteHooksAndGroups() {
    hooksInUse_ = {};
    groupsVary_ = false;
    groupsInUse_ = 0;
    for (const PluginEntry& plugin : plugins_) {
        hooksInUse_ |= plugin.hooks;
        groupsInUse_ |= plugin.groups;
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
    const TypeIndex* found =
        findIf(renamedTypes_, [&](TypeIndex type) { return types_[type].wasNamed(name); });
    return found != nullptr ? std::optional(*found) : std::nullopt;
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
