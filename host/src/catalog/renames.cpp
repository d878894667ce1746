#include "catalog/renames.hpp"

#include "base/text.hpp"
#include "types/comparison.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <utility>

namespace graft::host {
namespace {

using NameSet = std::unordered_set<std::string_view>;

std::span<const std::string> formerNamesOf(const TypeEntry& entry) {
    return entry.prototype ? entry.prototype->type().formerNames : std::span<const std::string>();
}

std::span<const std::string> formerNamesOf(const ArchetypeEntry& entry) {
    return !entry.isAlias() ? entry.formerNames : std::span<const std::string>();
}

/// Finds the names whose entries a new name might take over.
template <class Entry>
class RenameCandidates {
public:
    explicit RenameCandidates(const std::vector<Entry>& before) {
        for (const Entry& entry : before) {
            for (const std::string& former : formerNamesOf(entry)) {
                laterNames_[former].push_back(entry.name);
            }
        }
    }

    /// Its former names, and then the entries that once had its name.
    template <class Named>
    std::vector<std::string> of(const Named& named) const {
        std::vector<std::string> names = named.formerNames;
        if (const auto found = laterNames_.find(named.name); found != laterNames_.end()) {
            names.insert(names.end(), found->second.begin(), found->second.end());
        }
        return names;
    }

private:
    std::unordered_map<std::string_view, std::vector<std::string>> laterNames_;
};

}  // namespace

void Renames::follow(const SharedOptions& options, LinkScope& scope) {
    followTypes(options, scope);
    followArchetypes(scope);
}

void Renames::followTypes(const SharedOptions& options, LinkScope& scope) {
    std::vector<TypePtr> declared;
    for (const Description* plugin : scope.arriving()) {
        std::ranges::move(declaredTypes(*plugin), std::back_inserter(declared));
    }
    const auto hasEntry = [&](const TypePtr& type) {
        return catalog_->findType(type->name).has_value();
    };
    if (std::ranges::all_of(declared, hasEntry)) {
        return;
    }
    NameSet arriving;
    for (const TypePtr& type : declared) {
        arriving.insert(type->name);
    }
    const auto isFree = [&](const std::string& name) {
        const std::optional<TypeIndex> index = catalog_->findType(name);
        return index && !arriving.contains(name) &&
               std::ranges::none_of(catalog_->type(*index).users, [&](const Description* user) {
                   const PluginRank rank = scope.rankOf(user);
                   return rank != noPlugin && previous_->plugins()[scope.predecessorOf(rank)]
                                                  .declared.at(catalog_->type(*index).id)
                                                  .hasRole();
               });
    };
    const RenameCandidates candidates(previous_->types());
    for (const TypePtr& type : declared) {
        const std::vector<std::string> names =
            hasEntry(type) ? std::vector<std::string>() : candidates.of(*options.appliedTo(type));
        if (const std::string* former = findIf(names, isFree)) {
            const TypeIndex index = *catalog_->findType(*former);
            TypeEntry& entry = catalog_->editType(index);
            entry.name = type->name;
            catalog_->typesById_.erase(std::exchange(entry.id, graftId(abiText(entry.name))));
            catalog_->typesById_.emplace(entry.id, index);
            for (const Description* user : entry.users) {
                scope.relink(user);
            }
        }
    }
}

void Renames::followArchetypes(const LinkScope& scope) {
    std::vector<const ArchetypeDescription*> declared;
    for (const Description* plugin : scope.arriving()) {
        for (const ArchetypeDescription& archetype : plugin->archetypes) {
            declared.push_back(&archetype);
        }
    }
    const auto hasEntry = [&](const ArchetypeDescription* archetype) {
        return catalog_->findArchetype(archetype->name).has_value();
    };
    if (std::ranges::all_of(declared, hasEntry)) {
        return;
    }
    NameSet arriving;
    for (const ArchetypeDescription* archetype : declared) {
        arriving.insert(archetype->name);
    }
    const auto isFree = [&](const std::string& name) {
        const std::optional<ArchetypeIndex> index = catalog_->findArchetype(name);
        const PluginRank owner = index ? catalog_->archetype(*index).owner : noPlugin;
        return index && !arriving.contains(name) &&
               (owner == noPlugin ||
                scope.rankOf(previous_->plugins()[owner].description) == noPlugin);
    };
    const RenameCandidates candidates(previous_->archetypes());
    for (const ArchetypeDescription* archetype : declared) {
        const std::vector<std::string> names =
            hasEntry(archetype) ? std::vector<std::string>() : candidates.of(*archetype);
        if (const std::string* former = findIf(names, isFree)) {
            const ArchetypeIndex index = *catalog_->findArchetype(*former);
            catalog_->editArchetype(index).name = archetype->name;
            catalog_->archetypesByName_.erase(*former);
            catalog_->archetypesByName_.emplace(archetype->name, index);
        }
    }
}

void Renames::catchUpTypes() {
    const Catalog& previous = *previous_;
    for (const TypeIndex index : catalog_->renamedTypes_) {
        if (index >= previous.types().size()) {
            break;
        }
        const TypeEntry& before = previous.types()[index];
        const TypeEntry& entry = catalog_->types_[index];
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
                catalog_->lateRenames_.push_back({*from, index});
            }
        }
    }
}

void Renames::catchUpArchetypes() {
    const std::vector<ArchetypeEntry>& entries = catalog_->archetypes_;
    for (const Description* plugin : *plugins_) {
        for (const ArchetypeDescription& archetype : plugin->archetypes) {
            for (const std::string& former : archetype.formerNames) {
                const std::optional<ArchetypeIndex> from = catalog_->findArchetype(former);
                if (from && entries[*from].owner == noPlugin) {
                    catalog_->editArchetype(*from).successor =
                        catalog_->findArchetype(archetype.name);
                    catalog_->archetypesByName_.erase(former);
                }
            }
        }
    }
    for (std::size_t index = 0; index < entries.size(); ++index) {
        std::optional<ArchetypeIndex> last = entries[index].successor;
        while (last && entries[*last].successor) {
            last = entries[*last].successor;
        }
        if (last) {
            ArchetypeEntry& entry = catalog_->editArchetype(static_cast<ArchetypeIndex>(index));
            entry = entries[*last];
            entry.successor = last;
        }
    }
}

}  // namespace graft::host
