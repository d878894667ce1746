#include "world/storage.hpp"

#include <algorithm>

namespace graft::host {

Table& Storage::ensureTable(ArchetypeIndex archetype) {
    tables_.resize(std::max<std::size_t>(tables_.size(), archetype + 1U));
    if (!tables_[archetype]) {
        auto made = std::make_unique<Table>(*catalog_, catalog_->archetype(archetype).components);
        archetypesInUse_.push_back(archetype);
        tables_[archetype] = std::move(made);
    }
    return *tables_[archetype];
}

Result<GraftActor> Storage::addActor(ArchetypeIndex archetype) {
    Table& home = ensureTable(archetype);
    home.reserveRow();  // So that running out of memory leaves no actor without a row.
    const GraftActor actor = actors_.add();
    const Row row = home.addRow(actor);
    actors_[actor].archetype = archetype;
    actors_[actor].row = row;
    for (Column* column : home.columns().declared()) {
        if (!column->create(row)) {
            removeActor(actor);
            return valueOperationFailed(column->prototype().type());
        }
    }
    return actor;
}

void Storage::removeActor(GraftActor actor) {
    const ActorRecord record = actors_[actor];
    table(record.archetype).removeRow(record.row);
    while (actors_[actor].firstAttached != noType) {
        detach(actor, actors_[actor].firstAttached);
    }
    if (record.named) {
        names_.remove(actor);
    }
    actors_.remove(actor);
}

Cell Storage::insert(GraftActor actor, TypeIndex type, const void* source) {
    const ActorRecord record = actors_[actor];
    const Columns& columns = table(record.archetype).columns();
    Column* declared = columns.find(type);
    const Cell cell = declared != nullptr ? Cell(declared, record.row) : attach(actor, type);
    if (!(source != nullptr ? cell.column().copy(cell.row(), source)
                            : cell.column().create(cell.row()))) {
        erase(actor, type);
        return {};
    }
    // The new value supersedes one that was parked when the archetype lost the component.
    for (const std::unique_ptr<Column>& column : columns.all()) {
        if (declared == nullptr && column->type() == type) {
            column->erase(record.row);
        }
    }
    return cell;
}

void Storage::erase(GraftActor actor, TypeIndex type) {
    if (const SparsePool* attached = pool(type);
        attached != nullptr && attached->find(actor) != noRow) {
        detach(actor, type);
    }
    const ActorRecord record = actors_[actor];
    if (Column* column = table(record.archetype).columns().find(type)) {
        column->erase(record.row);
        column->state(record.row).removed = true;
    }
}

Cell Storage::attach(GraftActor actor, TypeIndex type) {
    pools_.resize(std::max<std::size_t>(pools_.size(), type + 1U));
    if (!pools_[type]) {
        auto made = std::make_unique<SparsePool>(*catalog_, type);
        poolsInUse_.push_back(type);
        pools_[type] = std::move(made);
    }
    const Row row = pools_[type]->add(actor);
    linkTo(actor, noType) = type;
    return {&pools_[type]->column(), row};
}

void Storage::detach(GraftActor actor, TypeIndex type) {
    SparsePool& attached = *pools_[type];
    linkTo(actor, type) = attached.next(attached.find(actor));
    attached.remove(actor);
}

/// The link that leads to `type` in the actor's chain of attached components.
TypeIndex& Storage::linkTo(GraftActor actor, TypeIndex type) {
    TypeIndex* link = &actors_[actor].firstAttached;
    while (*link != type) {
        SparsePool& attached = *pools_[*link];
        link = &attached.next(attached.find(actor));
    }
    return *link;
}

std::string Storage::label(GraftActor actor) const {
    const std::string_view name = names_.of(actor);
    return name.empty() ? formatHandle(actor) : std::string(name);
}

}  // namespace graft::host
