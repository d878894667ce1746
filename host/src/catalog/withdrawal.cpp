#include "catalog/withdrawal.hpp"

#include "base/text.hpp"

namespace graft::host {

IndexSet Withdrawal::run(const Descriptions& plugins) {
    IndexSet declared;
    for (std::size_t place = 0; place < previous_->plugins().size(); ++place) {
        if (const auto former = static_cast<PluginRank>(place); scope_->isWithdrawn(former)) {
            withdraw(former, declared);
        }
    }
    std::vector<PluginEntry> entries;
    entries.reserve(plugins.size());
    for (std::size_t place = 0; place < plugins.size(); ++place) {
        if (const auto rank = static_cast<PluginRank>(place); scope_->isRelinked(rank)) {
            entries.emplace_back().description = plugins[rank];
        } else {
            entries.push_back(std::move(catalog_->plugins_[scope_->predecessorOf(rank)]));
        }
    }
    catalog_->plugins_ = std::move(entries);
    for (const TypeIndex type : catalog_->changes().types) {
        std::erase_if(catalog_->types_[type].users, [&](const Description* user) {
            const PluginRank rank = scope_->rankOf(user);
            return rank == noPlugin || scope_->isRelinked(rank);
        });
    }
    if (!scope_->keepsRanks()) {
        renumber();
    }
    return declared;
}

void Withdrawal::withdraw(PluginRank former, IndexSet& declared) {
    const PluginEntry& plugin = previous_->plugins()[former];
    if (scope_->rankOf(plugin.description) == noPlugin) {
        catalog_->changes_.leaving.push_back(former);
    }
    for (const auto& [id, type] : plugin.declared) {
        catalog_->editType(type.index);
        if (type.hasRole()) {
            declared.add(type.index);
        }
    }
    for (const ArchetypeIndex index : plugin.archetypes) {
        ArchetypeEntry& entry = catalog_->editArchetype(index);
        entry.owner = noPlugin;
        for (ArchetypeEntry::Component& component : entry.components) {
            component.prototype = nullptr;
        }
    }
    for (const ServiceDescription& service : plugin.description->services) {
        const GraftId id = graftId(abiText(service.name));
        catalog_->changes_.services.push_back(id);
        catalog_->services_.erase(id);
    }
}

void Withdrawal::renumber() {
    const auto moves = [&](PluginRank owner) {
        return owner != noPlugin && scope_->successorOf(owner) != owner;
    };
    for (std::size_t index = 0; index < catalog_->types_.size(); ++index) {
        if (const PluginRank owner = catalog_->types_[index].owner; moves(owner)) {
            catalog_->editType(static_cast<TypeIndex>(index)).owner = scope_->successorOf(owner);
        }
    }
    for (std::size_t index = 0; index < catalog_->archetypes_.size(); ++index) {
        if (const PluginRank owner = catalog_->archetypes_[index].owner; moves(owner)) {
            catalog_->editArchetype(static_cast<ArchetypeIndex>(index)).owner =
                scope_->successorOf(owner);
        }
    }
    for (auto& [id, service] : catalog_->services_) {
        if (moves(service.owner)) {
            catalog_->changes_.services.push_back(id);
            service.owner = scope_->successorOf(service.owner);
        }
    }
}

}  // namespace graft::host
