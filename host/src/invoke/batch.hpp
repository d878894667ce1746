#pragma once

#include "storage/storage.hpp"

#include <graft/abi/batch.h>

#include <algorithm>
#include <array>
#include <memory>
#include <span>
#include <vector>

namespace graft::host {

/// A term, looked up once for all tiles of a table.
struct BoundTerm {
    Term term;
    /// Its column in the same table, or null.
    const Column* column = nullptr;
    /// For a resource, its value.
    void* resource = nullptr;
    /// Whether some row could have it outside that column.
    bool elsewhere = false;
};

/// `attached` is whether the table's rows are not their actors' own.
BoundTerm bindTerm(const Storage& storage, const Table& table, bool attached, Term term);

/// One tile, as a tick hook or a query sees it. It keeps its capacity from use to use.
class Batch {
public:
    Batch() = default;
    Batch(const Batch&) = delete;
    Batch& operator=(const Batch&) = delete;
    ~Batch() = default;

    /// Set these first.
    RowMask& rows() { return rows_; }

    /// Finds the terms' values, and drops the rows that lack a required one. Null if none is left.
    /// The caller fills in what is particular to a tick.
    GraftBatch* bind(const Storage& storage, const Table& table, std::size_t tile,
                     std::span<const BoundTerm> terms) {
        columns_.resize(std::max(columns_.size(), terms.size()));
        gathered_ = 0;
        for (std::size_t i = 0; i < terms.size(); ++i) {
            const Column* column = terms[i].column;
            const bool whole = column != nullptr && rows_.isWithin(column->page(tile).present);
            columns_[i] = whole ? GraftColumn{column->page(tile).values, nullptr}
                                : gather(storage, table.actorsOf(tile), terms[i]);
        }
        return rows_.count() != 0 ? makeView(table.actorsOf(tile), rows_.first(), rows_.extent())
                                  : nullptr;
    }

    /// A short cut for the commonest tile: `rows` are its first ones, with no gap, and have each
    /// term in a column. Otherwise it gives null.
    GraftBatch* bindDense(const Table& table, std::size_t tile, const RowMask& rows,
                          std::span<const BoundTerm> terms) {
        const std::uint32_t count = rows.count();
        if (columns_.size() < terms.size() || !rows.covers(count)) {
            return nullptr;
        }
        for (std::size_t i = 0; i < terms.size(); ++i) {
            const Column* column = terms[i].column;
            if (column == nullptr || !column->page(tile).present.covers(count)) {
                return nullptr;
            }
            columns_[i] = {column->page(tile).values, nullptr};
        }
        if (count != tileRows || rows_.count() != tileRows) {
            rows_ = rows;
        }
        gathered_ = 0;
        return makeView(table.actorsOf(tile), 0, count);
    }

    /// Takes a row out, also while the plugin loops.
    void drop(std::uint32_t place) {
        rows_.reset(place);
        interrupt_ = GRAFT_INTERRUPTED;
    }

private:
    using Pointers = std::array<void*, tileRows>;

    GraftBatch* makeView(const GraftActor* actors, std::uint32_t first, std::uint32_t count) {
        interrupt_ = GRAFT_UNINTERRUPTED;
        view_.first = first;
        view_.count = count;
        view_.actors = actors;
        view_.siblings = columns_.data();
        view_.dts = nullptr;
        view_.dense = gathered_ == 0 && rows_.count() == count - first ? 1 : 0;
        return &view_;
    }

    /// For a term that is not a whole column of the tile.
    GraftColumn gather(const Storage& storage, const GraftActor* actors, const BoundTerm& bound);

    RowMask rows_;
    GraftInterrupt interrupt_ = GRAFT_UNINTERRUPTED;
    std::vector<GraftColumn> columns_;
    /// The batch uses the first `gathered_` of these.
    std::vector<std::unique_ptr<Pointers>> pointers_;
    std::size_t gathered_ = 0;
    GraftBatch view_{sizeof(GraftBatch), 0,           0,       nullptr, nullptr, nullptr, nullptr,
                     rows_.words(),      &interrupt_, nullptr, 0};
};

}  // namespace graft::host
