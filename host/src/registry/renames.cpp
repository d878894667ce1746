#include "registry/renames.hpp"

#include "platform/text.hpp"

#include <algorithm>
#include <set>

namespace graft::host {
namespace {

/// The entry that `named` should take over, if any. `index` finds an entry by its name.
template <class Named, class Index>
auto formerEntry(const Named& named, const std::set<std::string>& inUse, Index index) {
    decltype(index(named.name)) found;
    for (const std::string& former : named.formerNames) {
        found = found || index(named.name) || inUse.contains(former) ? found : index(former);
    }
    return found;
}

}  // namespace

void Renames::follow() {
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
            if (const std::optional<TypeIndex> index = formerEntry(*type, types, findType)) {
                renameType(*index, type->name);
            }
        }
        for (const ArchetypeDescription& archetype : plugin->archetypes) {
            if (const std::optional<ArchetypeIndex> index =
                    formerEntry(archetype, archetypes, findArchetype)) {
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

void Renames::catchUp(const Catalog& previous) {
    catchUpTypes(previous);
    catchUpArchetypes();
}

void Renames::catchUpTypes(const Catalog& previous) {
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
            // What an earlier reload could not move is not tried again, so that this one is quick.
            const bool wasTried =
                before.owner != noPlugin && previous.type(*from).owner == noPlugin &&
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
