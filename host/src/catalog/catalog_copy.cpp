// Copies of a catalog: a second one that is kept equal at the cost of the differences, and
// outlines.
#include "catalog/catalog.hpp"

#include "types/closure.hpp"

namespace graft::host {
namespace {

template <class Map>
void copyKey(Map& target, const Map& source, const typename Map::key_type& key) {
    if (const auto found = source.find(key); found != source.end()) {
        target.insert_or_assign(key, found->second);
    } else {
        target.erase(key);
    }
}

/// Copies the `changed` entries, and those that only one side has. `copyKeyOf` gets each of them as
/// it was and as it becomes.
template <class Entry, class CopyKeyOf>
void copyEntries(std::vector<Entry>& target, const std::vector<Entry>& source,
                 const IndexSet& changed, CopyKeyOf copyKeyOf) {
    for (; target.size() > source.size(); target.pop_back()) {
        copyKeyOf(target.back());
    }
    for (const std::size_t index : changed) {
        if (index < target.size()) {
            copyKeyOf(target[index]);
            copyKeyOf(target[index] = source[index]);
        }
    }
    while (target.size() < source.size()) {
        copyKeyOf(target.emplace_back(source[target.size()]));
    }
}

std::vector<PluginEntry> copyPlugins(std::vector<PluginEntry> own,
                                     const std::vector<PluginEntry>& source,
                                     const std::vector<const Description*>& changed) {
    std::unordered_map<const Description*, PluginEntry*> unchanged(own.size());
    for (PluginEntry& entry : own) {
        unchanged.emplace(entry.description, &entry);
    }
    for (const Description* plugin : changed) {
        unchanged.erase(plugin);
    }
    std::vector<PluginEntry> plugins;
    plugins.reserve(source.size());
    for (const PluginEntry& entry : source) {
        if (const auto found = unchanged.find(entry.description); found != unchanged.end()) {
            plugins.push_back(std::move(*found->second));
        } else {
            plugins.push_back(entry);
        }
    }
    return plugins;
}

}  // namespace

void Catalog::copyChanges(const Catalog& source, const Changes& changes) {
    copyEntries(types_, source.types_, changes.types,
                [&](const TypeEntry& entry) { copyKey(typesById_, source.typesById_, entry.id); });
    copyEntries(archetypes_, source.archetypes_, changes.archetypes,
                [&](const ArchetypeEntry& entry) {
                    copyKey(archetypesByName_, source.archetypesByName_, entry.name);
                });
    for (const GraftId service : changes.services) {
        copyKey(services_, source.services_, service);
    }
    plugins_ = copyPlugins(std::move(plugins_), source.plugins_, changes.plugins);
    systems_ = source.systems_;
    renamedTypes_ = source.renamedTypes_;
    if (changes.spawnable) {
        spawnable_ = source.spawnable_;
    }
    groupsVary_ = source.groupsVary_;
    hooksInUse_ = source.hooksInUse_;
    groupsInUse_ = source.groupsInUse_;
}

Catalog Catalog::outline() const {
    Catalog made;
    made.types_.resize(types_.size());
    for (std::size_t index = 0; index < types_.size(); ++index) {
        const TypeEntry& entry = types_[index];
        TypeEntry& copy = made.types_[index];
        copy.name = entry.name;
        copy.id = entry.id;
        copy.owner = entry.owner;
        copy.removed = entry.removed;
    }
    made.typesById_ = typesById_;
    made.renamedTypes_ = renamedTypes_;
    for (const TypeIndex type : renamedTypes_) {
        made.types_[type].prototype =
            Prototype::keepingDefaults(parkedForm(types_[type].prototype->type()), Value());
    }
    made.archetypes_ = archetypes_;
    for (ArchetypeEntry& archetype : made.archetypes_) {
        for (ArchetypeEntry::Component& component : archetype.components) {
            component.prototype = nullptr;
        }
    }
    return made;
}

}  // namespace graft::host
