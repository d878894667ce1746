#include "catalog/renames.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace graft::host {
namespace {

/// The entry that `named` should take over, if any. `index` finds an entry by its name now, and
/// `before` are the entries as they were.
template <class Named, class Entry, class Index>
std::optional<std::uint16_t> formerEntry(const Named& named, const std::set<std::string>& inUse,
                                         const std::vector<Entry>& before, Index index) {
    std::vector<std::string> candidates = named.formerNames;
    for (const Entry& entry : before) {
        if (!entry.isAlias() && entry.wasNamed(named.name)) {
            candidates.push_back(entry.name);
        }
    }
    const auto found = std::ranges::find_if(
        candidates, [&](const std::string& name) { return !inUse.contains(name) && index(name); });
    return found != candidates.end() && !index(named.name) ? index(*found) : std::nullopt;
}

}  // namespace

void Renames::follow(const SharedOptions& options) {
    std::set<std::string> types;
    std::set<std::string> archetypes;
    for (const Description* plugin : *plugins_) {
        for (const TypePtr& type : declaredTypes(*plugin)) {
            types.insert(type->name);
        }
        for (const ArchetypeDescription& archetype : plugin->archetypes) {
            archetypes.insert(archetype.name);
        }
    }
    const auto findType = [&](std::string_view name) { return catalog_->findType(name); };
    const auto findArchetype = [&](std::string_view name) { return catalog_->findArchetype(name); };
    for (const Description* plugin : *plugins_) {
        for (const TypePtr& type : declaredTypes(*plugin)) {
            if (const std::optional<TypeIndex> index =
                    formerEntry(*options.appliedTo(type), types, previous_->types(), findType)) {
                TypeEntry& entry = catalog_->types_[*index];
                entry.name = type->name;
                catalog_->typesById_.erase(std::exchange(entry.id, graftId(abiText(entry.name))));
                catalog_->typesById_.emplace(entry.id, *index);
            }
        }
        for (const ArchetypeDescription& archetype : plugin->archetypes) {
            if (const std::optional<ArchetypeIndex> index =
                    formerEntry(archetype, archetypes, previous_->archetypes(), findArchetype)) {
                catalog_->archetypesByName_.erase(catalog_->archetypes_[*index].name);
                catalog_->archetypesByName_.emplace(archetype.name, *index);
                catalog_->archetypes_[*index].name = archetype.name;
            }
        }
    }
}

void Renames::catchUpTypes() {
    const Catalog& previous = *previous_;
    for (std::size_t index = 0; index < previous.types().size(); ++index) {
        const TypeEntry& before = previous.types()[index];
        const TypeEntry& entry = catalog_->types_[index];
        if (entry.owner == noPlugin) {
            continue;
        }
        for (const std::string& former : entry.prototype->type().formerNames) {
            const std::optional<TypeIndex> from = catalog_->findType(former);
            if (!from || *from >= previous.types().size() ||
                catalog_->type(*from).owner != noPlugin) {
                continue;
            }
            // What did not fit is tried again only in another layout, so that other reloads stay
            // quick.
            const bool wasTried = before.owner != noPlugin &&
                                  sameLayout(before.prototype->type(), entry.prototype->type()) &&
                                  previous.type(*from).owner == noPlugin && before.wasNamed(former);
            if (!wasTried) {
                catalog_->lateRenames_.push_back({*from, static_cast<TypeIndex>(index)});
            }
        }
    }
}

void Renames::catchUpArchetypes() {
    std::vector<ArchetypeEntry>& entries = catalog_->archetypes_;
    for (const Description* plugin : *plugins_) {
        for (const ArchetypeDescription& archetype : plugin->archetypes) {
            for (const std::string& former : archetype.formerNames) {
                const std::optional<ArchetypeIndex> from = catalog_->findArchetype(former);
                if (from && entries[*from].owner == noPlugin) {
                    catalog_->archetypesByName_.erase(former);
                    entries[*from].successor = catalog_->findArchetype(archetype.name);
                }
            }
        }
    }
    for (ArchetypeEntry& entry : entries) {
        std::optional<ArchetypeIndex> last = entry.successor;
        while (last && entries[*last].successor) {
            last = entries[*last].successor;
        }
        if (last) {
            entry = entries[*last];
            entry.successor = last;
        }
    }
}

}  // namespace graft::host
