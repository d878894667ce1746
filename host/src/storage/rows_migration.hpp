#pragma once

#include "migration/migration.hpp"
#include "storage/parked_fields.hpp"

#include <vector>

namespace graft::host {

/// Applies a Migration to the rows of one column or swarm, and to their parked fields. Parked
/// fields that it does not concern are handed on whole, with no visit to their rows.
class RowsMigration {
public:
    /// `after` must be empty. From the commit on, `before` must not be given any value.
    RowsMigration(Migration& migration, const ParkedFields& before, ParkedFields& after);

    /// Whether to call `copyRun`, which is many times as fast. Otherwise call `convert`.
    bool copiesRuns() const { return copiesRuns_; }
    bool parksRuns() const { return !removed_.empty(); }

    /// Fills the raw memory of adjacent rows, and brings their parked values back.
    void copyRun(Row first, Row count, const void* source, void* target) const;
    /// Parks the removed fields of adjacent rows.
    void parkRun(Row first, Row count, const void* source);
    /// Call it after the last run.
    void finishRuns();

    /// Fills `target`, which holds the new default.
    Status convert(Row row, const void* source, void* target);

private:
    struct Returning {
        const ParkedColumn* column;
        Migration::Return plan;
    };
    struct Removed {
        ParkedColumn column;
        std::uint32_t offset;
    };

    /// False unless each claimed column returns whole, as bytes.
    bool planReturns();

    Migration* migration_;
    const ParkedFields* before_;
    ParkedFields* after_;
    std::vector<Returning> returning_;
    std::vector<Removed> removed_;
    bool copiesRuns_;
    /// Each row's parked values go through the migration.
    bool readsParked_;
};

}  // namespace graft::host
