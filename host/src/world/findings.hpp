#pragma once

#include "registry/catalog.hpp"
#include "schema/converter.hpp"

#include <cstdint>
#include <map>

#include <utility>

namespace graft::host {

/// What a reload has done to the stored values of all Worlds, for its report.
struct Findings {
    std::uint64_t migratedValues = 0;

    std::map<TypeIndex, Tally> tallies;
    /// By a type and its former self: the values that a late rename has brought back.
    std::map<std::pair<TypeIndex, TypeIndex>, std::uint64_t> reclaimed;
};

}  // namespace graft::host
