#include "storage/changed_rows.hpp"

#include <algorithm>

namespace graft::host {

// Nothing notes a write to a `mutable` field, or through a pointer in a const value.
bool wasWritten(const Column* column, std::size_t tile, std::uint64_t since) {
    return column != nullptr && (column->page(tile).written.version() >= since ||
                                 column->prototype().type().isWritableWhenConst);
}

void ChangedRows::find(const Storage& storage, const Table& table, const Column& driver,
                       std::span<const TypeIndex> types, std::uint64_t since) {
    rows_.resize(table.tileCount());
    std::size_t unchanged = 0;
    for (std::size_t tile = 0; tile < rows_.size(); ++tile) {
        if (table.tiles()[tile].changed >= since || std::ranges::any_of(types, [&](TypeIndex type) {
                return wasWritten(table.columns().find(type), tile, since);
            })) {
            rows_[tile] = driver.page(tile).present;
            continue;
        }
        unchanged += driver.page(tile).present.count();
        if (rows_[tile].count() != 0) {
            rows_[tile] = {};
        }
    }
    elsewhere_.clear();
    rowsElsewhere_ = 0;
    const SparsePool* const own = storage.sparsePool(driver.type());
    const bool isAttached = own != nullptr && &own->table() == &table;
    for (const TypeIndex type : types) {
        if (type == driver.type() || unchanged == 0) {
            continue;
        }
        if (const SparsePool* pool = storage.sparsePool(type)) {
            listElsewhere(pool->table().columns().find(type), since);
        }
        for (std::size_t i = 0; isAttached && i < storage.archetypesInUse().size(); ++i) {
            listElsewhere(storage.table(storage.archetypesInUse()[i]).columns().find(type), since);
        }
    }
    rowsElsewhere_ <= unchanged ? followElsewhere(storage, driver)
                                : askEachRow(storage, driver, types, since);
}

void ChangedRows::listElsewhere(const Column* column, std::uint64_t since) {
    for (std::size_t tile = 0; column != nullptr && tile < column->tiles().size(); ++tile) {
        if (wasWritten(column, tile, since)) {
            elsewhere_.push_back({column, tile});
            rowsElsewhere_ += column->page(tile).present.count();
        }
    }
}

void ChangedRows::followElsewhere(const Storage& storage, const Column& driver) {
    for (const Elsewhere& each : elsewhere_) {
        const GraftActor* const actors = each.column->tiles()[each.tile].actors.data();
        each.column->page(each.tile).present.forEach([&](std::uint32_t place) {
            const Cell cell =
                actors[place] != 0 ? storage.find(actors[place], driver.type()) : Cell();
            if (cell && &cell.column() == &driver) {
                rows_[tileOf(cell.row())].set(placeOf(cell.row()));
            }
        });
    }
}

void ChangedRows::askEachRow(const Storage& storage, const Column& driver,
                             std::span<const TypeIndex> types, std::uint64_t since) {
    driver.forEachRow([&](Row row) {
        const GraftActor actor = driver.tiles()[tileOf(row)].actors[placeOf(row)];
        const auto isWritten = [&](TypeIndex type) {
            const Cell cell = storage.find(actor, type);
            return cell && wasWritten(&cell.column(), tileOf(cell.row()), since);
        };
        RowMask& rows = rows_[tileOf(row)];
        if (actor != 0 && !rows.test(placeOf(row)) && std::ranges::any_of(types, isWritten)) {
            rows.add(placeOf(row));
        }
    });
}

}  // namespace graft::host
