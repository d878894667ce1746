#pragma once

#include "checkpoint/swarm_restorer.hpp"
#include "checkpoint/table_restorer.hpp"
#include "storage/names.hpp"

namespace graft::host {

class StateCopier;
class WorldState;

/// Gives a World the state of a copy, in two halves. It calls no hook, and the work is that of the
/// differences. Whatever it changes counts as written.
class WorldRestorer {
public:
    /// Whether a World that is as in `present` can be given `wanted`: it has had the same catalog,
    /// and has all the tables that `wanted` has.
    static bool fits(const WorldCopy& present, const WorldCopy& wanted);

    /// `present` is a copy of the World as it is. It may be empty for a World with no content.
    WorldRestorer(WorldState& world, const WorldCopy& present, const WorldCopy& wanted);
    ~WorldRestorer();

    /// It changes nothing that the World could tell.
    Status prepare();
    /// After a failure, which `values` has, the World is sound but some value is not as it was.
    void commit() noexcept;
    const ValueRestorer& values() const { return values_; }
    /// Whether `commit` ends tables, of which no lookup or roster may then keep an address.
    bool endsTables() const;

private:
    Status prepareTables();
    Status prepareSwarms();
    void prepareActors();
    void prepareNames(std::string_view present, std::string_view wanted);
    void commitActors() noexcept;

    WorldState* world_;
    const WorldCopy* present_;
    const WorldCopy* wanted_;
    ValueRestorer values_;
    std::vector<TableRestorer> tables_;
    std::vector<SwarmRestorer> swarms_;
    std::vector<std::size_t> actorBlocks_;
    Names::Replacement names_;
    std::unique_ptr<StateCopier> kinds_;
    std::vector<GraftActor> touched_;
};

}  // namespace graft::host
