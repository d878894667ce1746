#include "world/storage.hpp"

#include <algorithm>

namespace graft::host {

Table& Storage::addTable(ArchetypeIndex archetype) {
    tables_.resize(std::max<std::size_t>(tables_.size(), archetype + 1U));
    auto made = std::make_unique<Table>(*catalog_, Role::component,
                                        catalog_->archetype(archetype).components, *memory_);
    archetypesInUse_.push_back(archetype);
    tables_[archetype] = std::move(made);
    return *tables_[archetype];
}

void Storage::abandonRow(Table& table, Row row) {
    table.removeRow(row);
}

Hooks Storage::hooksBeyondTable(GraftActor actor) const {
    Hooks hooks;
    for (TypeIndex type = actors_[actor].firstAttached; type != noType;) {
        const SparsePool& attached = *sparsePools_[type];
        hooks |= attached.table().columns().hooks();
        type = attached.next(attached.find(actor));
    }
    return actors_[actor].hasSlots ? hooks.set() : hooks;
}

void Storage::findValues(std::span<const GraftActor> actors, TypeIndex type, void** values) const {
    const std::span<const ActorRecord> records = actors_.all();
    for (std::size_t i = 0; i < actors.size();) {
        const Cell cell = actors_.find(actors[i]) != nullptr ? find(actors[i], type) : Cell();
        values[i++] = cell ? cell.value() : nullptr;
        const ArchetypeIndex archetype = cell ? actors_[actors[i - 1]].archetype : emptyArchetype;
        if (!cell || table(archetype).columns().find(type) != &cell.column()) {
            continue;
        }
        // Those that follow are likely to be in the same column. A free record has no archetype, so
        // it ends the run. The loop is short, so that the processor fetches for many actors at
        // once.
        const Column::Reader column(cell.column());
        for (; i < actors.size() && indexOf(actors[i]) < records.size(); ++i) {
            const ActorRecord& record = records[indexOf(actors[i])];
            const bool alike =
                record.generation == generationOf(actors[i]) && record.archetype == archetype;
            void* const value = alike ? column[record.row] : nullptr;
            if (value == nullptr) {
                break;
            }
            prefetchLine(value);
            values[i] = value;
        }
    }
}

void Storage::eraseAttached(GraftActor actor) {
    while (const Slots::Slot* slot = actors_[actor].hasSlots ? slots_.after(actor, 0) : nullptr) {
        eraseSlot(*slot);
    }
    while (actors_[actor].firstAttached != noType) {
        const TypeIndex type = actors_[actor].firstAttached;
        detach(actor, type, *sparsePools_[type]);
    }
}

void Storage::rename(GraftActor actor, std::string_view name) {
    names_.remove(actor);
    actors_[actor].named = !name.empty();
    if (!name.empty()) {
        names_.add(actor, name);
        names_.reveal(actor);
    }
}

bool Storage::addResource(TypeIndex type) {
    resources_.resize(std::max<std::size_t>(resources_.size(), type + 1U), noRow);
    const std::optional<Stashed> made = stash_.put(*catalog_, type, nullptr);
    resources_[type] = made ? made->row : noRow;
    return made.has_value();
}

Swarm* Storage::findSwarm(TypeIndex type) const {
    const auto found = std::find_if(swarms_.begin(), swarms_.end(),
                                    [&](const auto& swarm) { return swarm->type() == type; });
    return found != swarms_.end() ? found->get() : nullptr;
}

Swarm& Storage::ensureSwarm(TypeIndex type) {
    Swarm* found = findSwarm(type);
    return found != nullptr ? *found
                            : *swarms_.emplace_back(std::make_unique<Swarm>(
                                  type, catalog_->type(type).prototype, *memory_));
}

void Storage::eraseSlot(Slots::Slot slot) {
    slots_.erase(slot);
    stash_.drop(slot.data);
}

std::size_t Storage::countAttached(GraftActor actor) const {
    std::size_t count = 0;
    for (TypeIndex type = actors_[actor].firstAttached; type != noType; ++count) {
        type = sparsePools_[type]->next(sparsePools_[type]->find(actor));
    }
    return count;
}

Cell Storage::insert(GraftActor actor, TypeIndex type, const void* source) {
    const Row home = actors_[actor].row;
    const Columns& columns = table(actors_[actor].archetype).columns();
    Column* declared = columns.find(type);
    const Cell cell =
        declared != nullptr ? Cell(declared, home) : attach(actor, type, ensureSparsePool(type));
    if (!cell.column().fill(cell.row(), source)) {
        erase(actor, type);
        return {};
    }
    // The new value supersedes one that was parked when the archetype lost the component.
    if (declared == nullptr && columns.hasParked()) {
        for (const std::unique_ptr<Column>& column : columns.all()) {
            if (column->type() == type) {
                column->erase(home);
            }
        }
    }
    return cell;
}

void Storage::erase(GraftActor actor, TypeIndex type) {
    if (SparsePool* attached = sparsePool(type);
        attached != nullptr && attached->find(actor) != noRow) {
        detach(actor, type, *attached);
    }
    const Row home = actors_[actor].row;
    if (Column* column = table(actors_[actor].archetype).columns().find(type)) {
        column->erase(home);
        column->state(home).removed = true;
    }
}

TypeIndex Storage::copyComponents(GraftActor original, GraftActor actor) {
    TypeIndex failed = noType;
    forEachStored(original, [&](Cell source) {
        SparsePool* const attached = sparsePool(source.type());
        const bool isAttached = attached != nullptr && &attached->column() == &source.column();
        const Cell copy = isAttached ? attach(actor, source.type(), *attached)
                                     : Cell(&source.column(), actors_[actor].row);
        if (copy.column().fill(copy.row(), source.value())) {
            copy.state().switchedOff = source.state().switchedOff;
            copy.copyParkedFields(source);
        } else {
            failed = source.type();
        }
    });
    return failed;
}

Cell Storage::findStored(GraftActor actor, TypeIndex type) const {
    Cell found;
    forEachStored(actor, [&](Cell cell) { found = cell.type() == type ? cell : found; });
    return found;
}

SparsePool& Storage::ensureSparsePool(TypeIndex type) {
    if (sparsePool(type) == nullptr) {
        sparsePools_.resize(std::max<std::size_t>(sparsePools_.size(), type + 1U));
        auto made =
            std::make_unique<SparsePool>(*catalog_, soleMember(*catalog_, type)[0], *memory_);
        attachedTypes_.push_back(type);
        sparsePools_[type] = std::move(made);
    }
    return *sparsePools_[type];
}

std::string Storage::label(GraftActor actor) const {
    const std::string_view name = names_.of(actor);
    return name.empty() ? formatHandle(actor) : std::string(name);
}

}  // namespace graft::host
