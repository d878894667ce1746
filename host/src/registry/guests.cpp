#include "registry/guests.hpp"

#include "platform/text.hpp"

#include <set>

namespace graft::host {
namespace {

using EntryIndex = std::uint16_t;

std::span<const std::string> pastNames(const TypeEntry& entry) {
    return entry.prototype ? entry.prototype->type().formerNames : std::span<const std::string>();
}

std::span<const std::string> pastNames(const ArchetypeEntry& entry) {
    return entry.formerNames;
}

bool isSecondHome(const TypeEntry& /*entry*/) {
    return false;
}

bool isSecondHome(const ArchetypeEntry& entry) {
    return entry.successor.has_value();
}

/// The entry that a stored one has become, which is its `namesake` unless a rename says otherwise.
/// One that a plugin declares goes before one that is parked.
template <class Entry>
std::optional<EntryIndex> heirOf(const Entry& stored, std::optional<EntryIndex> namesake,
                                 const std::vector<Entry>& entries) {
    if (stored.name.empty() || (namesake && entries[*namesake].owner != noPlugin)) {
        return namesake;
    }
    std::optional<EntryIndex> heir = namesake;
    for (std::size_t index = 0; index < entries.size(); ++index) {
        const Entry& entry = entries[index];
        const bool renamed = std::ranges::count(pastNames(entry), stored.name) > 0 ||
                             std::ranges::count(pastNames(stored), entry.name) > 0;
        if (renamed && !isSecondHome(entry) && entry.owner != noPlugin) {
            return static_cast<EntryIndex>(index);
        }
        heir = renamed && !isSecondHome(entry) && !heir ? static_cast<EntryIndex>(index) : heir;
    }
    return heir;
}

}  // namespace

Guests::~Guests() {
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

Result<std::vector<TypeIndex>> Guests::admit(std::span<const TypeEntry> stored) {
    if (catalog_->types_.size() + stored.size() >= Catalog::mostEntries) {
        return failure(GRAFT_ERROR_OVER_LIMIT, "there may be at most ", Catalog::mostEntries,
                       " types, those of the save and the loaded ones together");
    }
    std::vector<std::optional<TypeIndex>> heirs;
    std::set<TypeIndex> taken;
    for (const TypeEntry& entry : stored) {
        const std::optional<TypeIndex> namesake = catalog_->findType(entry.name);
        heirs.push_back(heirOf(entry, namesake, catalog_->types_));
        taken.insert(namesake.value_or(noType));
    }
    std::vector<TypeIndex> indices;
    for (const TypeEntry& entry : stored) {
        const std::optional<TypeIndex> heir = heirs[indices.size()];
        std::optional<TypeIndex> index = catalog_->findType(entry.name);
        if (heir && taken.insert(*heir).second) {
            index = heir;
        } else if (!index && catalog_->findType(entry.id)) {
            return failure(GRAFT_ERROR_DUPLICATE, entry.name, " has the id of another type");
        } else if (!index) {
            index = static_cast<TypeIndex>(catalog_->types_.size());
            catalog_->types_.push_back(entry);
            catalog_->typesById_.emplace(entry.id, *index);
        }
        if (heir && heir != index && catalog_->type(*heir).owner != noPlugin &&
            std::ranges::count(pastNames(catalog_->type(*heir)), entry.name) > 0) {
            lateRenames_.push_back({*index, *heir});
        }
        indices.push_back(*index);
    }
    return indices;
}

Result<std::vector<ArchetypeIndex>> Guests::admit(std::span<const ArchetypeEntry> stored) {
    std::vector<ArchetypeEntry>& entries = catalog_->archetypes_;
    if (entries.size() + stored.size() >= Catalog::mostEntries) {
        return failure(GRAFT_ERROR_OVER_LIMIT, "there may be at most ", Catalog::mostEntries,
                       " archetypes, those of the save and the loaded ones together");
    }
    std::vector<ArchetypeIndex> indices;
    std::set<std::size_t> taken;
    for (const ArchetypeEntry& entry : stored) {
        const std::optional<ArchetypeIndex> heir =
            heirOf(entry, catalog_->findArchetype(entry.name), entries);
        // Where two tables have one heir, the later one needs a second home.
        std::size_t index = heir.value_or(entries.size());
        while (index < entries.size() &&
               (taken.contains(index) || (index != heir && entries[index].successor != heir))) {
            ++index;
        }
        if (index == entries.size()) {
            ArchetypeEntry added = heir ? entries[*heir] : entry;
            added.successor = heir;
            catalog_->noteGroup(added.group);
            entries.push_back(std::move(added));
        }
        if (!heir) {
            catalog_->archetypesByName_.emplace(entry.name, static_cast<ArchetypeIndex>(index));
        }
        taken.insert(index);
        indices.push_back(static_cast<ArchetypeIndex>(index));
    }
    return indices;
}

}  // namespace graft::host
