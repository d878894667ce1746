#pragma once
#include <graft/hide_macros.h>

#include <graft/host/fault.hpp>
#include <graft/host/result.hpp>
#include <graft/host/value.hpp>

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace graft::host {

/// What came of one attempt to load, unload or reload plugins.
struct Report {
    enum class Outcome {
        unchanged,  ///< There was nothing to do.
        applied,    ///< All of `plugins`, `types` and `archetypes` happened.
        refused,    ///< Nothing changed; `refusals` says why.
        deferred,   ///< It was asked for in a callback, and is tried at the end of the frame.
        planned     ///< From `Runtime::check`: it would happen, unless one of `risks` does.
    };

    struct Refusal : Error {
        /// The plugins that were turned away, and whose old builds run on.
        std::vector<std::string> runningOn{};
        /// The plugins that have to be rebuilt too, because they share a changed type.
        std::vector<std::string> waitingFor{};
    };

    struct PluginChange {
        enum class Action { loaded, reloaded, unloaded, resumed };

        Action action = Action::loaded;
        std::string name;
        std::string version;
        /// Zero in a plan.
        std::uint32_t generation = 0;
        /// For a reload or unload: whether the old image really left memory, and if not, whether
        /// it had asked to stay.
        bool unmapped = false;
        bool askedToStay = false;
        /// For a load or reload: the hooks that were found, by component, script or swarm. A
        /// misspelt one is missing here.
        std::map<std::string, std::vector<std::string>> hooks{};
        /// What still uses the old image, such as "a thread runs its code". Empty if nothing does.
        std::string keptBecause{};
    };

    struct FieldChange {
        enum class Fate {
            kept,
            added,
            converted,
            rounded,  ///< Converted from double to float.
            renamed,
            retuned,  ///< Where it held its old default, it took the new one.
            parked,
            dropped,  ///< Under force: it was unreadable, or part of a map's key.
            // These depend on the stored values, so a plan has none.
            returned,     ///< From parking.
            reclaimed,    ///< From parking under a former name, over what the field held.
            stillParked,  ///< It did not fit.
            reset         ///< It did not fit, and the reload was forced.
        };

        Fate fate = Fate::kept;
        /// Such as "stats.speed".
        std::string path;
        /// A former name, or such as "float to int32".
        std::string detail{};
        /// How many values, where the fate depends on them.
        std::uint64_t values = 0;
    };

    struct TypeChange {
        enum class Fate { migrated, parked, returned };

        Fate fate = Fate::migrated;
        std::string name;
        /// Such as "renamed from game.Life" or "version 1 to 2".
        std::vector<std::string> details{};
        std::vector<FieldChange> fields{};
    };

    struct ArchetypeChange {
        std::string name;
        /// Empty unless it was renamed.
        std::string formerName{};
        /// Its plugin does not declare it any more. Its actors live on.
        bool removed = false;
        /// Components that its actors get at the first flush, and those that are parked.
        std::vector<std::string> gained{};
        std::vector<std::string> parked{};
    };

    struct Step {
        std::string name;
        double seconds = 0;
    };

    Outcome outcome = Outcome::unchanged;
    /// Where plugins were left out so that the others could load, an applied report has some too.
    std::vector<Refusal> refusals;
    std::vector<PluginChange> plugins;
    /// Only the types that changed.
    std::vector<TypeChange> types;
    std::vector<ArchetypeChange> archetypes;
    /// How many stored values were rebuilt. Zero for a change of code alone.
    std::uint64_t migratedValues = 0;
    /// Some unordered container could not be given the order that it had.
    bool approximate = false;
    /// After the commit: in the old code as it left, or in the new as it arrived.
    std::vector<Fault> faults;
    /// In a plan: the refusals that some stored value, or some other plugin, would bring about.
    std::vector<Error> risks;
    /// The steps that ran, also for a refusal.
    std::vector<Step> steps;
    /// The project's shared libraries that came with the plugins, by file name. They have no
    /// version.
    std::vector<PluginChange> libraries;
    /// Pointers into the old code that are still about, and plugins that may not fit a new library.
    std::vector<std::string> warnings;

    /// Whether nothing was refused.
    explicit operator bool() const { return refusals.empty(); }
};

/// The report as data, as the console prints it.
Value toValue(const Report& report);

/// What was applied or is planned, for a person: a line for each plugin, type and archetype.
std::vector<std::string> describe(const Report& report);

/// The same as one short line, as the log has it. Empty if nothing was applied.
std::string summarise(const Report& report);

}  // namespace graft::host

#include <graft/restore_macros.h>
