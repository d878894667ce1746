#include "checkpoint/world_copy.hpp"

#include "storage/state_copier.hpp"

namespace graft::host {
namespace {

bool areSame(std::span<const ParkedCopy::Rows::value_type> one,
             std::span<const ParkedCopy::Rows::value_type> other) {
    const auto isSame = [](const ParkedValue& left, const ParkedValue& right) {
        return left.origin == right.origin && left.value == right.value;
    };
    return one.data() == other.data() ||
           std::ranges::equal(one, other, [&](const auto& left, const auto& right) {
               return left.first == right.first &&
                      std::ranges::equal(left.second, right.second, isSame);
           });
}

bool haveSameContent(const WorldCopy::Tables& one, const WorldCopy::Tables& other) {
    static const TableCopy none;
    const auto at = [](const WorldCopy::Tables& tables, std::size_t i) -> const TableCopy& {
        return i < tables.size() && tables[i] ? *tables[i] : none;
    };
    for (std::size_t i = 0; i < std::max(one.size(), other.size()); ++i) {
        if (!at(one, i).hasSameContent(at(other, i))) {
            return false;
        }
    }
    return true;
}

}  // namespace

ParkedCopy::ParkedCopy(Rows rows, const ParkedCopy& previous, PieceBytes& counted) {
    if (rows.empty() || areSame(rows, previous.rows())) {
        rows_ = rows.empty() ? nullptr : previous.rows_;
        return;
    }
    std::string packed;
    std::size_t bytes = 0;
    for (const auto& [row, values] : rows) {
        for (const ParkedValue& parked : values) {
            packed.clear();
            putValue(packed, parked.value);
            bytes += sizeof(rows.front()) + sizeof(parked) + packed.size();
        }
    }
    auto owned = std::make_unique<const Rows>(std::move(rows));
    counted += bytes;
    rows_ = {owned.release(), [&counted, bytes](const Rows* ended) {
                 counted -= bytes;
                 delete ended;
             }};
}

std::span<const ParkedCopy::Rows::value_type> ParkedCopy::rows() const {
    return rows_ ? std::span(*rows_) : std::span<const Rows::value_type>();
}

bool ParkedCopy::operator==(const ParkedCopy& other) const {
    return rows_ == other.rows_ || areSame(rows(), other.rows());
}

const Piece& TableCopy::rowsOf(std::size_t tile) const {
    static const Piece none;
    return tile < rows.size() ? rows[tile] : none;
}

const CellsCopy& TableCopy::cellsOf(std::size_t tile, std::size_t column) const {
    static const CellsCopy none;
    return tile < rows.size() ? cells[tile * types->size() + column] : none;
}

bool TableCopy::hasSameContent(const TableCopy& other) const {
    if (this == &other) {
        return true;
    }
    if (types && other.types && (index != other.index || types->size() != other.types->size())) {
        return false;
    }
    const std::size_t columns = types ? types->size() : other.types->size();
    for (std::size_t tile = 0; tile < std::max(rows.size(), other.rows.size()); ++tile) {
        bool isSame = rowsOf(tile) == other.rowsOf(tile);
        for (std::size_t column = 0; isSame && column < columns; ++column) {
            isSame = cellsOf(tile, column) == other.cellsOf(tile, column);
        }
        if (!isSame) {
            return false;
        }
    }
    return true;
}

bool WorldCopy::hasSameBytes(const WorldCopy& other) const {
    const auto isSameSwarm = [](const SwarmCopy& left, const SwarmCopy& right) {
        return left.type->index == right.type->index && left.rows == right.rows &&
               left.incoming == right.incoming && left.removals == right.removals;
    };
    return catalog == other.catalog && kinds->pieces == other.kinds->pieces &&
           actors == other.actors && archetypes.size() == other.archetypes.size() &&
           attached.size() == other.attached.size() &&
           haveSameContent(archetypes, other.archetypes) &&
           haveSameContent(attached, other.attached) && haveSameContent(stored, other.stored) &&
           std::ranges::equal(swarms, other.swarms, isSameSwarm);
}

// A table that two copies share is counted for both.
std::size_t WorldCopy::ownBytes() const {
    std::size_t bytes =
        sizeof(*this) + kinds->pieces.size() * sizeof(Piece) + actors.size() * sizeof(ActorsCopy);
    for (const Tables* tables : {&archetypes, &attached, &stored}) {
        for (const std::shared_ptr<const TableCopy>& table : *tables) {
            bytes += sizeof(table);
            bytes += table ? sizeof(*table) + table->rows.size() * sizeof(Piece) +
                                 table->cells.size() * sizeof(CellsCopy)
                           : 0;
        }
    }
    for (const SwarmCopy& swarm : swarms) {
        bytes += sizeof(swarm) + swarm.rows.blocks.size() * sizeof(ValuesCopy);
    }
    return bytes;
}

}  // namespace graft::host
