#include "catalog/name_index.hpp"

#include "base/text.hpp"

#include <algorithm>

namespace graft::host {

std::vector<GraftId> signatureIdsOf(const Description& plugin) {
    std::vector<GraftId> ids;
    ids.reserve(plugin.signatures.size());
    for (const ServiceSignature& signature : plugin.signatures) {
        ids.push_back(graftId(abiText(signature.name)));
    }
    return ids;
}

std::span<const NameIndex::Mention> NameIndex::Mentions::of(GraftId name) const {
    const auto found = byName_.find(name);
    if (found == byName_.end()) {
        return {};
    }
    return {found->second.data(), found->second.size()};
}

void NameIndex::Mentions::add(const Description& plugin, std::span<const GraftId> names) {
    for (std::size_t place = 0; place < names.size(); ++place) {
        byName_[names[place]].push_back({&plugin, place});
    }
}

void NameIndex::Mentions::remove(const Description& plugin, std::span<const GraftId> names) {
    for (const GraftId name : names) {
        const auto found = byName_.find(name);
        auto& mentions = found->second;
        *std::ranges::find(mentions, &plugin, &Mention::plugin) = mentions.back();
        mentions.pop_back();
        if (mentions.empty()) {
            byName_.erase(found);
        }
    }
}

NameIndex::NameIndex(const Catalog& catalog) {
    for (const PluginEntry& plugin : catalog.plugins()) {
        add(*plugin.description);
    }
}

void NameIndex::follow(const Catalog& before, const Catalog& after) {
    // The new builds come first, so that a name which both builds have keeps its entry.
    for (const Description* plugin : after.changes().plugins) {
        add(*plugin);
    }
    for (const PluginRank former : after.changes().leaving) {
        const Description& plugin = *before.plugins()[former].description;
        structs_.remove(plugin, plugin.structIds);
        signatures_.remove(plugin, signatureIdsOf(plugin));
        plugins_.erase(&plugin);
    }
}

void NameIndex::add(const Description& plugin) {
    if (plugins_.insert(&plugin).second) {
        structs_.add(plugin, plugin.structIds);
        signatures_.add(plugin, signatureIdsOf(plugin));
    }
}

}  // namespace graft::host
