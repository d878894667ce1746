#include "catalog/load_order.hpp"

#include "base/text.hpp"

#include <algorithm>

namespace graft::host {
namespace {

OptionalRefusal checkDependency(const Descriptions& plugins, const Description& plugin,
                                const DependencyDescription& needed, Absences absences) {
    const Description* found = findPlugin(plugins, needed.name);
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

}  // namespace

const Description* findPlugin(const Descriptions& plugins, std::string_view name) {
    const auto* found = findIf(plugins, [&](const auto* plugin) { return plugin->name == name; });
    return found != nullptr ? *found : nullptr;
}

OptionalRefusal sortForLoading(Descriptions& plugins, Absences absences) {
    Descriptions waiting = plugins;
    std::ranges::sort(waiting, {}, &Description::name);
    for (const Description* plugin : waiting) {
        for (const DependencyDescription& needed : plugin->dependencies) {
            if (OptionalRefusal refusal = checkDependency(waiting, *plugin, needed, absences)) {
                return refusal;
            }
        }
    }
    for (const Description*& place : plugins) {
        const auto ready = std::ranges::find_if(waiting, [&](const Description* plugin) {
            return firstDependencyIn(waiting, *plugin) == nullptr;
        });
        if (ready == waiting.end()) {
            return describeCycle(waiting);
        }
        place = *ready;
        waiting.erase(ready);
    }
    return {};
}

bool dependsOn(const Descriptions& plugins, const Description& plugin, const Description& other) {
    Descriptions reached{&plugin};
    for (std::size_t i = 0; i < reached.size(); ++i) {
        for (const DependencyDescription& dependency : reached[i]->dependencies) {
            const Description* next = findPlugin(plugins, dependency.name);
            if (next == &other) {
                return true;
            }
            if (next != nullptr && findPlugin(reached, next->name) == nullptr) {
                reached.push_back(next);
            }
        }
    }
    return false;
}

}  // namespace graft::host
