// A World between two frames, as it lies in memory. Two copies share each piece that did not change
// between them. A copy runs no plugin's code, and outlasts the builds and the World that it is of.
#pragma once

#include "base/piece.hpp"
#include "storage/actor_records.hpp"
#include "storage/row.hpp"
#include "types/packing.hpp"
#include "types/parked_value.hpp"

#include <memory>
#include <vector>

namespace graft::host {

struct KindsCopy;

/// The type of a column's or a swarm's values.
struct CopiedType {
    TypeIndex index;
    Packing packing;
    /// Those of its prototype.
    Value defaults;
};

/// The values of a tile, or of as many rows of a swarm.
struct ValuesCopy {
    Piece flat;
    Piece deep;

    bool isSharedWith(const ValuesCopy& other) const {
        return flat.isSharedWith(other.flat) && deep.isSharedWith(other.deep);
    }
    bool operator==(const ValuesCopy&) const = default;
};

/// The parked fields of some rows. It is empty if they have none.
class ParkedCopy {
public:
    using Rows = std::vector<std::pair<Row, ParkedValues>>;

    ParkedCopy() = default;
    /// It shares `previous` if that has the same.
    ParkedCopy(Rows rows, const ParkedCopy& previous, PieceBytes& counted);

    std::span<const Rows::value_type> rows() const;
    bool operator==(const ParkedCopy& other) const;

private:
    std::shared_ptr<const Rows> rows_;
};

/// One column of one tile.
struct CellsCopy {
    /// The words of the rows that have a value, the full states, and the Pacing unless it is even.
    Piece states;
    ValuesCopy values;
    ParkedCopy parked;

    bool operator==(const CellsCopy&) const = default;
};

struct TableCopy {
    /// A tile that the table did not have counts as empty.
    const Piece& rowsOf(std::size_t tile) const;
    const CellsCopy& cellsOf(std::size_t tile, std::size_t column) const;
    bool hasSameContent(const TableCopy& other) const;

    /// Its archetype, or else its one type.
    std::uint16_t index = 0;
    std::shared_ptr<const std::vector<CopiedType>> types;
    /// By tile, and empty if all rows are free: the words of the free rows and of the live rows,
    /// and the actors. In a sparse pool, the link of each row follows.
    std::vector<Piece> rows;
    /// By tile, and then by column.
    std::vector<CellsCopy> cells;
};

struct DenseCopy {
    Row size = 0;
    /// Each has `tileRows` rows, except the last.
    std::vector<ValuesCopy> blocks;
    ParkedCopy parked;

    bool operator==(const DenseCopy&) const = default;
};

struct SwarmCopy {
    std::shared_ptr<const CopiedType> type;
    DenseCopy rows;
    DenseCopy incoming;
    std::vector<Row> removals;
};

/// `Names::blockSize` records, and for each of them with a name: the handle, the age and the text.
struct ActorsCopy {
    Piece records;
    Piece names;

    bool operator==(const ActorsCopy&) const = default;
};

struct WorldCopy {
    using Tables = std::vector<std::shared_ptr<const TableCopy>>;

    /// True only if the Worlds were equal. Equal Worlds may still differ here, as in padding.
    bool hasSameBytes(const WorldCopy& other) const;
    /// The memory that it takes beside its pieces.
    std::size_t ownBytes() const;

    /// The `Catalog::outline` of that time, and the `Environment::links`.
    std::shared_ptr<const Catalog> catalog;
    std::uint64_t links = 0;
    /// Stands for the WorldCopier that made it.
    const PieceBytes* maker = nullptr;
    std::shared_ptr<const KindsCopy> kinds;
    std::size_t recordCount = 0;
    std::vector<ActorsCopy> actors;
    /// Each in the order of its storage. `stored` is by type, and null where there is no table.
    Tables archetypes;
    Tables attached;
    Tables stored;
    std::vector<SwarmCopy> swarms;
};

}  // namespace graft::host
