#pragma once

#include "catalog/description.hpp"
#include "catalog/refusal.hpp"

#include <cstdint>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace graft::host {

using Descriptions = std::vector<const Description*>;

const Description* findPlugin(const Descriptions& plugins, std::string_view name);

/// The place of each plugin in its list.
using RanksByName = std::unordered_map<std::string_view, std::size_t>;
RanksByName ranksByName(const Descriptions& plugins);

/// Whether a required dependency may be missing, as it may when a plugin is judged alone.
enum class Absences { refused, allowed };

/// Checks the dependencies, and sorts each plugin after its dependencies. Names break ties.
OptionalRefusal sortForLoading(Descriptions& plugins, Absences absences);

/// Which plugins depend on which, directly or not.
class DependencyClosure {
public:
    /// `plugins` are in load order.
    explicit DependencyClosure(const Descriptions& plugins);

    /// Both take places in that order.
    bool dependsOn(std::size_t plugin, std::size_t other) const {
        return (bits_[plugin * words_ + other / wordBits] >> other % wordBits & 1U) != 0;
    }
    bool lacksDependency(std::size_t plugin) const { return lacksDependency_[plugin]; }

private:
    static constexpr std::size_t wordBits = 64;

    /// Each plugin has a row of so many words, with a bit for each plugin.
    std::size_t words_;
    std::vector<std::uint64_t> bits_;
    std::vector<bool> lacksDependency_;
};

}  // namespace graft::host
