#pragma once

#include "storage/storage.hpp"

#include <map>
#include <vector>

namespace graft::host {

/// The living actors that had a component when it last looked. It compares only the tiles that have
/// changed since then, so adding and removing pay nothing for it.
class ActorRoster {
public:
    /// No actor has `noType`. If memory runs out, the next update gives what this one had found.
    void update(const Storage& storage, TypeIndex type);

    /// What the latest update found.
    const std::vector<GraftActor>& added() const { return added_; }
    const std::vector<GraftActor>& removed() const { return removed_; }

private:
    /// By row: zero, or an actor.
    using Rows = std::vector<GraftActor>;

    void compare(const ActorRecords& actors, const Column& column, std::uint64_t since);
    void replace(GraftActor& seen, GraftActor now);
    void dropMoved();

    /// The columns stay the same for as long as `moment_` is of the present era.
    std::map<const Column*, Rows> seen_;
    TypeIndex type_ = noType;
    GraftMoment moment_ = 0;
    bool isReported_ = false;
    std::vector<GraftActor> added_;
    std::vector<GraftActor> removed_;
};

}  // namespace graft::host
