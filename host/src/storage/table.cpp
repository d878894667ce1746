#include "storage/table.hpp"

#include "base/rollback.hpp"

namespace graft::host {

Columns::Columns(const Catalog& catalog, Role role, Members members,
                 std::span<Column* const> columns, std::vector<std::unique_ptr<Column>> owned)
    : owned_(std::move(owned)) {
    for (const ArchetypeEntry::Component& member : members) {
        const Behaviour* behaviour = catalog.type(member.type).behaviour;
        const auto column = std::ranges::find(columns, member.type, &Column::type);
        if (behaviour == nullptr || behaviour->role != role || column == columns.end()) {
            continue;
        }
        declared_.push_back(*column);
        codes_.push_back({behaviour, catalog.type(member.type).owner});
        grownTo(byType_, member.type) = *column;
        for (std::size_t hook = 0; hook < hookCount; ++hook) {
            if (behaviour->hooks[hook]) {
                withHook_[hook].push_back(*column);
            }
        }
        hooks_ |= behaviour->hooks;
    }
    hasParked_ = declared_.size() != owned_.size();
    if (hasParked_) {
        hooks_.set();
    }
}

Column* Columns::findStored(TypeIndex type) const {
    const auto found = std::ranges::find(owned_, type, &Column::type);
    return found != owned_.end() ? found->get() : nullptr;
}

void Columns::adopt(Columns& previous) noexcept {
    for (std::size_t i = 0; i < owned_.size(); ++i) {
        if (!owned_[i]) {
            owned_[i] = std::move(previous.owned_[i]);
        }
    }
}

void Columns::assignCode() const noexcept {
    for (std::size_t i = 0; i < declared_.size(); ++i) {
        declared_[i]->setCode(codes_[i]);
    }
}

Table::Table(const Catalog& catalog, Role role, Members members, Memory& memory)
    : role_(role), actors_(&memory), free_(memory) {
    std::vector<std::unique_ptr<Column>> owned;
    std::vector<Column*> columns;
    for (const ArchetypeEntry::Component& member : members) {
        if (member.prototype) {
            owned.push_back(std::make_unique<Column>(member.type, member.prototype, memory));
            columns.push_back(owned.back().get());
        }
    }
    columns_ = Columns(catalog, role, members, columns, std::move(owned));
    inspectColumns();
}

void Table::retireRow(Row row) {
    for (Column* column : columns_.declared()) {
        column->retire(row);
    }
    eraseParked(row);
    setActor(row, 0);
}

Status Table::recycleRow(Row row) const {
    for (Column* column : columns_.declared()) {
        if (!column->recycle(row)) {
            return valueOperationFailed(column->prototype().type());
        }
    }
    return {};
}

void Table::eraseParked(Row row) {
    for (const std::unique_ptr<Column>& column : columns_.all()) {
        if (columns_.find(column->type()) == nullptr) {
            column->erase(row);
        }
    }
}

bool Table::isPlain() const {
    return std::ranges::all_of(columns_.all(), &Column::isPlain);
}

void Table::swapRows(Row used, Row other) {
    for (const std::unique_ptr<Column>& column : columns_.all()) {
        column->swapRows(used, other);
    }
    const GraftActor actor = actorAt(used);
    setActor(used, actorAt(other));
    setActor(other, actor);
    if (isFree(other)) {
        free_.take(other);
        free_.add(used);
    }
}

bool Table::claimRow(Row row, GraftActor actor) {
    while (tileCount() <= tileOf(row)) {
        addTile();
    }
    if (!isFree(row)) {
        return false;
    }
    free_.take(row);
    setActor(row, actor);
    return true;
}

void Table::exchange(Columns& columns) noexcept {
    columns.adopt(columns_);
    std::swap(columns_, columns);
    inspectColumns();
}

void Table::inspectColumns() noexcept {
    columns_.assignCode();
    onlyBytes_ = !columns_.hasParked() && std::ranges::all_of(columns_.all(), &Column::sizeIfBytes);
}

void Table::addTile() {
    const std::size_t tile = actors_.size();
    for (const std::unique_ptr<Column>& column : columns_.all()) {
        column->growTo(tile + 1);
    }
    actors_.emplace_back(tileCapacity(tile));
    withRollback([&] { free_.addTile(tile); }, [&] { actors_.pop_back(); });
}

}  // namespace graft::host
