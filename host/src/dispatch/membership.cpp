#include "dispatch/membership.hpp"

#include <algorithm>

namespace graft::host {

GraftStatus Membership::checkAdd(GraftActor actor, TypeIndex type) const {
    if (storage_->find(actor, type)) {
        return errors_->fail(GRAFT_ERROR_ALREADY_PRESENT, "the actor has ",
                             storage_->catalog().type(type).name, " already");
    }
    return creation_->checkRequirements(actor, type);
}

GraftStatus Membership::checkRemove(GraftActor actor, TypeIndex type) const {
    const Catalog& catalog = storage_->catalog();
    if (!storage_->find(actor, type)) {
        return errors_->fail(GRAFT_ERROR_ABSENT, "the actor has no ", catalog.type(type).name);
    }
    GraftStatus status = GRAFT_OK;
    storage_->forEachComponent(actor, [&](Cell cell) {
        for (const TypeEntry::Sibling sibling : catalog.type(cell.type()).siblings) {
            if (sibling.type == type && !sibling.optional && cell.type() != type) {
                status = errors_->fail(GRAFT_ERROR_STILL_REQUIRED, cell.schema().name, " requires ",
                                       catalog.type(type).name, "; remove it first");
            }
        }
    });
    return status;
}

GraftStatus Membership::add(GraftActor actor, TypeIndex type, const void* value) {
    if (const GraftStatus status = checkAdd(actor, type); status != GRAFT_OK) {
        return status;
    }
    if (!storage_->insert(actor, type, value)) {
        return errors_->fail(
            valueOperationFailed(storage_->catalog().type(type).prototype->type()));
    }
    return creation_->catchUp({&actor, 1});
}

GraftStatus Membership::remove(GraftActor actor, TypeIndex type) {
    if (const GraftStatus status = checkRemove(actor, type); status != GRAFT_OK) {
        return status;
    }
    const Cell cell = storage_->find(actor, type);
    if (cell && cell.state().awake && invoker_->call(Hook::onRemove, actor, cell) < GRAFT_OK) {
        return errors_->fail(GRAFT_ERROR_VETOED, cell.schema().name, " refused to be removed");
    }
    // If the hook destroyed the actor, the component ends with all the others.
    if (storage_->actors().isAlive(actor)) {
        teardown_->remove(actor, cell);
    }
    return GRAFT_OK;
}

GraftStatus Membership::catchUpAll() {
    std::vector<GraftActor> actors = storage_->actors().handles();
    std::erase_if(actors, [&](GraftActor actor) { return !storage_->actors().isAlive(actor); });
    Status outcome;
    for (const GraftActor actor : actors) {
        const ActorRecord record = storage_->actors()[actor];
        for (Column* column : storage_->table(record.archetype).columns().declared()) {
            const bool owed =
                !column->state(record.row).removed && !storage_->find(actor, column->type());
            if (owed && !storage_->insert(actor, column->type(), nullptr)) {
                outcome = valueOperationFailed(column->prototype().type());
            }
        }
    }
    const GraftStatus status = creation_->catchUp(actors);
    return outcome ? status : errors_->fail(outcome.error());
}

}  // namespace graft::host
