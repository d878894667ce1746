#pragma once

#include "invoke/subsystem_with.hpp"
#include "lifecycle/requirements.hpp"
#include "storage/pools.hpp"

#include <span>
#include <string_view>

namespace graft::host {

/// Checks requests to make, find and remove pools.
class PoolRequests : SubsystemWith<const Requirements, Pools, const Prefabs> {
public:
    static constexpr std::uint32_t maxSize = std::uint32_t{1} << 24U;

    using SubsystemWith::SubsystemWith;

    GraftStatus create(std::string_view name, std::string_view archetype, std::uint32_t size,
                       bool grows, std::span<const InitialValue> values);
    GraftStatus remove(std::string_view name);

    /// If there is no such pool, it notes the error and gives null.
    Pools::Pool* find(std::string_view name) const;
};

}  // namespace graft::host
