#pragma once

#include <graft/host/result.hpp>
#include <graft/host/value.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace graft::host {

/// What came of one attempt to load, unload or reload plugins.
struct Report {
    enum class Outcome {
        unchanged,  ///< There was nothing to do.
        applied,    ///< All of `plugins` and `types` happened.
        refused,    ///< Nothing changed; `refusals` says why.
        deferred    ///< It was asked for in a callback, and is tried at the end of the frame.
    };

    struct PluginChange {
        enum class Action { loaded, reloaded, unloaded, resumed };

        Action action = Action::loaded;
        std::string name;
        std::string version;
        std::uint32_t generation = 0;
        /// For a reload or unload: whether the old image really left memory.
        bool unmapped = false;
    };

    struct FieldChange {
        enum class Fate { kept, added, converted, renamed, retuned, parked, dropped };

        Fate fate = Fate::kept;
        /// Such as "stats.speed".
        std::string path;
        /// The former name of a renamed field, or "float to int32" for a converted one.
        std::string detail;
    };

    struct TypeChange {
        enum class Fate { migrated, parked, returned };

        Fate fate = Fate::migrated;
        std::string name;
        std::vector<FieldChange> fields;
    };

    struct Step {
        std::string name;
        double seconds = 0;
    };

    Outcome outcome = Outcome::unchanged;
    /// Where plugins were left out so that the others could load, an applied report has some too.
    std::vector<Error> refusals;
    std::vector<PluginChange> plugins;
    /// Only the types whose values were affected.
    std::vector<TypeChange> types;
    /// How many stored values were rebuilt. Zero for a change of code alone.
    std::uint64_t migratedValues = 0;
    std::vector<Step> steps;

    /// Whether nothing was refused.
    explicit operator bool() const { return refusals.empty(); }
};

/// The report as data, as the console prints it.
Value toValue(const Report& report);

/// What was applied, as one line for a person. Empty if nothing was.
std::string summarise(const Report& report);

}  // namespace graft::host
