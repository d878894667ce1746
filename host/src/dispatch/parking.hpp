#pragma once

#include "dispatch/audience.hpp"
#include "dispatch/messages.hpp"
#include "dispatch/part.hpp"
#include "dispatch/timers.hpp"
#include "world/component_moves.hpp"

#include <graft/host/parked.hpp>

#include <map>
#include <string>
#include <utility>
#include <vector>

namespace graft::host {

/// Finds all that a World keeps for types and fields that are gone, and reclaims or purges it.
class Parking : Part {
public:
    Parking(const Part& part, Pools& pools, Prefabs& prefabs, Messages& messages, Timers& timers,
            Audience& audience)
        : Part(part),
          pools_(&pools),
          prefabs_(&prefabs),
          messages_(&messages),
          timers_(&timers),
          audience_(&audience) {}

    /// By type and then by field. It changes nothing.
    std::vector<Parked> list() const;

    /// Outside callbacks. An empty `type` means all, and an empty `field` all of that type.
    std::vector<Parked> purge(std::string_view type, std::string_view field);

    /// Once the storage has a new catalog: brings back what late renames and moves between
    /// components name. It says whether actors may have gained components.
    bool reclaim(std::span<const Catalog::LateRename> renames, const EarlierTypes& earlier,
                 Findings& findings);

private:
    using Counts = std::map<std::pair<std::string_view, std::string_view>, std::uint64_t>;

    void countValues(Counts& counts) const;
    void countFields(Counts& counts) const;
    void purgeComponents(TypeIndex type);
    void purgeOthers(TypeIndex type);

    /// Calls `visit(type, ParkedFields&)` for everything that can have some.
    template <class Visitor>
    void forEachHolder(Visitor visit) const;

    Pools* pools_;
    Prefabs* prefabs_;
    Messages* messages_;
    Timers* timers_;
    Audience* audience_;
};

}  // namespace graft::host
