#include "catalog/load_order.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <queue>

namespace graft::host {
namespace {

/// `found` is the plugin of the needed name, or null.
OptionalRefusal checkDependency(const Description& plugin, const DependencyDescription& needed,
                                const Description* found, Absences absences) {
    if (found == nullptr ? needed.optional || absences == Absences::allowed
                         : found->version.major == needed.version.major &&
                               found->version.minor >= needed.version.minor) {
        return {};
    }
    const std::string problem = found == nullptr
                                    ? ", which is not loaded"
                                    : concat(", but its version is ", found->version.text);
    return Refusal{failure(GRAFT_ERROR_DEPENDENCY, plugin.name, " needs ", needed.name, " ",
                           needed.version.text, problem),
                   {plugin.name, needed.name}};
}

const Description* firstDependencyIn(const Descriptions& plugins, const Description& plugin) {
    for (const DependencyDescription& dependency : plugin.dependencies) {
        if (const Description* found = findPlugin(plugins, dependency.name)) {
            return found;
        }
    }
    return nullptr;
}

/// Each plugin in `stuck` depends on another in it, so following the dependencies finds a cycle.
Refusal describeCycle(const Descriptions& stuck) {
    std::vector<std::string> trail;
    const Description* plugin = stuck.front();
    while (std::ranges::find(trail, plugin->name) == trail.end()) {
        trail.push_back(plugin->name);
        plugin = firstDependencyIn(stuck, *plugin);
    }
    trail.erase(trail.begin(), std::ranges::find(trail, plugin->name));
    return {failure(GRAFT_ERROR_DEPENDENCY, "the dependencies form a cycle: ", join(trail, " -> "),
                    " -> ", plugin->name),
            trail};
}

/// Plugins, by their places in the order of names.
struct DependencyGraph {
    std::vector<std::vector<std::size_t>> dependents;
    /// How many dependencies each still waits for.
    std::vector<std::size_t> waits;
};

OptionalRefusal readDependencies(const Descriptions& byName, Absences absences,
                                 DependencyGraph& graph) {
    graph.dependents.resize(byName.size());
    graph.waits.resize(byName.size());
    for (std::size_t place = 0; place < byName.size(); ++place) {
        for (const DependencyDescription& needed : byName[place]->dependencies) {
            const auto found =
                std::ranges::lower_bound(byName, needed.name, {}, &Description::name);
            const bool isThere = found != byName.end() && (*found)->name == needed.name;
            if (OptionalRefusal refusal =
                    checkDependency(*byName[place], needed, isThere ? *found : nullptr, absences)) {
                return refusal;
            }
            if (isThere) {
                graph.dependents[static_cast<std::size_t>(found - byName.begin())].push_back(place);
                ++graph.waits[place];
            }
        }
    }
    return {};
}

}  // namespace

const Description* findPlugin(const Descriptions& plugins, std::string_view name) {
    const auto* found = findIf(plugins, [&](const auto* plugin) { return plugin->name == name; });
    return found != nullptr ? *found : nullptr;
}

RanksByName ranksByName(const Descriptions& plugins) {
    RanksByName ranks(plugins.size());
    for (std::size_t rank = 0; rank < plugins.size(); ++rank) {
        ranks.emplace(plugins[rank]->name, rank);
    }
    return ranks;
}

OptionalRefusal sortForLoading(Descriptions& plugins, Absences absences) {
    Descriptions waiting = plugins;
    std::ranges::sort(waiting, {}, &Description::name);
    DependencyGraph graph;
    if (OptionalRefusal refusal = readDependencies(waiting, absences, graph)) {
        return refusal;
    }
    std::priority_queue<std::size_t, std::vector<std::size_t>, std::greater<>> ready;
    for (std::size_t place = 0; place < waiting.size(); ++place) {
        if (graph.waits[place] == 0) {
            ready.push(place);
        }
    }
    for (const Description*& next : plugins) {
        if (ready.empty()) {
            std::erase(waiting, nullptr);
            return describeCycle(waiting);
        }
        const std::size_t place = ready.top();
        ready.pop();
        next = std::exchange(waiting[place], nullptr);
        for (const std::size_t dependent : graph.dependents[place]) {
            if (--graph.waits[dependent] == 0) {
                ready.push(dependent);
            }
        }
    }
    return {};
}

DependencyClosure::DependencyClosure(const Descriptions& plugins)
    : words_(plugins.size() / wordBits + 1),
      bits_(plugins.size() * words_),
      lacksDependency_(plugins.size()) {
    const RanksByName ranks = ranksByName(plugins);
    for (std::size_t rank = 0; rank < plugins.size(); ++rank) {
        for (const DependencyDescription& dependency : plugins[rank]->dependencies) {
            const auto found = ranks.find(dependency.name);
            if (found == ranks.end()) {
                lacksDependency_[rank] = true;
                continue;
            }
            const std::size_t other = found->second;
            bits_[rank * words_ + other / wordBits] |= std::uint64_t{1} << other % wordBits;
            for (std::size_t word = 0; word < words_; ++word) {
                bits_[rank * words_ + word] |= bits_[other * words_ + word];
            }
        }
    }
}

}  // namespace graft::host
