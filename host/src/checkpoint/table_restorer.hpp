#pragma once

#include "checkpoint/value_restorer.hpp"
#include "storage/sparse_pool.hpp"

namespace graft::host {

/// Gives a table the content of a copy, in two halves. It visits only the tiles that differ.
class TableRestorer {
public:
    /// `present` is a copy of the table as it is. `pool` is null unless the table is that of a
    /// sparse pool. The table's columns are those of the copies, or their parked forms.
    TableRestorer(Table& table, SparsePool* pool, const TableCopy& present, const TableCopy& wanted)
        : table_(&table), pool_(pool), present_(&present), wanted_(&wanted) {}

    /// Makes the values that are needed, and changes nothing that the World could tell. `touched`
    /// gains the actors that will gain or lose an attached component.
    Status prepare(std::vector<GraftActor>& touched);
    void commit(ValueRestorer& values) noexcept;

private:
    /// A value that takes the place of the row's.
    struct NewValue {
        std::uint32_t place;
        Packing::Packed packed;
        /// Empty if only the plain fields differ.
        std::optional<Instance> made;
        /// The row keeps its actor and has a value, whose Transients are to stay.
        bool isAssigned;
    };

    struct CellsChange {
        std::size_t tile;
        std::size_t column;
        /// Otherwise the rows, the states and the parked fields stay as they are.
        bool changesRows;
        std::vector<NewValue> values{};
    };

    void prepareLinks(std::size_t tile, std::vector<GraftActor>& touched);
    Status prepareCells(CellsChange& change) const;
    void commitRows() noexcept;
    void commitValues(CellsChange& change, ValueRestorer& values) const noexcept;
    void commitStates(const CellsChange& change) const noexcept;

    Table* table_;
    SparsePool* pool_;
    const TableCopy* present_;
    const TableCopy* wanted_;
    std::vector<std::size_t> changedTiles_;
    std::vector<CellsChange> changes_;
};

}  // namespace graft::host
