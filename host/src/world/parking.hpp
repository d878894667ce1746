#pragma once

#include "invoke/subsystem_with.hpp"
#include "storage/component_moves.hpp"

#include <graft/host/parked.hpp>

#include <span>
#include <string_view>
#include <vector>

namespace graft::host {

/// Finds all that a World keeps for types and fields that are gone, and reclaims or purges it.
class Parking : SubsystemWith<const StateKinds, Pools, Prefabs> {
public:
    using SubsystemWith::SubsystemWith;

    /// By type and then by field. It changes nothing.
    std::vector<Parked> list() const;

    /// Outside callbacks. An empty `type` means all, and an empty `field` all of that type.
    std::vector<Parked> purge(std::string_view type, std::string_view field);

    /// Once the storage has a new catalog: brings back what late renames and moves between
    /// components name. It says whether actors may have gained components.
    bool reclaim(std::span<const Catalog::LateRename> renames, const EarlierTypes& earlier,
                 Findings& findings);

private:
    void purgeComponents(TypeIndex type);
    void purgeType(TypeIndex type);
};

}  // namespace graft::host
