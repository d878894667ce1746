#include "catalog/system_order.hpp"

#include "value/name.hpp"

#include <algorithm>
#include <unordered_map>

namespace graft::host {
namespace {

class Sorter {
public:
    Sorter(const Descriptions& plugins, std::vector<SystemEntry>& systems)
        : plugins_(&plugins),
          systems_(&systems),
          earlier_(systems.size()),
          entered_(systems.size()),
          placed_(systems.size()) {}

    OptionalRefusal sort() {
        OptionalRefusal refusal = indexNames();
        refusal = refusal ? refusal : readConstraints();
        for (std::size_t system = 0; !refusal && system < systems_->size(); ++system) {
            refusal = place(system);
        }
        if (!refusal) {
            *systems_ = std::move(sorted_);
        }
        return refusal;
    }

private:
    const SystemDescription& described(std::size_t system) const {
        return *(*systems_)[system].description;
    }
    const std::string& ownerOf(std::size_t system) const {
        return (*plugins_)[(*systems_)[system].owner]->name;
    }

    OptionalRefusal indexNames() {
        for (std::size_t system = 0; system < systems_->size(); ++system) {
            const auto [found, isNew] = byName_.emplace(described(system).name, system);
            if (!isNew) {
                return Refusal{
                    failure(GRAFT_ERROR_DUPLICATE, ownerOf(system), ": the system ", found->first,
                            " is declared already, by ", ownerOf(found->second)),
                    {ownerOf(system), ownerOf(found->second)}};
            }
        }
        return {};
    }

    OptionalRefusal readConstraints() {
        for (const Description* plugin : *plugins_) {
            for (const auto& [earlier, later] : plugin->systemOrder) {
                if (!byName_.contains(earlier) || !byName_.contains(later)) {
                    continue;
                }
                const std::size_t first = byName_[earlier];
                const std::size_t second = byName_[later];
                if (described(first).turn > described(second).turn) {
                    return Refusal{badDescription(plugin->name, ": the system ", earlier,
                                                  " cannot run before ", later,
                                                  ", which comes in an earlier part of the frame"),
                                   {plugin->name, ownerOf(first), ownerOf(second)}};
                }
                if (described(first).turn == described(second).turn) {
                    earlier_[second].push_back(first);
                }
            }
        }
        return {};
    }

    OptionalRefusal place(std::size_t system) {
        if (entered_[system] && !placed_[system]) {
            Refusal cycle{badDescription("the order of systems forms a cycle: "), {}};
            for (auto each = std::ranges::find(trail_, system); each != trail_.end(); ++each) {
                cycle.error.message += concat(described(*each).name, " after ");
                cycle.plugins.push_back(ownerOf(*each));
            }
            cycle.error.message += described(system).name;
            return cycle;
        }
        if (!placed_[system]) {
            entered_[system] = true;
            trail_.push_back(system);
            std::sort(earlier_[system].begin(), earlier_[system].end());
            for (const std::size_t other : earlier_[system]) {
                if (OptionalRefusal refusal = place(other)) {
                    return refusal;
                }
            }
            trail_.pop_back();
            placed_[system] = true;
            sorted_.push_back((*systems_)[system]);
        }
        return {};
    }

    const Descriptions* plugins_;
    std::vector<SystemEntry>* systems_;
    std::unordered_map<std::string_view, std::size_t> byName_;
    /// For each system, those that must come before it.
    std::vector<std::vector<std::size_t>> earlier_;
    std::vector<bool> entered_;
    std::vector<bool> placed_;
    std::vector<std::size_t> trail_;
    std::vector<SystemEntry> sorted_;
};

/// `other` may be null.
bool hasSameSystems(const Description& plugin, const Description* other) {
    if (other == nullptr) {
        return plugin.systems.empty() && plugin.systemOrder.empty();
    }
    const auto isSame = [](const SystemDescription& left, const SystemDescription& right) {
        return left.name == right.name && left.turn == right.turn;
    };
    return other == &plugin || (std::ranges::equal(plugin.systems, other->systems, isSame) &&
                                plugin.systemOrder == other->systemOrder);
}

}  // namespace

OptionalRefusal orderSystems(const Descriptions& plugins, std::vector<SystemEntry>& systems) {
    std::stable_sort(systems.begin(), systems.end(), [](const auto& left, const auto& right) {
        return left.description->turn < right.description->turn;
    });
    return Sorter(plugins, systems).sort();
}

std::optional<std::vector<SystemEntry>> carryOverSystems(const Catalog& previous,
                                                         const Descriptions& plugins,
                                                         const LinkScope& scope) {
    bool isSame = scope.keepsOrder();
    for (std::size_t former = 0; isSame && former < previous.plugins().size(); ++former) {
        const PluginRank rank = scope.successorOf(static_cast<PluginRank>(former));
        isSame = hasSameSystems(*previous.plugins()[former].description,
                                rank != noPlugin ? plugins[rank] : nullptr);
    }
    const auto addsSystems = [&](const Description* plugin) {
        return scope.predecessorOf(scope.rankOf(plugin)) == noPlugin &&
               !hasSameSystems(*plugin, nullptr);
    };
    if (!isSame || std::ranges::any_of(scope.arriving(), addsSystems)) {
        return std::nullopt;
    }
    std::vector<SystemEntry> systems = previous.systems();
    for (SystemEntry& system : systems) {
        const auto place =
            system.description - previous.plugins()[system.owner].description->systems.data();
        system.owner = scope.successorOf(system.owner);
        system.description = plugins[system.owner]->systems.data() + place;
    }
    return systems;
}

}  // namespace graft::host
