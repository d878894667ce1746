// Filling a new column from the column of another build.
#include "storage/column.hpp"
#include "storage/rows_migration.hpp"

#include <algorithm>

namespace graft::host {

Status Column::migrateFrom(const Column& source, Migration& migration, Row& failed) {
    growTo(source.pages_.size());
    Status status;
    if (RowsMigration rows(migration, source.parkedFields_, parkedFields_); rows.copiesRuns()) {
        migrateBytes(source, rows);
    } else {
        source.forEachRow([&](Row row) {
            if (status) {
                failed = row;
                status = migrateRow(source, rows, row);
            }
        });
    }
    for (std::size_t tile = 0; tile < source.pages_.size(); ++tile) {
        std::copy_n(source.pages_[tile].states, tileCapacity(tile), pages_[tile].states);
        pages_[tile].ready = source.pages_[tile].ready;
        if (source.pages_[tile].pacing) {
            pacing(tile) = *source.pages_[tile].pacing;
        }
    }
    return status;
}

void Column::migrateBytes(const Column& source, RowsMigration& rows) {
    for (std::size_t tile = 0; tile < source.pages_.size(); ++tile) {
        const Page& page = source.pages_[tile];
        pages_[tile].present = page.present;
        page.present.forEachRun([&](std::uint32_t place, std::uint32_t count) {
            const Row first = rowAt(tile, place);
            rows.copyRun(first, count, source.value(first), value(first));
        });
        if (!rows.parksRuns()) {
            continue;
        }
        // What an idle instance's last life left in it must not return in its next.
        RowMask inUse = page.present;
        for (std::uint32_t place = 0, end = tileCapacity(tile); place < end; ++place) {
            if (page.states[place].idle) [[unlikely]] {
                inUse.reset(place);
            }
        }
        inUse.forEachRun([&](std::uint32_t place, std::uint32_t count) {
            rows.parkRun(rowAt(tile, place), count, source.value(rowAt(tile, place)));
        });
    }
    rows.finishRuns();
    size_ = source.size_;
}

Status Column::migrateRow(const Column& source, RowsMigration& rows, Row row) {
    if (!fill(row)) {
        return valueOperationFailed(prototype_->type());
    }
    // What an idle instance's last life left in it must not refuse a reload.
    if (source.pages_[tileOf(row)].states[placeOf(row)].idle) {
        return {};
    }
    return rows.convert(row, source.value(row), value(row));
}

}  // namespace graft::host
