#include "storage/storage.hpp"

#include "storage/reclaim.hpp"
#include "storage/state_copier.hpp"
#include "storage/state_stream.hpp"

#include <algorithm>
#include <map>

namespace graft::host {

Table& Storage::addTable(ArchetypeIndex archetype, Members columns) {
    std::unique_ptr<Table>& place = grownTo(tables_, archetype);
    auto made = std::make_unique<Table>(*catalog_, Role::component, columns, *memory_, versions_);
    archetypesInUse_.push_back(archetype);
    return *(place = std::move(made));
}

SparsePool& Storage::addSparsePool(const ArchetypeEntry::Component& member) {
    std::unique_ptr<SparsePool>& place = grownTo(sparsePools_, member.type);
    auto made = std::make_unique<SparsePool>(*catalog_, member, *memory_, versions_);
    attachedTypes_.push_back(member.type);
    return *(place = std::move(made));
}

Swarm& Storage::addSwarm(const ArchetypeEntry::Component& member) {
    return *swarms_.emplace_back(std::make_unique<Swarm>(member.type, member.prototype, *memory_));
}

void Storage::keepFirst(std::size_t archetypes, std::size_t attachedTypes,
                        std::size_t swarms) noexcept {
    for (; archetypesInUse_.size() > archetypes; archetypesInUse_.pop_back()) {
        tables_[archetypesInUse_.back()].reset();
    }
    for (; attachedTypes_.size() > attachedTypes; attachedTypes_.pop_back()) {
        sparsePools_[attachedTypes_.back()].reset();
    }
    swarms_.erase(swarms_.begin() + static_cast<std::ptrdiff_t>(swarms), swarms_.end());
}

void Storage::forEachColumn(const std::function<void(Table&, Column&)>& visit) const {
    forEachTable([&](Table& table) {
        for (const std::unique_ptr<Column>& column : table.columns().all()) {
            visit(table, *column);
        }
    });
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

void Storage::eraseAttached(GraftActor actor) {
    while (const Slots::Slot* slot = actors_[actor].hasSlots ? slots_.after(actor, 0) : nullptr) {
        eraseSlot(*slot);
    }
    while (actors_[actor].firstAttached != noType) {
        const TypeIndex type = actors_[actor].firstAttached;
        detach(actor, actors_[actor], type, *sparsePools_[type]);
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
    const std::optional<ValueKey> made = valueStore_.put(*catalog_, type, nullptr);
    resources_[type] = made ? made->row : noRow;
    return made.has_value();
}

void Storage::copyState(StateCopier& copier) {
    copier.copy(resources_);
}

void Storage::save(StateWriter& writer) const {
    std::map<std::string_view, ValueKey> byName;
    // A comparison goes through the resources type by type, with the rules for components.
    for (std::size_t index = 0; !writer.isComparing() && index < resources_.size(); ++index) {
        if (const auto type = static_cast<TypeIndex>(index); resource(type)) {
            byName[catalog_->type(type).name] = {type, resources_[type]};
        }
    }
    writer.put("resources", writer.list(byName, [&](const auto& entry) {
        return writer.entryOf(entry.second);
    }));
}

void Storage::restore(StateReader& reader, Node root) {
    root["resources"].forEach([&](Node entry) {
        if (const std::optional<ValueKey> value = reader.readEntry(entry)) {
            resources_.resize(std::max<std::size_t>(resources_.size(), value->type + 1U), noRow);
            if (std::exchange(resources_[value->type], value->row) != noRow) {
                entry.fail(GRAFT_ERROR_BAD_VALUE, "the resource is there twice");
            }
        }
    });
}

void Storage::forEachValue(const ValueVisitor& visit) {
    for (std::size_t type = 0; type < resources_.size(); ++type) {
        if (ValueKey value{static_cast<TypeIndex>(type), resources_[type]}; value.row != noRow) {
            visit(value, Role::resource);
            if (value.row != resources_[type]) {
                resources_[type] = value.row;
            }
        }
    }
}

void Storage::reclaim(Reclaimer& reclaimer) {
    reclaimer.reclaimStored();
}

Swarm* Storage::findSwarm(TypeIndex type) const {
    const auto found = std::ranges::find(swarms_, type, &Swarm::type);
    return found != swarms_.end() ? found->get() : nullptr;
}

Swarm& Storage::ensureSwarm(TypeIndex type) {
    Swarm* found = findSwarm(type);
    return found != nullptr ? *found : addSwarm(soleMember(*catalog_, type)[0]);
}

void Storage::eraseSlot(Slots::Slot slot) {
    slots_.erase(slot);
    valueStore_.drop(slot.data);
}

[[gnu::noinline]] std::size_t Storage::countAttached(GraftActor actor) const {
    std::size_t count = 0;
    for (TypeIndex type = actors_[actor].firstAttached; type != noType; ++count) {
        type = sparsePools_[type]->next(sparsePools_[type]->find(actor));
    }
    return count;
}

Cell Storage::insert(GraftActor actor, TypeIndex type, const void* source) {
    const Row ownRow = actors_[actor].row;
    const Columns& columns = table(actors_[actor].archetype).columns();
    Column* declared = columns.find(type);
    if (declared == nullptr && sparsePool(type) == nullptr) {
        addSparsePool(soleMember(*catalog_, type)[0]);
    }
    noteChanged(actor);
    const Cell cell = declared != nullptr
                          ? Cell(declared, ownRow)
                          : attach(actor, actors_[actor], type, *sparsePools_[type]);
    if (!cell.column().fill(cell.row(), source)) {
        erase(actor, type);
        return {};
    }
    // The new value supersedes one that was parked when the archetype lost the component.
    if (Column* parked =
            declared == nullptr && columns.hasParked() ? columns.findStored(type) : nullptr) {
        parked->erase(ownRow);
    }
    return cell;
}

void Storage::erase(GraftActor actor, TypeIndex type) {
    if (SparsePool* attached = sparsePool(type);
        attached != nullptr && attached->find(actor) != noRow) {
        detach(actor, actors_[actor], type, *attached);
    }
    const Row ownRow = actors_[actor].row;
    if (Column* column = table(actors_[actor].archetype).columns().find(type)) {
        column->erase(ownRow);
        column->state(ownRow).removed = true;
        noteChanged(actor);
    }
}

TypeIndex Storage::copyComponents(GraftActor original, GraftActor actor) {
    TypeIndex failed = noType;
    forEachStored(original, [&](Cell source) {
        SparsePool* const attached = sparsePool(source.type());
        const bool isAttached = attached != nullptr && &attached->column() == &source.column();
        const Cell copy = isAttached ? attach(actor, actors_[actor], source.type(), *attached)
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

std::string Storage::label(GraftActor actor) const {
    const std::string_view name = names_.of(actor);
    return name.empty() ? formatHandle(actor) : std::string(name);
}

}  // namespace graft::host
