#include "registry/renames.hpp"

#include "platform/text.hpp"

#include <algorithm>
#include <set>

namespace graft::host {
namespace {

const std::vector<std::string>* formerNamesOf(const TypeEntry& entry) {
    return entry.prototype ? &entry.prototype->type().formerNames : nullptr;
}

const std::vector<std::string>* formerNamesOf(const ArchetypeEntry& entry) {
    return entry.successor ? nullptr : &entry.formerNames;
}

/// The entry that `named` should take over, if any. `index` finds an entry by its name now, and
/// `before` are the entries as they were.
template <class Named, class Entry, class Index>
std::optional<std::uint16_t> formerEntry(const Named& named, const std::set<std::string>& inUse,
                                         const std::vector<Entry>& before, Index index) {
    std::vector<std::string> candidates = named.formerNames;
    for (const Entry& entry : before) {
        if (const auto* names = formerNamesOf(entry);
            names != nullptr && std::ranges::count(*names, named.name) > 0) {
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
                renameType(*index, type->name);
            }
        }
        for (const ArchetypeDescription& archetype : plugin->archetypes) {
            if (const std::optional<ArchetypeIndex> index =
                    formerEntry(archetype, archetypes, previous_->archetypes(), findArchetype)) {
                renameArchetype(*index, archetype.name);
            }
        }
    }
}

void Renames::renameType(TypeIndex index, const std::string& name) {
    TypeEntry& entry = catalog_->types_[index];
    catalog_->typesById_.erase(entry.id);
    entry.name = name;
    entry.id = graftId(abiText(name));
    catalog_->typesById_.emplace(entry.id, index);
}

void Renames::renameArchetype(ArchetypeIndex index, const std::string& name) {
    catalog_->archetypesByName_.erase(std::exchange(catalog_->archetypes_[index].name, name));
    catalog_->archetypesByName_.emplace(name, index);
}

void Renames::catchUp() {
    catchUpTypes();
    catchUpArchetypes();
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
            const bool wasTried =
                before.owner != noPlugin &&
                sameLayout(before.prototype->type(), entry.prototype->type()) &&
                previous.type(*from).owner == noPlugin &&
                std::ranges::count(before.prototype->type().formerNames, former) > 0;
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
