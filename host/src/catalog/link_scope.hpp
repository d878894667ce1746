#pragma once

#include "catalog/catalog.hpp"
#include "catalog/load_order.hpp"
#include "catalog/name_index.hpp"

#include <unordered_map>
#include <vector>

namespace graft::host {

/// How a set of plugins differs from that of the previous catalog, and so which of them have to be
/// linked anew. A plugin *arrives* or *leaves* if only one of the two sets has its build, and
/// otherwise it *stays*.
class LinkScope {
public:
    using Mentions = std::vector<NameIndex::Mention>;

    /// `names` is the index of `previous`. `plugins` are in load order.
    LinkScope(const Catalog& previous, const NameIndex& names, const Descriptions& plugins);

    const Descriptions& arriving() const { return arriving_; }

    /// Where the new set of plugins has those names: in load order, and then by place.
    Mentions findStructs(const NameIds& ids) const;
    Mentions findSignatures(const NameIds& ids) const;

    /// `noPlugin` if the build leaves.
    PluginRank rankOf(const Description* plugin) const;
    /// Each gives the rank of the plugin of the same name in the other set, or `noPlugin`.
    PluginRank successorOf(PluginRank former) const { return successors_[former]; }
    PluginRank predecessorOf(PluginRank rank) const { return predecessors_[rank]; }

    /// Whether the plugins that both sets name are in the same order, and have the same ranks.
    bool keepsOrder() const { return keepsOrder_; }
    bool keepsRanks() const { return keepsRanks_; }

    /// Whether all that the plugin has described is linked anew. That holds for those that arrive.
    /// Of any other plugin, only the parts that name a changed type are.
    bool isRelinked(PluginRank rank) const { return isRelinked_[rank]; }
    Descriptions relinked() const;
    const Descriptions& plugins() const { return *plugins_; }
    /// Does nothing for a build that leaves.
    void relink(const Description* plugin);
    /// Whether the previous catalog's plugin leaves or is relinked.
    bool isWithdrawn(PluginRank former) const;

    /// Whether the plugin may depend on other plugins than before, directly or not.
    bool hasOtherDependencies(PluginRank rank) const { return hasOtherDependencies_[rank]; }

private:
    const Description* formerPlugin(PluginRank former) const;
    const Description* nextPlugin(PluginRank rank) const;
    template <class IdsOf>
    Mentions find(const NameIds& ids, const NameIndex::Mentions& known, IdsOf idsOf) const;
    void matchNames();
    void relinkRivals();
    void relinkHoldersOfChangedOptions();
    void relinkHoldersOfFamilies();
    void findOtherDependencies();

    const Catalog* previous_;
    const NameIndex* names_;
    const Descriptions* plugins_;
    Descriptions arriving_;
    std::vector<PluginRank> leaving_;
    std::unordered_map<const Description*, PluginRank> ranks_;
    std::vector<PluginRank> successors_;
    std::vector<PluginRank> predecessors_;
    std::vector<bool> isRelinked_;
    std::vector<bool> hasOtherDependencies_;
    bool keepsOrder_ = true;
    bool keepsRanks_ = true;
};

}  // namespace graft::host
