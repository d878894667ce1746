#pragma once

#include "base/logger.hpp"
#include "catalog/catalog.hpp"

#include <filesystem>
#include <functional>
#include <map>
#include <set>
#include <string>

namespace graft::host {

/// What a scene, a save or a recording needs of the Runtime's plugins.
struct PluginSource {
    /// Loading a plugin replaces the catalog.
    std::function<Catalog&()> catalog;
    /// The files of the standard plugins that have never been loaded, by name.
    std::function<std::map<std::string, std::filesystem::path>()> unloadedStandard;
    /// Loads the unloaded standard plugins among the names, now or after the frame.
    std::function<void(const std::set<std::string>&)> loadStandard;
};

/// Decides whether a name that no loaded plugin declares belongs to an absent plugin, or is a typo.
/// The name is an absent plugin's if the catalog has it parked. It is likely to be one if no loaded
/// plugin uses its prefix, and it is not a typo of a known name.
class AbsentNames {
public:
    enum class Accept {
        /// Only what the catalog has parked.
        known,
        likely,
        /// For a text that has been accepted before.
        all
    };

    /// An archetype that is new to the catalog is added to it, unless `mayAdd` is false.
    AbsentNames(const PluginSource& plugins, bool mayAdd)
        : plugins_(&plugins), catalog_(&plugins.catalog()), mayAdd_(mayAdd) {}

    bool hasType(std::string_view name, Accept accept);
    /// A parked archetype of that name.
    std::optional<ArchetypeIndex> findArchetype(std::string_view name, Accept accept);

    /// Warns of the names that were accepted, other than by `Accept::all`.
    void log(const Logger& logger, std::string_view source) const;

private:
    bool isLikely(std::string_view name);
    bool isMisspelling(std::string_view name) const;

    const PluginSource* plugins_;
    Catalog* catalog_;
    bool mayAdd_;
    std::map<std::string, bool, std::less<>> isLikelyByName_;
    std::set<std::string, std::less<>> accepted_;
};

/// The prefixes, before the first dot, of the types and archetypes that a scene names. The prefix
/// of a standard plugin's type is that plugin's name.
std::set<std::string> prefixesIn(std::string_view scene);

/// Whether the two names differ at most in case, and by one letter or a swap of two neighbours.
bool isTypoOf(std::string_view typed, std::string_view meant);

}  // namespace graft::host
