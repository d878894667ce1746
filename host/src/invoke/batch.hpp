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
    /// Whether the plugin may write it.
    bool writes = false;
    /// Its column in the same table, or null.
    const Column* column = nullptr;
    /// For a resource, its value.
    void* resource = nullptr;
    /// Whether some row could have it outside that column.
    bool elsewhere = false;
};

/// `attached` is whether the table's rows are not their actors' own.
BoundTerm bindTerm(const Storage& storage, const Table& table, bool attached, Term term,
                   bool writes);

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
        reserve(terms.size());
        gathered_ = 0;
        for (std::size_t i = 0; i < terms.size(); ++i) {
            const Column* column = terms[i].column;
            const bool whole = column != nullptr && rows_.isWithin(column->page(tile).present);
            columns_[i] = whole ? GraftColumn{column->page(tile).values, nullptr}
                                : gather(storage, table.actorsOf(tile), terms[i]);
        }
        if (rows_.count() == 0) {
            return nullptr;
        }
        noteWritten(tile, terms);
        const std::uint32_t first = rows_.first();
        const std::uint32_t end = rows_.extent();
        return makeView(table.actorsOf(tile), first, end,
                        gathered_ == 0 && rows_.count() == end - first);
    }

    /// `bind` for a tile all of whose rows are live, if each term has a value in a column for every
    /// one of them. Otherwise it gives null.
    [[gnu::always_inline]] GraftBatch* bindFull(const Tiles::Tile& shared, std::size_t tile,
                                                std::span<const BoundTerm> terms) {
        const std::uint32_t count = shared.live.count();
        GraftColumn* bound = columns_.data();
        for (const BoundTerm& term : terms) {
            if (term.column == nullptr || term.column->page(tile).present.count() != count) {
                return nullptr;
            }
            *bound++ = {term.column->page(tile).values, nullptr};
            if (term.writes) {
                term.column->noteWritten(tile);
            }
        }
        if (count != tileRows || rows_.count() != tileRows) {
            rows_ = shared.live;
        }
        gathered_ = 0;
        return makeView(shared.actors.data(), 0, count, true);
    }
    /// `bind` for one row, with no terms.
    GraftBatch* bindAlone(const Table& table, Row row) {
        rows_ = {};
        rows_.add(placeOf(row));
        gathered_ = 0;
        return makeView(table.actorsOf(tileOf(row)), placeOf(row), placeOf(row) + 1, true);
    }
    /// Call it before `bindFull`.
    void reserve(std::size_t terms) { columns_.resize(std::max(columns_.size(), terms)); }

    /// Takes a row out, also while the plugin loops.
    void drop(std::uint32_t place) {
        rows_.reset(place);
        interrupt_ = GRAFT_INTERRUPTED;
    }

private:
    using Pointers = std::array<void*, tileRows>;

    static void noteWritten(std::size_t tile, std::span<const BoundTerm> terms) {
        for (const BoundTerm& term : terms) {
            if (term.writes && term.column != nullptr) {
                term.column->noteWritten(tile);
            }
        }
    }

    GraftBatch* makeView(const GraftActor* actors, std::uint32_t first, std::uint32_t count,
                         bool dense) {
        interrupt_ = GRAFT_UNINTERRUPTED;
        view_.first = first;
        view_.count = count;
        view_.actors = actors;
        view_.siblings = columns_.data();
        view_.dts = nullptr;
        view_.dense = dense ? 1 : 0;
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
