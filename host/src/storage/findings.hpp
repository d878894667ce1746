#pragma once

#include "catalog/catalog.hpp"
#include "migration/converter.hpp"

#include <cstdint>
#include <map>
#include <set>
#include <utility>

namespace graft::host {

/// What a reload has done to the stored values of all Worlds, for its report.
struct Findings {
    struct Reclaimed {
        std::uint64_t moved = 0;
        std::uint64_t leftParked = 0;
    };

    std::uint64_t migratedValues = 0;
    /// The types of which some unordered container has come back in another order.
    std::set<TypeIndex> reordered;

    std::map<TypeIndex, ChangeCounts> fieldCounts;
    /// By new type and old type: how many values a late rename has converted, and how many not.
    std::map<std::pair<TypeIndex, TypeIndex>, Reclaimed> reclaimed;
};

}  // namespace graft::host
