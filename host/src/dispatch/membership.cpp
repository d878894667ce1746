#include "dispatch/membership.hpp"

namespace graft::host {

[[gnu::flatten]] GraftStatus Membership::add(GraftActor actor, TypeIndex type, const void* value,
                                             bool asClone) {
    if (const GraftStatus status = requirements_->checkAdd(actor, type); status != GRAFT_OK) {
        return status;
    }
    const Cell cell = storage_->insert(actor, type, value);
    if (!cell) {
        return valueFailed(type);
    }
    if (asClone) {
        invoker_->call(Hook::onClone, actor, cell, GraftCloneEvent{0, value});
    }
    return creation_->catchUp(actor, cell);
}

[[gnu::flatten]] GraftStatus Membership::remove(GraftActor actor, TypeIndex type) {
    const Cell cell = storage_->find(actor, type);
    if (const GraftStatus status = requirements_->checkRemove(actor, type, cell);
        status != GRAFT_OK || !cell) {
        return status;
    }
    if (cell.state().awake && invoker_->call(Hook::onRemove, actor, cell) < GRAFT_OK) {
        return vetoed(cell);
    }
    // If the hook destroyed the actor, the component ends with all the others.
    if (storage_->actors().isAlive(actor)) {
        teardown_->remove(actor, cell);
    }
    return GRAFT_OK;
}

[[gnu::noinline]] GraftStatus Membership::vetoed(Cell cell) {
    const std::string reason = invoker_->takeReason();
    return errors_->fail(GRAFT_ERROR_VETOED, cell.schema().name, " refused to be removed",
                         reason.empty() ? "" : ": ", reason);
}

void Membership::catchUpAll() {
    const std::vector<GraftActor> actors = storage_->actors().living();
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
    const Status hooks = errors_->status(creation_->catchUp(actors));
    if (!outcome || !hooks) {
        warn((outcome ? hooks : outcome).error().message);
    }
}

}  // namespace graft::host
