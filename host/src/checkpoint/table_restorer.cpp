#include "checkpoint/table_restorer.hpp"

#include "types/numbers.hpp"

namespace graft::host {
namespace {

/// Reads a piece of `TableCopy::rows`.
class CopiedRows {
public:
    CopiedRows(const TableCopy& table, std::size_t tile)
        : bytes_(table.rowsOf(tile).bytes()), capacity_(tileCapacity(tile)) {}

    bool isFree(std::uint32_t place) const { return bytes_.empty() || bit(0, place); }
    bool isLive(std::uint32_t place) const {
        return !bytes_.empty() && bit(RowMask::wordBytes, place);
    }
    GraftActor actorAt(std::uint32_t place) const {
        return bytes_.empty() ? 0 : load<GraftActor>(&bytes_[actors + place * sizeof(GraftActor)]);
    }
    TypeIndex linkAt(std::uint32_t place) const {
        const std::size_t links = actors + capacity_ * sizeof(GraftActor);
        return bytes_.empty() ? noType
                              : load<TypeIndex>(&bytes_[links + place * sizeof(TypeIndex)]);
    }

private:
    static constexpr std::size_t actors = 2 * RowMask::wordBytes;

    bool bit(std::size_t start, std::uint32_t place) const {
        return (load<std::uint8_t>(&bytes_[start + place / 8]) >> (place % 8) & 1U) != 0;
    }

    std::string_view bytes_;
    std::size_t capacity_;
};

RowMask presentIn(const CellsCopy& cells) {
    return cells.states ? RowMask::of(cells.states.bytes().data()) : RowMask();
}

/// Empty if the tile's pace is even.
std::string_view pacingIn(const CellsCopy& cells, std::size_t tile) {
    return cells.states ? cells.states.bytes().substr(RowMask::wordBytes + tileCapacity(tile))
                        : std::string_view();
}

/// By place, up to the last that has a value.
std::vector<Packing::Packed> packedIn(const CellsCopy& cells, const Packing& packing) {
    const RowMask present = presentIn(cells);
    const std::vector<Packing::Packed> all =
        packing.split(cells.values.flat.bytes(), cells.values.deep.bytes(), present.count());
    std::vector<Packing::Packed> byPlace(present.extent());
    auto next = all.begin();
    present.forEach([&](std::uint32_t place) { byPlace[place] = *next++; });
    return byPlace;
}

}  // namespace

Status TableRestorer::prepare(std::vector<GraftActor>& touched) {
    if (present_ == wanted_) {
        return {};
    }
    table_->growTo(wanted_->rows.size());
    const std::size_t columns = table_->columns().all().size();
    changes_.reserve(table_->tileCount() * columns);
    for (std::size_t tile = 0; tile < table_->tileCount(); ++tile) {
        const bool hasOtherRows = present_->rowsOf(tile) != wanted_->rowsOf(tile);
        if (hasOtherRows) {
            changedTiles_.push_back(tile);
            prepareLinks(tile, touched);
        }
        for (std::size_t column = 0; column < columns; ++column) {
            const CellsCopy& present = present_->cellsOf(tile, column);
            const CellsCopy& wanted = wanted_->cellsOf(tile, column);
            const bool changesRows =
                hasOtherRows || present.states != wanted.states || present.parked != wanted.parked;
            if (!changesRows && present.values == wanted.values) {
                continue;
            }
            changes_.push_back({tile, column, changesRows});
            if (Status status = prepareCells(changes_.back()); !status) {
                return status;
            }
        }
    }
    return {};
}

void TableRestorer::prepareLinks(std::size_t tile, std::vector<GraftActor>& touched) {
    const CopiedRows present(*present_, tile);
    const CopiedRows wanted(*wanted_, tile);
    for (std::uint32_t place = 0; pool_ != nullptr && place < tileCapacity(tile); ++place) {
        if (wanted.actorAt(place) != 0) {
            pool_->makeRoom(wanted.actorAt(place), rowAt(tile, place));
        }
        if (present.actorAt(place) != wanted.actorAt(place)) {
            touched.insert(touched.end(), {present.actorAt(place), wanted.actorAt(place)});
        }
    }
}

Status TableRestorer::prepareCells(CellsChange& change) const {
    Column& column = *table_->columns().all()[change.column];
    const CellsCopy& present = present_->cellsOf(change.tile, change.column);
    const CellsCopy& wanted = wanted_->cellsOf(change.tile, change.column);
    if (!pacingIn(wanted, change.tile).empty()) {
        column.pacing(change.tile);
    }
    if (!wanted.states || column.isPlain() ||
        (!change.changesRows && present.values.deep == wanted.values.deep)) {
        return {};
    }
    const Packing& packing = (*wanted_->types)[change.column].packing;
    const TypePtr& type = column.prototype().sharedType();
    const std::vector<Packing::Packed> before = packedIn(present, packing);
    const std::vector<Packing::Packed> after = packedIn(wanted, packing);
    const CopiedRows rows(*wanted_, change.tile);
    Status status;
    presentIn(wanted).forEach([&](std::uint32_t place) {
        const Row row = rowAt(change.tile, place);
        const bool stays = column.has(row) && table_->actorAt(row) == rows.actorAt(place);
        NewValue& value = change.values.emplace_back(
            NewValue{place, after[place], std::nullopt, stays && type->holdsTransient});
        if (status && (!stays || before[place].deep != after[place].deep)) {
            Result<Instance> made = ValueRestorer::make(packing, after[place], type);
            made ? void(value.made.emplace(std::move(*made))) : void(status = made.error());
        }
    });
    return status;
}

void TableRestorer::commit(ValueRestorer& values) noexcept {
    commitRows();
    for (CellsChange& change : changes_) {
        commitValues(change, values);
        if (change.changesRows) {
            commitStates(change);
        }
        if (change.changesRows || !change.values.empty()) {
            values.restoreParked(table_->columns().all()[change.column]->parkedFields(),
                                 present_->cellsOf(change.tile, change.column).parked,
                                 wanted_->cellsOf(change.tile, change.column).parked);
        }
    }
}

void TableRestorer::commitRows() noexcept {
    // An actor may have had its attached component in another tile.
    for (const std::size_t tile : changedTiles_) {
        for (std::uint32_t place = 0; pool_ != nullptr && place < tileCapacity(tile); ++place) {
            if (const GraftActor actor = table_->actorsOf(tile)[place]; actor != 0) {
                pool_->unlink(actor);
            }
        }
    }
    for (const std::size_t tile : changedTiles_) {
        const CopiedRows rows(*wanted_, tile);
        for (std::uint32_t place = 0; place < tileCapacity(tile); ++place) {
            const GraftActor actor = rows.actorAt(place);
            table_->setRow(rowAt(tile, place), actor, rows.isLive(place), rows.isFree(place));
            if (pool_ != nullptr && actor != 0) {
                pool_->relink(actor, rowAt(tile, place), rows.linkAt(place));
            }
        }
    }
}

void TableRestorer::commitValues(CellsChange& change, ValueRestorer& values) const noexcept {
    Column& column = *table_->columns().all()[change.column];
    const CellsCopy& wanted = wanted_->cellsOf(change.tile, change.column);
    column.noteWritten(change.tile);
    if (change.changesRows && column.isPlain()) {
        column.setPresent(change.tile, presentIn(wanted));
    } else if (change.changesRows) {
        RowMask gone = column.page(change.tile).present;
        gone.keep(presentIn(wanted), false);
        gone.forEach([&](std::uint32_t place) { column.erase(rowAt(change.tile, place)); });
    }
    if (!wanted.states) {
        return;
    }
    const Packing& packing = (*wanted_->types)[change.column].packing;
    const Type& type = column.prototype().type();
    if (change.values.empty() && wanted.values.flat) {
        const char* flat = wanted.values.flat.bytes().data();
        column.page(change.tile).present.forEachRun([&](std::uint32_t place, std::uint32_t count) {
            packing.unpackFlat(flat, column.value(rowAt(change.tile, place)), count);
            flat += count * packing.flatSize();
        });
    }
    for (const NewValue& value : change.values) {
        const Row row = rowAt(change.tile, value.place);
        if (!value.made) {
            packing.unpackFlat(value.packed.flat, column.value(row));
            continue;
        }
        bool isDone = value.isAssigned && assignValue(type, column.value(row), value.made->data());
        if (!value.isAssigned) {
            column.erase(row);
            isDone = column.fillByMove(row, value.made->data());
            change.changesRows = true;  // Erasing has reset its state.
        }
        if (isDone) {
            values.restoreOrders(packing, value.packed, type, column.value(row));
        } else {
            (void)(column.has(row) || column.fill(row));
            values.noteFailure();
        }
    }
}

void TableRestorer::commitStates(const CellsChange& change) const noexcept {
    Column& column = *table_->columns().all()[change.column];
    const CellsCopy& wanted = wanted_->cellsOf(change.tile, change.column);
    for (std::uint32_t place = 0; place < tileCapacity(change.tile); ++place) {
        column.restoreState(
            rowAt(change.tile, place),
            wanted.states ? load<ComponentState>(&wanted.states.bytes()[RowMask::wordBytes + place])
                          : newState);
    }
    if (Pacing* const pacing = column.page(change.tile).pacing.get()) {
        const std::string_view copied = pacingIn(wanted, change.tile);
        *pacing = copied.empty() ? Pacing() : load<Pacing>(copied.data());
    }
    if (present_->cellsOf(change.tile, change.column).states != wanted.states) {
        table_->tiles().noteChanged(rowAt(change.tile, 0));
    }
}

}  // namespace graft::host
