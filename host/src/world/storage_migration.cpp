#include "world/storage_migration.hpp"

#include "platform/text.hpp"

#include <algorithm>

namespace graft::host {

template <class Values>
bool StorageMigration::staysInPlace(TypeIndex type, const Values& values,
                                    const Migration& migration) const {
    // A transient member may point into any build that could reach it.
    const bool staleTransients = values.prototype().type().holdsTransient &&
                                 storage_->catalog().type(type).users != next_->type(type).users;
    return !staleTransients && migration.leavesValuesAlone(!values.parkedFields().empty());
}

Objection StorageMigration::prepare() {
    for (const ArchetypeIndex archetype : storage_->archetypesInUse()) {
        if (Objection objection =
                prepareTable(storage_->table(archetype), next_->archetype(archetype).components)) {
            return objection;
        }
    }
    for (const TypeIndex type : storage_->attachedTypes()) {
        if (Objection objection =
                prepareTable(storage_->sparsePool(type)->table(), soleMember(*next_, type))) {
            return objection;
        }
    }
    for (const std::unique_ptr<Table>& table : storage_->stash().tables()) {
        if (!table) {
            continue;
        }
        const TypeIndex type = table->columns().all().front()->type();
        if (Objection objection = prepareTable(*table, soleMember(*next_, type))) {
            return objection;
        }
    }
    for (const std::unique_ptr<Swarm>& swarm : storage_->swarms()) {
        for (DenseRows* rows : {&swarm->rows_, &swarm->incoming_}) {
            if (Objection objection = prepareSwarm(swarm->type(), *rows)) {
                return objection;
            }
        }
    }
    return {};
}

Objection StorageMigration::prepareSwarm(TypeIndex type, DenseRows& rows) {
    const PrototypePtr& prototype = next_->type(type).prototype;
    Migration migration(rows.prototype(), *prototype);
    if (staysInPlace(type, rows, migration)) {
        swarms_.push_back({&rows, nullptr, prototype});
        return {};
    }
    swarms_.push_back({&rows, std::make_unique<DenseRows>(prototype, storage_->memory()), nullptr});
    migratedValues_ += rows.size();
    migratedTypes_.insert(type);
    const Status status = swarms_.back().made->migrateFrom(rows, migration);
    return status ? Objection() : refusal(status.error(), type, 0);
}

Objection StorageMigration::prepareTable(Table& table, Members members) {
    std::vector<std::unique_ptr<Column>> made;
    std::vector<Column*> columns;
    for (const std::unique_ptr<Column>& column : table.columns().all()) {
        PrototypePtr prototype = prototypeFor(*column, members);
        Migration migration(column->prototype(), *prototype);
        if (staysInPlace(column->type(), *column, migration)) {
            rebindings_.push_back({column.get(), std::move(prototype)});
            made.emplace_back();
            columns.push_back(column.get());
            continue;
        }
        made.push_back(
            std::make_unique<Column>(column->type(), std::move(prototype), storage_->memory()));
        columns.push_back(made.back().get());
        Row failed = noRow;
        if (const Status status = made.back()->migrateFrom(*column, migration, failed); !status) {
            return refusal(status.error(), column->type(), table.actorAt(failed));
        }
        migratedValues_ += column->size();
        migratedTypes_.insert(column->type());
    }
    for (const ArchetypeEntry::Component& member : members) {
        const auto isIt = [&](const Column* column) { return column->type() == member.type; };
        if (member.prototype && std::none_of(columns.begin(), columns.end(), isIt)) {
            made.push_back(
                std::make_unique<Column>(member.type, member.prototype, storage_->memory()));
            made.back()->growTo(table.tileCount());
            columns.push_back(made.back().get());
        }
    }
    tables_.push_back({&table, Columns(*next_, table.role(), members, columns, std::move(made))});
    for (const Column* column : tables_.back().columns.declared()) {
        needsCatchUp_ = needsCatchUp_ || table.columns().find(column->type()) == nullptr;
    }
    return {};
}

PrototypePtr StorageMigration::prototypeFor(const Column& column, Members members) const {
    for (const ArchetypeEntry::Component& member : members) {
        if (member.type == column.type() && member.prototype) {
            return member.prototype;
        }
    }
    return Prototype::remembering(next_->type(column.type()).prototype->sharedType(),
                                  column.prototype().defaults());
}

Refusal StorageMigration::refusal(const Error& error, TypeIndex type, GraftActor actor) const {
    const TypeEntry& entry = next_->type(type);
    std::string where = actor != 0 ? concat("actor ", storage_->label(actor)) : "a queued value";
    if (entry.is(Role::swarm) || entry.is(Role::resource)) {
        where = entry.is(Role::swarm) ? "the swarm" : "the resource";
    }
    Refusal refusal{within(error, where, ": "), {}};
    if (error.code != GRAFT_ERROR_EXCEPTION) {
        refusal.error = failure(GRAFT_ERROR_DATA_LOSS, refusal.error.message,
                                ". Keep a type that holds the value, or give the field a new name "
                                "so that the old one is parked");
    }
    for (const Description* user : entry.users) {
        refusal.plugins.push_back(user->name);
    }
    return refusal;
}

void StorageMigration::commit() noexcept {
    for (Rebinding& rebinding : rebindings_) {
        rebinding.column->rebind(rebinding.prototype);
    }
    for (TableChange& change : tables_) {
        change.table->exchange(change.columns);
    }
    for (SwarmChange& change : swarms_) {
        change.made ? change.rows->swap(*change.made) : change.rows->rebind(change.prototype);
    }
    storage_->catalog_ = next_;
}

}  // namespace graft::host
