#include "storage/rows_migration.hpp"

#include <algorithm>

namespace graft::host {

RowsMigration::RowsMigration(Migration& migration, const ParkedFields& before, ParkedFields& after)
    : migration_(&migration),
      before_(&before),
      after_(&after),
      copiesRuns_(migration.onlyCopies() && planReturns()),
      readsParked_(!copiesRuns_ && (migration.changesVersion() || before.areClaimedBy(migration))) {
    for (const ParkedColumn& column : before.columns_) {
        if (!readsParked_ && !migration.claims(column.origin())) {
            after.columns_.push_back(column);
        }
    }
    if (copiesRuns_) {
        for (const Field* field : migration.removedFields()) {
            removed_.push_back(
                {{migration.originOf(*field), ParkedColumn::Form::bytes}, field->offset});
        }
    }
}

bool RowsMigration::planReturns() {
    for (const ParkedColumn& column : before_->columns_) {
        if (!migration_->claims(column.origin())) {
            continue;
        }
        std::optional<Migration::Return> plan = column.form() == ParkedColumn::Form::bytes
                                                    ? migration_->planReturn(column.origin())
                                                    : std::nullopt;
        // Of two values for one field, one would have to stay parked.
        if (!plan || std::ranges::any_of(returning_, [&](const Returning& other) {
                return other.plan.field == plan->field && other.column->sharesRowsWith(column);
            })) {
            return false;
        }
        returning_.push_back({&column, std::move(*plan)});
    }
    return true;
}

void RowsMigration::copyRun(Row first, Row count, const void* source, void* target) const {
    migration_->copyAll(source, target, count);
    for (const Returning& each : returning_) {
        each.column->forEachRun(first, first + count, [&](Row row, Row rows, const void* values) {
            const std::size_t skipped = row - first;
            each.plan.copy.apply(values, offsetBy(target, skipped * each.plan.copy.targetStride()),
                                 rows);
        });
    }
}

void RowsMigration::parkRun(Row first, Row count, const void* source) {
    for (Removed& each : removed_) {
        each.column.putRun(first, count, offsetBy(source, each.offset), migration_->sourceSize());
    }
}

void RowsMigration::finishRuns() {
    for (const Returning& each : returning_) {
        migration_->countReturned(*each.column->origin(), *each.plan.field, each.column->size());
    }
    for (Removed& each : removed_) {
        if (each.column.size() != 0) {
            after_->columns_.push_back(std::move(each.column));
        }
    }
}

Status RowsMigration::convert(Row row, const void* source, void* target) {
    ParkedValues parked = readsParked_ ? before_->copyOf(row) : ParkedValues();
    Status status = migration_->apply(source, target, parked);
    if (status) {
        migration_->carryOrders(source, target);
    }
    after_->add(row, std::move(parked));
    return status;
}

}  // namespace graft::host
