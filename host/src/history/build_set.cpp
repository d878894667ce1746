#include "history/build_set.hpp"

#include <algorithm>

namespace graft::host {

bool BuildSet::hasSameCode(const BuildSet& other) const {
    return haveSameBytes(*assets, *other.assets) &&
           std::ranges::equal(plugins, other.plugins, [](const Plugin& one, const Plugin& next) {
               return one.name == next.name && one.digest == next.digest;
           });
}

bool BuildSet::followsByFaults(const BuildSet& before) const {
    return assets == before.assets &&
           std::ranges::equal(plugins, before.plugins, [](const Plugin& now, const Plugin& then) {
               return now.name == then.name && now.file == then.file &&
                      (now.suspended || !then.suspended);
           });
}

bool BuildSet::isSuspended(std::string_view plugin) const {
    const auto found = std::ranges::find(plugins, plugin, &Plugin::name);
    return found != plugins.end() && found->suspended;
}

bool BuildSet::isSuspendedLike(const BuildSet& other) const {
    return std::ranges::all_of(plugins, [&](const Plugin& plugin) {
        return plugin.suspended == other.isSuspended(plugin.name);
    });
}

bool BuildSet::hasLinked() const {
    return std::ranges::any_of(plugins, [](const Plugin& plugin) { return !plugin.file; });
}

}  // namespace graft::host
