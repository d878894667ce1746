#include "storage/storage_migration.hpp"

#include "base/text.hpp"
#include "catalog/rebuilding.hpp"
#include "storage/tables_with.hpp"

#include <algorithm>

namespace graft::host {

template <class Values>
bool StorageMigration::staysInPlace(TypeIndex type, const Values& values,
                                    const Migration& migration) const {
    return !rebuilt_.has(type) && migration.leavesValuesAlone() &&
           !values.parkedFields().areClaimedBy(migration);
}

Migration StorageMigration::plan(TypeIndex type, const Prototype& from, const Prototype& to,
                                 bool isMember) const {
    const bool wasRemoved =
        !isMember || storage_->catalog().type(type).removed || removed_.has(type);
    // A version that falls is the one thing that parking a field cannot get round.
    const bool canPark = to.type().kind != Kind::boxed && from.type().version <= to.type().version;
    return {from, to, wasRemoved && canPark ? Loss::park : loss_, findings_->fieldCounts[type]};
}

OptionalRefusal StorageMigration::prepare() {
    const bool isRestoring = next_ == &storage_->catalog();
    IndexSet types = isRestoring ? IndexSet() : findChangedTypes();
    IndexSet archetypes = isRestoring ? IndexSet() : next_->changes().archetypes;
    for (std::size_t type = 0; isRestoring && type < next_->types().size(); ++type) {
        types.add(static_cast<TypeIndex>(type));
    }
    for (std::size_t i = 0; isRestoring && i < storage_->archetypesInUse().size(); ++i) {
        archetypes.add(storage_->archetypesInUse()[i]);
    }
    OptionalRefusal objection;
    forEachTableWith(*storage_, types, archetypes,
                     [&](Table& table, std::optional<ArchetypeIndex> archetype) {
                         objection = objection ? objection : prepareTable(table, archetype);
                     });
    for (const std::unique_ptr<Swarm>& swarm : storage_->swarms()) {
        for (DenseRows* rows : {&swarm->rows(), &swarm->incoming()}) {
            if (!objection && types.has(swarm->type())) {
                objection = prepareSwarm(swarm->type(), *rows);
            }
        }
    }
    return objection;
}

// A type that has only gained or lost a user is not among them, since no table knows of its users.
IndexSet StorageMigration::findChangedTypes() {
    const Catalog& before = storage_->catalog();
    IndexSet changed;
    for (const TypeIndex type : next_->changes().types) {
        if (type >= before.types().size()) {
            break;
        }
        if (mayPointIntoLeavingBuild(before, *next_, type)) {
            rebuilt_.add(type);
        }
        const TypeEntry& old = before.type(type);
        const TypeEntry& next = next_->type(type);
        if (rebuilt_.has(type) || old.prototype != next.prototype ||
            old.behaviour != next.behaviour || old.owner != next.owner) {
            changed.add(type);
        }
    }
    return changed;
}

OptionalRefusal StorageMigration::prepareTable(Table& table,
                                               std::optional<ArchetypeIndex> archetype) {
    if (archetype) {
        return prepareColumns(table, storage_->catalog().archetype(*archetype).components,
                              next_->archetype(*archetype).components);
    }
    const auto member = soleMember(*next_, table.soleColumn().type());
    return prepareColumns(table, member, member);
}

OptionalRefusal StorageMigration::prepareSwarm(TypeIndex type, DenseRows& rows) {
    const PrototypePtr prototype =
        staysParked(type) ? rows.sharedPrototype() : next_->type(type).prototype;
    Migration migration = plan(type, rows.prototype(), *prototype, true);
    if (staysInPlace(type, rows, migration)) {
        swarms_.push_back({&rows, nullptr, prototype});
        return {};
    }
    swarms_.push_back({&rows, std::make_unique<DenseRows>(prototype, storage_->memory()), nullptr});
    findings_->migratedValues += rows.size();
    if (prototype->type().holdsTransient && rows.size() != 0) {
        emptied_.swarms.push_back(type);
    }
    const Status status = swarms_.back().made->migrateFrom(rows, migration);
    if (migration.hasLostOrder()) {
        findings_->reordered.insert(type);
    }
    return status ? OptionalRefusal() : refusal(status.error(), type, 0);
}

OptionalRefusal StorageMigration::prepareColumn(const Table& table, Column& column, Members before,
                                                Members members, std::unique_ptr<Column>& made) {
    PrototypePtr prototype = prototypeFor(column, members);
    if (prototype == column.sharedPrototype() && !rebuilt_.has(column.type())) {
        return {};
    }
    const auto isIt = [&](const auto& member) { return member.type == column.type(); };
    Migration migration =
        plan(column.type(), column.prototype(), *prototype,
             std::ranges::any_of(before, isIt) && std::ranges::any_of(members, isIt));
    if (staysInPlace(column.type(), column, migration)) {
        rebindings_.push_back({&column, std::move(prototype)});
        return {};
    }
    made = std::make_unique<Column>(column.type(), std::move(prototype), storage_->memory());
    Row failed = noRow;
    if (const Status status = made->migrateFrom(column, migration, failed); !status) {
        return refusal(status.error(), column.type(), table.actorAt(failed));
    }
    findings_->migratedValues += column.size();
    if (migration.hasLostOrder()) {
        findings_->reordered.insert(column.type());
    }
    if (made->prototype().type().holdsTransient && column.size() != 0) {
        emptied_.columns.push_back(made.get());
    }
    return {};
}

OptionalRefusal StorageMigration::prepareColumns(Table& table, Members before, Members members) {
    std::vector<std::unique_ptr<Column>> made;
    std::vector<Column*> columns;
    for (const std::unique_ptr<Column>& column : table.columns().all()) {
        if (OptionalRefusal objection =
                prepareColumn(table, *column, before, members, made.emplace_back())) {
            return objection;
        }
        columns.push_back(made.back() ? made.back().get() : column.get());
    }
    for (const ArchetypeEntry::Component& member : members) {
        if (member.prototype && std::ranges::count(columns, member.type, &Column::type) == 0) {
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

// Such values keep the form that they have, which may be that of a save and not the catalog's.
bool StorageMigration::staysParked(TypeIndex type) const {
    return storage_->catalog().type(type).owner == noPlugin && next_->type(type).owner == noPlugin;
}

PrototypePtr StorageMigration::prototypeFor(const Column& column, Members members) const {
    if (staysParked(column.type())) {
        return column.sharedPrototype();
    }
    for (const ArchetypeEntry::Component& member : members) {
        if (member.type == column.type() && member.prototype) {
            return member.prototype;
        }
    }
    return Prototype::keepingDefaults(next_->type(column.type()).prototype->sharedType(),
                                      column.prototype());
}

Refusal StorageMigration::refusal(const Error& error, TypeIndex type, GraftActor actor) const {
    const TypeEntry& entry = next_->type(type);
    std::string where = actor != 0                ? concat("actor ", storage_->label(actor))
                        : entry.is(Role::message) ? "a queued value"
                                                  : "a prefab, a pool or a queued add";
    if (actor == 0 && (entry.is(Role::swarm) || entry.is(Role::resource))) {
        where = entry.is(Role::swarm) ? "the swarm" : "the resource";
    }
    Refusal refusal{within(error, where, ": "), {}};
    if (error.code == GRAFT_ERROR_BAD_VALUE) {
        refusal.error =
            failure(GRAFT_ERROR_DATA_LOSS, refusal.error.message,
                    ". Keep a type that holds the value, convert it in a migration function, "
                    "or force the reload, which resets it");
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
