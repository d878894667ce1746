#pragma once

#include "storage/storage.hpp"

#include <span>
#include <vector>

namespace graft::host {

/// Whether a value in that tile may have been written at version `since` or later. `column` may be
/// null.
bool wasWritten(const Column* column, std::size_t tile, std::uint64_t since);

/// Finds the rows of one table whose actors may have changed since a write version: those that
/// `Tiles::Tile::changed` covers, and those for which one of some types was handed out for writing.
/// Its cost follows what has changed. It keeps its capacity.
class ChangedRows {
public:
    /// `since` comes from `WriteVersions::since`. Of `types`, `driver` has a column in `table`.
    void find(const Storage& storage, const Table& table, const Column& driver,
              std::span<const TypeIndex> types, std::uint64_t since);

    /// For a tile that the table had then.
    const RowMask& of(std::size_t tile) const { return rows_[tile]; }

private:
    /// A tile of another table, with values of the actors of this one perhaps.
    struct Elsewhere {
        const Column* column;
        std::size_t tile;
    };

    void listElsewhere(const Column* column, std::uint64_t since);
    void followElsewhere(const Storage& storage, const Column& driver);
    void askEachRow(const Storage& storage, const Column& driver, std::span<const TypeIndex> types,
                    std::uint64_t since);

    std::vector<RowMask> rows_;
    std::vector<Elsewhere> elsewhere_;
    std::size_t rowsElsewhere_ = 0;
};

/// Calls `visit(actor, Cell)` for each value of `driver` whose actor may have changed since
/// `moment`, as ChangedRows says. The actor need not be alive, and may be zero.
template <class Visitor>
void forEachChanged(const Storage& storage, TypeIndex driver, std::span<const TypeIndex> types,
                    GraftMoment moment, Visitor visit) {
    ChangedRows changed;
    storage.forEachTable([&](const Table& table) {
        Column* const column = table.columns().find(driver);
        if (column == nullptr) {
            return;
        }
        changed.find(storage, table, *column, types, storage.versions().since(moment));
        for (std::size_t tile = 0; tile < table.tileCount(); ++tile) {
            changed.of(tile).forEach([&](std::uint32_t place) {
                visit(table.actorsOf(tile)[place], Cell(column, rowAt(tile, place)));
            });
        }
    });
}

}  // namespace graft::host
