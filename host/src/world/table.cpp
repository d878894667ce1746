#include "world/table.hpp"

#include <algorithm>

namespace graft::host {

Columns::Columns(const Catalog& catalog, Role role, Members members,
                 std::span<Column* const> columns, std::vector<std::unique_ptr<Column>> owned)
    : owned_(std::move(owned)) {
    for (const ArchetypeEntry::Component& member : members) {
        const Behaviour* behaviour = catalog.type(member.type).behaviour;
        const auto column =
            std::find_if(columns.begin(), columns.end(),
                         [&](const Column* candidate) { return candidate->type() == member.type; });
        if (behaviour == nullptr || behaviour->role != role || column == columns.end()) {
            continue;
        }
        declared_.push_back(*column);
        byType_.resize(std::max<std::size_t>(byType_.size(), member.type + 1U));
        byType_[member.type] = *column;
        for (std::size_t hook = 0; hook < hookCount; ++hook) {
            if (behaviour->hooks[hook]) {
                withHook_[hook].push_back(*column);
            }
        }
    }
}

void Columns::adopt(Columns& previous) noexcept {
    for (std::size_t i = 0; i < owned_.size(); ++i) {
        if (!owned_[i]) {
            owned_[i] = std::move(previous.owned_[i]);
        }
    }
}

Table::Table(const Catalog& catalog, Role role, Members members, Memory& memory)
    : role_(role), actors_(&memory) {
    std::vector<std::unique_ptr<Column>> owned;
    std::vector<Column*> columns;
    for (const ArchetypeEntry::Component& member : members) {
        if (member.prototype) {
            owned.push_back(std::make_unique<Column>(member.type, member.prototype, memory));
            columns.push_back(owned.back().get());
        }
    }
    columns_ = Columns(catalog, role, members, columns, std::move(owned));
}

Row Table::addRow(GraftActor actor) {
    if (firstFree_ == noRow) {
        addTile();
    }
    const Row row = firstFree_;
    firstFree_ = static_cast<Row>(std::exchange(actors_[tileOf(row)][placeOf(row)], actor));
    return row;
}

void Table::removeRow(Row row) {
    for (Column* column : columns_.declared()) {
        column->erase(row);
    }
    eraseParked(row);
    setActor(row, std::exchange(firstFree_, row));
}

void Table::retireRow(Row row) {
    for (Column* column : columns_.declared()) {
        column->retire(row);
    }
    eraseParked(row);
    setActor(row, 0);
}

void Table::eraseParked(Row row) {
    if (columns_.all().size() != columns_.declared().size()) {
        for (const std::unique_ptr<Column>& column : columns_.all()) {
            if (columns_.find(column->type()) == nullptr) {
                column->erase(row);
            }
        }
    }
}

std::vector<Row> Table::freeRows() const {
    std::vector<Row> rows;
    for (Row row = firstFree_; row != noRow; row = static_cast<Row>(actorAt(row))) {
        rows.push_back(row);
    }
    for (std::size_t tile = tileCount(); tile > 0; --tile) {
        for (std::size_t place = tileCapacity(tile - 1); place > 0; --place) {
            if (rows.empty() || rows.back() != rowAt(tile - 1, place - 1)) {
                return rows;
            }
            rows.pop_back();
        }
    }
    return rows;
}

void Table::growTo(std::size_t tiles) {
    while (tileCount() < tiles) {
        addTile();
    }
}

void Table::setFreeRows(std::span<const Row> rows) {
    firstFree_ = noRow;
    for (auto row = rows.rbegin(); row != rows.rend(); ++row) {
        setActor(*row, std::exchange(firstFree_, *row));
    }
}

void Table::exchange(Columns& columns) noexcept {
    columns.adopt(columns_);
    std::swap(columns_, columns);
}

void Table::addTile() {
    const std::size_t tile = actors_.size();
    for (const std::unique_ptr<Column>& column : columns_.all()) {
        column->growTo(tile + 1);
    }
    std::pmr::vector<GraftActor>& links = actors_.emplace_back(tileCapacity(tile), noRow);
    for (std::size_t place = 0; place + 1 < links.size(); ++place) {
        links[place] = rowAt(tile, place + 1);
    }
    firstFree_ = rowAt(tile, 0);
}

}  // namespace graft::host
