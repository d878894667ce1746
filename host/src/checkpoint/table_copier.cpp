#include "checkpoint/table_copier.hpp"

#include <algorithm>

namespace graft::host {
namespace {

Piece copyRows(const Table& table, const SparsePool* pool, std::size_t tile, const Piece& previous,
               PieceBytes& counted) {
    const RowMask free = table.freeRowsOf(tile);
    const std::uint32_t capacity = tileCapacity(tile);
    if (free.count() == capacity) {
        return {};
    }
    PieceWriter out(
        previous, counted,
        2 * RowMask::wordBytes +
            capacity * (sizeof(GraftActor) + (pool != nullptr ? sizeof(TypeIndex) : 0)));
    out.append(free.words(), RowMask::wordBytes);
    out.append(table.tiles()[tile].live.words(), RowMask::wordBytes);
    out.append(table.actorsOf(tile), capacity * sizeof(GraftActor));
    for (std::uint32_t place = 0; pool != nullptr && place < capacity; ++place) {
        out.put(free.test(place) ? noType : pool->next(rowAt(tile, place)));
    }
    return out.finish();
}

Piece copyStates(const Column& column, std::size_t tile, const Piece& previous,
                 PieceBytes& counted) {
    const Column::Page& page = column.page(tile);
    alignas(ComponentState) std::array<char, tileRows> bytes;
    column.copyFullStates(tile, reinterpret_cast<ComponentState*>(bytes.data()));
    const std::string_view states(bytes.data(), tileCapacity(tile));
    if (page.present.count() == 0 && states.find_first_not_of('\0') == std::string_view::npos) {
        return {};
    }
    const std::size_t pacing = page.pacing && !page.pacing->isEven() ? sizeof(Pacing) : 0;
    PieceWriter out(previous, counted, RowMask::wordBytes + states.size() + pacing);
    out.append(page.present.words(), RowMask::wordBytes);
    out.append(states.data(), states.size());
    out.append(page.pacing.get(), pacing);
    return out.finish();
}

ParkedCopy copyParked(const Column& column, std::size_t tile, const ParkedCopy& previous,
                      PieceBytes& counted) {
    ParkedCopy::Rows rows;
    if (!column.parkedFields().empty()) {
        column.page(tile).present.forEach([&](std::uint32_t place) {
            if (ParkedValues values = column.parkedFields().copyOf(rowAt(tile, place));
                !values.empty()) {
                rows.emplace_back(rowAt(tile, place), std::move(values));
            }
        });
    }
    return {std::move(rows), previous, counted};
}

}  // namespace

TableCopy& TableCopier::edit() {
    if (!copy_ || copy_.use_count() > 1) {
        copy_ = std::make_shared<TableCopy>(copy_ ? *copy_ : TableCopy());
    }
    return const_cast<TableCopy&>(*copy_);
}

void TableCopier::adopt(std::shared_ptr<const TableCopy> copy, std::uint64_t version) noexcept {
    hasTypes_ = hasTypes_ && copy;
    copy_ = std::move(copy);
    std::ranges::fill(copiedAt_, version);
}

void TableCopier::fit(const Table& table, std::uint16_t index) {
    if (!hasTypes_ || copy_->index != index) {
        auto types = std::make_shared<std::vector<CopiedType>>();
        for (const std::unique_ptr<Column>& column : table.columns().all()) {
            const Prototype& prototype = column->prototype();
            types->push_back(
                {column->type(), Packing(prototype.sharedType()), prototype.defaults()});
        }
        // Bytes that are the same under the new types stay shared.
        const bool keepsPieces = copy_ && copy_->types && copy_->types->size() == types->size();
        TableCopy& copy = edit();
        copy.cells.resize(keepsPieces ? copy.cells.size() : 0);
        copy.rows.resize(keepsPieces ? copy.rows.size() : 0);
        copy.index = index;
        copy.types = std::move(types);
        copiedAt_.clear();
        hasTypes_ = true;
    }
    if (copy_->rows.size() != table.tileCount()) {
        TableCopy& copy = edit();
        copy.rows.reserve(table.tileCount());
        copy.cells.resize(table.tileCount() * copy.types->size());
        copy.rows.resize(table.tileCount());
    }
    copiedAt_.resize(table.tileCount());
}

Status TableCopier::update(const Table& table, std::uint16_t index, const SparsePool* pool,
                           const CopyContext& context, const TileChoice& choice) {
    fit(table, index);
    jobs_.clear();
    updated_.clear();
    for (std::size_t tile = choice.first; tile < table.tileCount(); tile += choice.step) {
        updateTile(table, pool, context, tile, choice.busySince);
    }
    Status status = runJobs(table, context);
    jobs_.clear();
    for (auto tile = updated_.begin(); status && tile != updated_.end(); ++tile) {
        copiedAt_[*tile] = context.versions.now();
    }
    return status;
}

// The version does not rise here. So a write through an address that is held meanwhile still counts
// as later than this copy.
void TableCopier::updateTile(const Table& table, const SparsePool* pool, const CopyContext& context,
                             std::size_t tile, std::uint64_t busySince) {
    const std::uint64_t since = context.versions.since(copiedAt_[tile]);
    const bool hasNewRows = table.tiles()[tile].changed >= since;
    const auto& columns = table.columns().all();
    if (!hasNewRows && std::ranges::any_of(columns, [&](const std::unique_ptr<Column>& column) {
            return column->page(tile).written.version() >= busySince;
        })) {
        return;
    }
    if (hasNewRows) {
        if (Piece rows = copyRows(table, pool, tile, copy_->rows[tile], context.counted);
            !rows.isSharedWith(copy_->rows[tile])) {
            edit().rows[tile] = std::move(rows);
        }
    }
    // Plugins keep the addresses of resources, and write them with no version.
    const bool isUnversioned = table.role() != Role::component;
    for (std::size_t i = 0; i < columns.size(); ++i) {
        const Column& column = *columns[i];
        const std::size_t place = tile * columns.size() + i;
        Piece states = copyStates(column, tile, copy_->cells[place].states, context.counted);
        const bool hasNewStates = !states.isSharedWith(copy_->cells[place].states);
        const bool hasNewValues =
            hasNewRows || isUnversioned ||
            (hasNewStates && states.bytes().substr(0, RowMask::wordBytes) !=
                                 copy_->cells[place].states.bytes().substr(0, RowMask::wordBytes));
        if (hasNewValues) {
            copiedAt_[tile] = 0;  // In case that this update fails.
            if (ParkedCopy parked =
                    copyParked(column, tile, copy_->cells[place].parked, context.counted);
                parked != copy_->cells[place].parked) {
                edit().cells[place].parked = std::move(parked);
            }
        }
        if (hasNewStates) {
            edit().cells[place].states = std::move(states);
        }
        if (hasNewValues || column.page(tile).written.version() >= since) {
            jobs_.push_back({tile, i});
        }
    }
    updated_.push_back(tile);
}

void TableCopier::run(const Table& table, const CopyContext& context, Job& job) const noexcept {
    try {
        const Column& column = *table.columns().all()[job.column];
        const Packing& packing = (*copy_->types)[job.column].packing;
        const ValuesCopy& previous = (context.likely != nullptr ? *context.likely : *copy_)
                                         .cellsOf(job.tile, job.column)
                                         .values;
        const RowMask& present = column.page(job.tile).present;
        PieceWriter flat(previous.flat, context.counted, present.count() * packing.flatSize());
        PieceWriter deep(previous.deep, context.counted);
        present.forEachRun([&](std::uint32_t place, std::uint32_t count) {
            if (job.status) {
                job.status = packing.pack(column.value(rowAt(job.tile, place)), count, flat, deep);
            }
        });
        job.made = {flat.finish(), deep.finish()};
    } catch (const std::bad_alloc&) {
        job.status = Error{GRAFT_ERROR_OUT_OF_MEMORY, "memory ran out"};
    }
}

Status TableCopier::runJobs(const Table& table, const CopyContext& context) {
    // A tile of strings takes some 20 microseconds, and waking a worker about as long.
    constexpr std::ptrdiff_t fewestForWorkers = 16;
    const auto shared = std::partition(jobs_.begin(), jobs_.end(), [&](const Job& job) {
        const Packing& packing = (*copy_->types)[job.column].packing;
        return packing.type().plain || !packing.needsNoCode();
    });
    const auto ownEnd = jobs_.end() - shared >= fewestForWorkers ? shared : jobs_.end();
    std::for_each(jobs_.begin(), ownEnd, [&](Job& job) { run(table, context, job); });
    if (ownEnd != jobs_.end()) {
        auto task = [&](std::size_t i) {
            run(table, context, shared[static_cast<std::ptrdiff_t>(i)]);
        };
        context.executor.run(
            static_cast<std::size_t>(jobs_.end() - shared),
            [](void* erased, std::size_t i) { (*static_cast<decltype(task)*>(erased))(i); }, &task);
    }
    for (Job& job : jobs_) {
        if (!job.status) {
            return std::move(job.status);
        }
        if (!job.made.isSharedWith(copy_->cellsOf(job.tile, job.column).values)) {
            edit().cells[job.tile * copy_->types->size() + job.column].values = std::move(job.made);
        }
    }
    return {};
}

}  // namespace graft::host
