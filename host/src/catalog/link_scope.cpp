#include "catalog/link_scope.hpp"

#include "base/text.hpp"
#include "catalog/shared_options.hpp"

#include <algorithm>
#include <unordered_set>

namespace graft::host {

LinkScope::LinkScope(const Catalog& previous, const NameIndex& names, const Descriptions& plugins)
    : previous_(&previous),
      names_(&names),
      plugins_(&plugins),
      successors_(previous.plugins().size(), noPlugin),
      predecessors_(plugins.size(), noPlugin),
      isRelinked_(plugins.size()),
      hasOtherDependencies_(plugins.size()) {
    matchNames();
    ranks_.reserve(plugins.size());
    for (std::size_t rank = 0; rank < plugins.size(); ++rank) {
        ranks_.emplace(plugins[rank], static_cast<PluginRank>(rank));
        const bool arrives = formerPlugin(predecessors_[rank]) != plugins[rank];
        if (arrives) {
            arriving_.push_back(plugins[rank]);
        }
        // The order decides who owns a type that several plugins declare.
        isRelinked_[rank] = arrives || !keepsOrder_;
    }
    relinkRivals();
    relinkHoldersOfChangedOptions();
    relinkHoldersOfFamilies();
    findOtherDependencies();
}

const Description* LinkScope::formerPlugin(PluginRank former) const {
    return former != noPlugin ? previous_->plugins()[former].description : nullptr;
}

const Description* LinkScope::nextPlugin(PluginRank rank) const {
    return rank != noPlugin ? (*plugins_)[rank] : nullptr;
}

void LinkScope::matchNames() {
    const RanksByName ranks = ranksByName(*plugins_);
    PluginRank latest = 0;
    for (std::size_t place = 0; place < successors_.size(); ++place) {
        const auto former = static_cast<PluginRank>(place);
        if (const auto found = ranks.find(formerPlugin(former)->name); found != ranks.end()) {
            const auto rank = static_cast<PluginRank>(found->second);
            successors_[former] = rank;
            predecessors_[rank] = former;
            keepsOrder_ = keepsOrder_ && rank >= latest;
            keepsRanks_ = keepsRanks_ && rank == former;
            latest = rank;
        }
        if (nextPlugin(successors_[former]) != formerPlugin(former)) {
            leaving_.push_back(former);
        }
    }
}

PluginRank LinkScope::rankOf(const Description* plugin) const {
    const auto found = ranks_.find(plugin);
    return found != ranks_.end() ? found->second : noPlugin;
}

template <class IdsOf>
LinkScope::Mentions LinkScope::find(const NameIds& ids, const NameIndex::Mentions& known,
                                    IdsOf idsOf) const {
    if (ids.empty()) {
        return {};
    }
    std::vector<std::pair<PluginRank, std::size_t>> places;
    for (const Description* plugin : arriving_) {
        const PluginRank rank = rankOf(plugin);
        const std::vector<GraftId>& own = idsOf(*plugin);
        for (std::size_t place = 0; place < own.size(); ++place) {
            if (ids.contains(own[place])) {
                places.emplace_back(rank, place);
            }
        }
    }
    for (const GraftId id : ids) {
        for (const auto& [plugin, place] : known.of(id)) {
            if (const PluginRank rank = rankOf(plugin); rank != noPlugin) {
                places.emplace_back(rank, place);
            }
        }
    }
    std::ranges::sort(places);
    Mentions found;
    found.reserve(places.size());
    for (const auto& [rank, place] : places) {
        found.push_back({(*plugins_)[rank], place});
    }
    return found;
}

LinkScope::Mentions LinkScope::findStructs(const NameIds& ids) const {
    return find(
        ids, names_->structs(),
        [](const Description& plugin) -> const auto& { return plugin.structIds; });
}

LinkScope::Mentions LinkScope::findSignatures(const NameIds& ids) const {
    return find(ids, names_->signatures(), signatureIdsOf);
}

Descriptions LinkScope::relinked() const {
    Descriptions found;
    for (std::size_t rank = 0; rank < isRelinked_.size(); ++rank) {
        if (isRelinked_[rank]) {
            found.push_back((*plugins_)[rank]);
        }
    }
    return found;
}

void LinkScope::relink(const Description* plugin) {
    if (const PluginRank rank = rankOf(plugin); rank != noPlugin) {
        isRelinked_[rank] = true;
    }
}

bool LinkScope::isWithdrawn(PluginRank former) const {
    return successors_[former] == noPlugin || isRelinked_[successors_[former]];
}

// Of two plugins that declare one name, the refusal blames the later in the load order.
void LinkScope::relinkRivals() {
    for (const Description* plugin : arriving_) {
        for (const ArchetypeDescription& archetype : plugin->archetypes) {
            if (const auto index = previous_->findArchetype(archetype.name)) {
                relink(formerPlugin(previous_->archetype(*index).owner));
            }
        }
        for (const ServiceDescription& service : plugin->services) {
            if (const ServiceEntry* entry =
                    previous_->findService(graftId(abiText(service.name)))) {
                relink(formerPlugin(entry->owner));
            }
        }
    }
}

void LinkScope::relinkHoldersOfChangedOptions() {
    NameIds changed;
    for (const PluginRank former : leaving_) {
        addOptionsOnlyIn(*formerPlugin(former), nextPlugin(successors_[former]), changed);
    }
    for (const Description* plugin : arriving_) {
        addOptionsOnlyIn(*plugin, formerPlugin(predecessors_[rankOf(plugin)]), changed);
    }
    for (const NameIndex::Mention& mention : findStructs(changed)) {
        relink(mention.plugin);
    }
}

// A type with a polymorphic pointer has the code of each plugin that adds a subclass. A subclass
// may point to another base in turn, so all families count as one.
void LinkScope::relinkHoldersOfFamilies() {
    const auto hasFamily = [](const Description* plugin) { return !plugin->families.empty(); };
    const auto hadFamily = [&](PluginRank former) { return hasFamily(formerPlugin(former)); };
    if (std::ranges::any_of(relinked(), hasFamily) || std::ranges::any_of(leaving_, hadFamily)) {
        for (std::size_t rank = 0; rank < plugins_->size(); ++rank) {
            isRelinked_[rank] = isRelinked_[rank] || hasFamily((*plugins_)[rank]);
        }
    }
}

void LinkScope::findOtherDependencies() {
    std::unordered_set<std::string_view> changed;
    for (const PluginRank former : leaving_) {
        if (successors_[former] == noPlugin) {
            changed.insert(formerPlugin(former)->name);
        }
    }
    const auto isChanged = [&](const DependencyDescription& dependency) {
        return changed.contains(dependency.name);
    };
    for (std::size_t rank = 0; rank < plugins_->size(); ++rank) {
        const Description& plugin = *(*plugins_)[rank];
        const Description* former = formerPlugin(predecessors_[rank]);
        if (former == nullptr || std::ranges::any_of(plugin.dependencies, isChanged) ||
            (former != &plugin &&
             allNames(former->dependencies) != allNames(plugin.dependencies))) {
            hasOtherDependencies_[rank] = true;
            changed.insert(plugin.name);
        }
    }
}

}  // namespace graft::host
