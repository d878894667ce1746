#pragma once

#include "registry/catalog.hpp"
#include "schema/converter.hpp"

#include <cstdint>
#include <map>

#include <utility>

namespace graft::host {

/// What a reload has done to the stored values of all Worlds, for its report.
struct Findings {
    struct Reclaimed {
        std::uint64_t moved = 0;
        std::uint64_t misfits = 0;
    };

    std::uint64_t migratedValues = 0;

    std::map<TypeIndex, Tally> tallies;
    /// By a type and its former self: what a late rename has brought back, and what not.
    std::map<std::pair<TypeIndex, TypeIndex>, Reclaimed> reclaimed;
};

}  // namespace graft::host
