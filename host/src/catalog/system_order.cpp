#include "catalog/system_order.hpp"

#include "value/name.hpp"

#include <algorithm>
#include <map>

namespace graft::host {
namespace {

class Sorter {
public:
    Sorter(const Descriptions& plugins, std::vector<SystemEntry>& systems)
        : plugins_(&plugins),
          systems_(&systems),
          earlier_(systems.size()),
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
        if (const auto start = std::ranges::find(trail_, system); start != trail_.end()) {
            Refusal cycle{badDescription("the order of systems forms a cycle: "), {}};
            for (auto each = start; each != trail_.end(); ++each) {
                cycle.error.message += concat(described(*each).name, " after ");
                cycle.plugins.push_back(ownerOf(*each));
            }
            cycle.error.message += described(system).name;
            return cycle;
        }
        if (!placed_[system]) {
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
    std::map<std::string_view, std::size_t> byName_;
    /// For each system, those that must come before it.
    std::vector<std::vector<std::size_t>> earlier_;
    std::vector<bool> placed_;
    std::vector<std::size_t> trail_;
    std::vector<SystemEntry> sorted_;
};

}  // namespace

OptionalRefusal orderSystems(const Descriptions& plugins, std::vector<SystemEntry>& systems) {
    std::stable_sort(systems.begin(), systems.end(), [](const auto& left, const auto& right) {
        return left.description->turn < right.description->turn;
    });
    return Sorter(plugins, systems).sort();
}

}  // namespace graft::host
