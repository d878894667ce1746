#include "world/storage_migration.hpp"

#include "platform/text.hpp"

#include <algorithm>

namespace graft::host {

Objection StorageMigration::prepare() {
    for (const ArchetypeIndex archetype : storage_->archetypesInUse()) {
        if (Objection objection =
                prepareTable(storage_->table(archetype), next_->archetype(archetype).components)) {
            return objection;
        }
    }
    for (const TypeIndex type : storage_->poolsInUse()) {
        if (Objection objection =
                prepareTable(storage_->pool(type)->table(), soleMember(*next_, type))) {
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
    return {};
}

Objection StorageMigration::prepareTable(Table& table, Members members) {
    std::vector<std::unique_ptr<Column>> made;
    std::vector<Column*> columns;
    for (const std::unique_ptr<Column>& column : table.columns().all()) {
        PrototypePtr prototype = prototypeFor(*column, members);
        Migration migration(column->prototype(), *prototype);
        if (staysInPlace(*column, migration)) {
            rebindings_.push_back({column.get(), std::move(prototype)});
            made.emplace_back();
            columns.push_back(column.get());
            continue;
        }
        made.push_back(std::make_unique<Column>(column->type(), std::move(prototype)));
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
            made.push_back(std::make_unique<Column>(member.type, member.prototype));
            made.back()->growTo(table.tileCount());
            columns.push_back(made.back().get());
        }
    }
    tables_.push_back({&table, Columns(*next_, members, columns, std::move(made))});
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

bool StorageMigration::staysInPlace(const Column& column, const Migration& migration) const {
    // A transient member may point into any build that could reach it.
    const bool staleTransients =
        column.prototype().type().holdsTransient &&
        storage_->catalog().type(column.type()).users != next_->type(column.type()).users;
    return !staleTransients && migration.leavesValuesAlone(column.hasParkedFields());
}

Refusal StorageMigration::refusal(const Error& error, TypeIndex type, GraftActor actor) const {
    const std::string where =
        actor != 0 ? concat("actor ", storage_->label(actor)) : "a queued value";
    Refusal refusal{within(error, where, ": "), {}};
    if (error.code != GRAFT_ERROR_EXCEPTION) {
        refusal.error = failure(GRAFT_ERROR_DATA_LOSS, refusal.error.message,
                                ". Keep a type that holds the value, or give the field a new name "
                                "so that the old one is parked");
    }
    for (const Description* user : next_->type(type).users) {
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
    storage_->catalog_ = next_;
}

}  // namespace graft::host
