#include "storage/table.hpp"

#include "base/rollback.hpp"

#include <tuple>

namespace graft::host {

Columns::Columns(const Catalog& catalog, Role role, Members members,
                 std::span<Column* const> columns, std::vector<std::unique_ptr<Column>> owned)
    : owned_(std::move(owned)), codes_(owned_.size()) {
    for (const ArchetypeEntry::Component& member : members) {
        const Behaviour* behaviour = catalog.type(member.type).behaviour;
        const auto column = std::ranges::find(columns, member.type, &Column::type);
        if (behaviour == nullptr || behaviour->role != role || column == columns.end()) {
            continue;
        }
        declared_.push_back(*column);
        codes_[static_cast<std::size_t>(column - columns.begin())] = {
            behaviour, catalog.type(member.type).owner, behaviour->hooks, behaviour->type->name};
        if (Column::Tracked::by(*behaviour).active) {
            trackingActive_.push_back(*column);
        }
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
    indexByType();
    addSteps(catalog, Hook::onActivate, switchingOn_);
    addSteps(catalog, Hook::onEnable, switchingOn_);
    addSteps(catalog, Hook::onDisable, switchingOff_);
    addSteps(catalog, Hook::onDeactivate, switchingOff_);
}

void Columns::addSteps(const Catalog& catalog, Hook hook, SwitchPlan& plan) const {
    for (Column* column : trackingActive_) {
        const Behaviour& behaviour = *catalog.type(column->type()).behaviour;
        if (hook == Hook::onActivate || hook == Hook::onDeactivate ||
            Column::Tracked::by(behaviour).enabled) {
            plan.add({column, behaviour.function<GraftHook>(hook),
                      CallName{hookNames[indexOf(hook)], behaviour.type->name}, SwitchRule(hook)});
        }
    }
}

void Columns::indexByType() {
    const auto takesPlace = [&](Column* column) {
        Place& place = byType_[column->type() & typeMask_];
        const bool isFree = place.column == nullptr || place.column == column;
        place = {column->type(), column};
        return isFree;
    };
    while (!std::ranges::all_of(declared_, takesPlace)) {
        typeMask_ = 2 * typeMask_ + 1;
        byType_.assign(typeMask_ + 1, {});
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
        } else if (i < previous.owned_.size()) {
            owned_[i]->trackLike(*previous.owned_[i]);
        }
    }
}

void Columns::join(Tiles& tiles) const noexcept {
    for (std::size_t i = 0; i < owned_.size(); ++i) {
        owned_[i]->join(tiles, codes_[i], hooks_);
    }
}

Table::Table(const Catalog& catalog, Role role, Members members, Memory& memory,
             const WriteVersions& versions)
    : role_(role), tiles_(memory, versions), free_(memory) {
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

RowMask Table::freeRowsOf(std::size_t tile) const {
    return RowMask::of(free_.wordsOf(tile));
}

void Table::retireRow(Row row) {
    for (Column* column : columns_.declared()) {
        column->retire(row);
    }
    eraseParked(row);
    tiles_.vacate(row);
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
    tiles_.swapRows(used, other);
    if (isFree(other)) {
        free_.take(other);
        free_.add(used);
    }
}

Status Table::swapAnyRows(Row one, Row other) {
    // `swapRows` exchanges bytes. So each value first leaves its row, and then enters the other.
    std::vector<std::tuple<Column*, Row, ValueMemory>> waiting;
    Status status;
    const auto move = [&](const Type& type, void* target, void* source) {
        if (!moveValue(type, target, source)) {
            status = valueOperationFailed(type);
            (void)constructValue(type, target);
        }
        destroyValue(type, source);
    };
    for (const std::unique_ptr<Column>& column : columns_.all()) {
        for (const Row row : {one, other}) {
            if (!column->isPlain() && column->has(row)) {
                waiting.emplace_back(column.get(), row, ValueMemory(column->prototype().type(), 1));
            }
        }
    }
    for (const auto& [column, row, memory] : waiting) {
        move(column->prototype().type(), memory.data(), column->value(row));
    }
    swapRows(one, other);
    for (const auto& [column, row, memory] : waiting) {
        move(column->prototype().type(), column->value(row == one ? other : one), memory.data());
    }
    return status;
}

bool Table::claimRow(Row row, GraftActor actor) {
    growTo(tileOf(row) + 1);
    if (!isFree(row)) {
        return false;
    }
    free_.take(row);
    setActor(row, actor);
    return true;
}

void Table::setRow(Row row, GraftActor actor, bool live, bool free) {
    setActor(row, actor);
    tiles_.setLive(row, live);
    if (free != isFree(row)) {
        free ? free_.add(row) : free_.take(row);
    }
}

void Table::exchange(Columns& columns) noexcept {
    columns.adopt(columns_);
    std::swap(columns_, columns);
    inspectColumns();
}

void Table::inspectColumns() noexcept {
    columns_.join(tiles_);
    onlyBytes_ = !columns_.hasParked() && std::ranges::all_of(columns_.all(), &Column::sizeIfBytes);
}

[[gnu::noinline]] void Table::addTile() {
    const std::size_t tile = tiles_.size();
    for (const std::unique_ptr<Column>& column : columns_.all()) {
        column->growTo(tile + 1);
    }
    tiles_.add();
    withRollback([&] { free_.addTile(tile); }, [&] { tiles_.removeLast(); });
}

}  // namespace graft::host
