#pragma once

#include "registry/catalog.hpp"

#include <functional>
#include <map>
#include <set>
#include <string>

namespace graft::host {

/// Tells the names of an absent plugin from misspellings, among those that no loaded plugin
/// declares. A name is an absent plugin's if the catalog has it parked, or if no loaded plugin uses
/// its prefix and it is no known name with a slip in the prefix.
class AbsentNames {
public:
    enum class Accept {
        /// Only what the catalog has parked.
        known,
        likely,
        /// For a text that has been accepted before.
        all
    };

    /// `standard()` gives the standard plugins that are yet to be loaded. An archetype that is new
    /// to the catalog is added to it, unless `mayAdd` is false.
    AbsentNames(Catalog& catalog, std::function<std::set<std::string>()> standard, bool mayAdd)
        : catalog_(&catalog), standard_(std::move(standard)), mayAdd_(mayAdd) {}

    bool hasType(std::string_view name, Accept accept);
    /// A parked archetype of that name.
    std::optional<ArchetypeIndex> findArchetype(std::string_view name, Accept accept);

    /// Those that were accepted, other than by `Accept::all`.
    const std::set<std::string, std::less<>>& met() const { return met_; }

private:
    bool isLikely(std::string_view name);
    bool isMisspelling(std::string_view name) const;

    Catalog* catalog_;
    std::function<std::set<std::string>()> standard_;
    bool mayAdd_;
    std::map<std::string, bool, std::less<>> verdicts_;
    std::set<std::string, std::less<>> met_;
};

/// What stands before the first dot. Empty if there is none.
std::string_view prefixOf(std::string_view name);

/// Whether they differ at most in case, and by one letter or a swap of two neighbours.
bool isSlipOf(std::string_view typed, std::string_view meant);

}  // namespace graft::host
