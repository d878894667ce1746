#pragma once

#include "dispatch/part.hpp"

#include "dispatch/requirements.hpp"
#include "world/pools.hpp"

#include <span>
#include <string_view>

namespace graft::host {

/// Checks requests to make, find and remove pools.
class PoolKeeper : Part {
public:
    static constexpr std::uint32_t maxSize = std::uint32_t{1} << 24U;

    PoolKeeper(const Part& part, const Requirements& requirements, Pools& pools,
               const Prefabs& prefabs)
        : Part(part), requirements_(&requirements), pools_(&pools), prefabs_(&prefabs) {}

    GraftStatus create(std::string_view name, std::string_view archetype, std::uint32_t size,
                       bool grows, std::span<const InitialValue> values);
    GraftStatus remove(std::string_view name);

    /// Null, and the error is noted, if there is none.
    Pools::Pool* find(std::string_view name) const;

private:
    const Requirements* requirements_;
    Pools* pools_;
    const Prefabs* prefabs_;
};

}  // namespace graft::host
