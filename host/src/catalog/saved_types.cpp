#include "catalog/saved_types.hpp"

#include "base/text.hpp"

#include <set>

namespace graft::host {
namespace {

using EntryIndex = std::uint16_t;

/// The entry that `stored` has become. It is `sameName` unless a rename says otherwise. An entry
/// that a plugin declares wins over a parked entry.
template <class Entry>
std::optional<EntryIndex> currentEntryOf(const Entry& stored, std::optional<EntryIndex> sameName,
                                         const std::vector<Entry>& entries) {
    if (stored.name.empty() || (sameName && entries[*sameName].owner != noPlugin)) {
        return sameName;
    }
    std::optional<EntryIndex> current = sameName;
    for (std::size_t index = 0; index < entries.size(); ++index) {
        const Entry& entry = entries[index];
        const bool renamed =
            !entry.isAlias() && (entry.wasNamed(stored.name) || stored.wasNamed(entry.name));
        if (renamed && entry.owner != noPlugin) {
            return static_cast<EntryIndex>(index);
        }
        current = renamed && !current ? static_cast<EntryIndex>(index) : current;
    }
    return current;
}

}  // namespace

SavedTypes::~SavedTypes() {
    for (; !kept_ && catalog_->types_.size() > typeCount_; catalog_->types_.pop_back()) {
        catalog_->typesById_.erase(catalog_->types_.back().id);
    }
    for (; !kept_ && catalog_->archetypes_.size() > archetypeCount_;
         catalog_->archetypes_.pop_back()) {
        if (!catalog_->archetypes_.back().successor) {
            catalog_->archetypesByName_.erase(catalog_->archetypes_.back().name);
        }
    }
}

Result<std::vector<TypeIndex>> SavedTypes::findOrAdd(std::span<const TypeEntry> stored) {
    if (catalog_->types_.size() + stored.size() >= Catalog::mostEntries) {
        return failure(GRAFT_ERROR_OVER_LIMIT, "there may be at most ", Catalog::mostEntries,
                       " types, those of the save and the loaded ones together");
    }
    std::vector<std::optional<TypeIndex>> currentEntries;
    std::set<TypeIndex> taken;
    for (const TypeEntry& entry : stored) {
        const std::optional<TypeIndex> sameName = catalog_->findType(entry.name);
        currentEntries.push_back(currentEntryOf(entry, sameName, catalog_->types_));
        taken.insert(sameName.value_or(noType));
    }
    std::vector<TypeIndex> indices;
    for (const TypeEntry& entry : stored) {
        const std::optional<TypeIndex> current = currentEntries[indices.size()];
        std::optional<TypeIndex> index = catalog_->findType(entry.name);
        if (current && taken.insert(*current).second) {
            index = current;
        } else if (!index && catalog_->findType(entry.id)) {
            return failure(GRAFT_ERROR_DUPLICATE, entry.name, " has the id of another type");
        } else if (!index) {
            index = static_cast<TypeIndex>(catalog_->types_.size());
            catalog_->types_.push_back(entry);
            catalog_->typesById_.emplace(entry.id, *index);
        }
        if (current && current != index && catalog_->type(*current).owner != noPlugin &&
            catalog_->type(*current).wasNamed(entry.name)) {
            lateRenames_.push_back({*index, *current});
        }
        indices.push_back(*index);
    }
    return indices;
}

Result<std::vector<ArchetypeIndex>> SavedTypes::findOrAdd(std::span<const ArchetypeEntry> stored) {
    std::vector<ArchetypeEntry>& entries = catalog_->archetypes_;
    if (entries.size() + stored.size() >= Catalog::mostEntries) {
        return failure(GRAFT_ERROR_OVER_LIMIT, "there may be at most ", Catalog::mostEntries,
                       " archetypes, those of the save and the loaded ones together");
    }
    std::vector<ArchetypeIndex> indices;
    std::set<std::size_t> taken;
    for (const ArchetypeEntry& entry : stored) {
        const std::optional<ArchetypeIndex> current =
            currentEntryOf(entry, catalog_->findArchetype(entry.name), entries);
        // If two saved tables map to one archetype, the later table needs an alias of it.
        std::size_t index = current.value_or(entries.size());
        while (
            index < entries.size() &&
            (taken.contains(index) || (index != current && entries[index].successor != current))) {
            ++index;
        }
        if (index == entries.size()) {
            ArchetypeEntry added = current ? entries[*current] : entry;
            added.successor = current;
            catalog_->noteGroup(added.group);
            entries.push_back(std::move(added));
        }
        if (!current) {
            catalog_->archetypesByName_.emplace(entry.name, static_cast<ArchetypeIndex>(index));
        }
        taken.insert(index);
        indices.push_back(static_cast<ArchetypeIndex>(index));
    }
    return indices;
}

}  // namespace graft::host
