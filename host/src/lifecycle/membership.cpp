#include "lifecycle/membership.hpp"

#include "storage/state_stream.hpp"

namespace graft::host {

[[gnu::flatten]] GraftStatus Membership::add(GraftActor actor, TypeIndex type, const void* value,
                                             bool asClone) {
    SparsePool* const pool = storage_->soleSparsePoolFor(actor, type);
    // An add also brings the actor's scripts and other components up to date, if they are behind.
    const bool mayBeBehind = catchUpDue_ || storage_->actors()[actor].hasSlots;
    if (pool == nullptr || mayBeBehind || !addsWithoutHooks(type, *pool) ||
        !get<Requirements>().surelyAllowsAttaching(actor, type, *pool)) {
        return addStepByStep(actor, type, value, asClone);
    }
    const Cell cell = storage_->attach(actor, type, *pool);
    const ActorRecord& record = storage_->actors()[actor];
    const bool started = record.stage == Stage::started;
    const bool runs = started && storage_->isSwitchedOn(record);
    const std::uint8_t level = record.levelOfDetail;
    cell.column().fillBytes(cell.row(),
                            runs      ? runningState
                            : started ? inactiveState
                                      : createdState,
                            value);
    if (runs && level != 0) {
        cell.column().run(cell.row(), level);
    }
    return GRAFT_OK;
}

bool Membership::addsWithoutHooks(TypeIndex type, const SparsePool& pool) const {
    return pool.table().holdsOnlyBytes() &&
           !hasAnyOf<Hook::onClone, Hook::validate, Hook::awake, Hook::start, Hook::onActivate,
                     Hook::onEnable>(pool.table().columns().hooks()) &&
           !get<Observers>().any(GRAFT_OBSERVE_ADDED, type) && invoker_->allRun();
}

[[gnu::noinline]] GraftStatus Membership::addStepByStep(GraftActor actor, TypeIndex type,
                                                        const void* value, bool asClone) {
    if (const GraftStatus status = get<Requirements>().checkAdd(actor, type); status != GRAFT_OK) {
        return status;
    }
    const Cell cell = storage_->insert(actor, type, value);
    if (!cell) {
        return valueFailed(type);
    }
    if (asClone) {
        invoker_->call(Hook::onClone, actor, cell, GraftCloneEvent{0, value});
    }
    return get<Creation>().catchUp({&actor, 1});
}

[[gnu::flatten]] GraftStatus Membership::remove(GraftActor actor, TypeIndex type) {
    SparsePool* const pool = storage_->soleSparsePoolFor(actor, type);
    if (pool == nullptr || pool->find(actor) == noRow || storage_->actors()[actor].hasSlots ||
        !removesWithoutHooks(type, *pool) || !get<Requirements>().surelyAllowsRemoving(type)) {
        return removeStepByStep(actor, type);
    }
    storage_->detach(actor, type, *pool);
    return GRAFT_OK;
}

bool Membership::removesWithoutHooks(TypeIndex type, const SparsePool& pool) const {
    return pool.table().holdsOnlyBytes() &&
           !hasAnyOf<Hook::onRemove, Hook::onDisable, Hook::onDeactivate, Hook::onDestroy>(
               pool.table().columns().hooks()) &&
           !get<Observers>().any(GRAFT_OBSERVE_REMOVED, type) && get<Backlog>().isEmpty();
}

[[gnu::noinline]] GraftStatus Membership::removeStepByStep(GraftActor actor, TypeIndex type) {
    const Cell cell = storage_->find(actor, type);
    if (const GraftStatus status = get<Requirements>().checkRemove(actor, type, cell);
        status != GRAFT_OK || !cell) {
        return status;
    }
    if (cell.state().awake && invoker_->call(Hook::onRemove, actor, cell) < GRAFT_OK) {
        return vetoed(cell);
    }
    // If the hook destroyed the actor, the component ends with all the others.
    if (storage_->actors().isAlive(actor)) {
        get<Teardown>().remove(actor, cell);
    }
    return GRAFT_OK;
}

[[gnu::noinline]] GraftStatus Membership::vetoed(Cell cell) {
    const std::string reason = invoker_->takeReason();
    return errors_->fail(GRAFT_ERROR_VETOED, cell.schema().name, " refused to be removed",
                         reason.empty() ? "" : ": ", reason);
}

void Membership::catchUpAll() {
    catchUpDue_ = false;
    const std::vector<GraftActor> actors = storage_->actors().living();
    Status outcome;
    for (const GraftActor actor : actors) {
        const ActorRecord record = storage_->actors()[actor];
        for (Column* column : storage_->table(record.archetype).columns().declared()) {
            const bool isMissing =
                !column->state(record.row).removed && !storage_->find(actor, column->type());
            if (isMissing && !storage_->insert(actor, column->type(), nullptr)) {
                outcome = valueOperationFailed(column->prototype().type());
            }
        }
    }
    const Status hooks = errors_->status(get<Creation>().catchUp(actors));
    if (!outcome || !hooks) {
        warn((outcome ? hooks : outcome).error().message);
    }
}

// The flag follows from the plugins, which neither the hash nor a comparison covers.
void Membership::save(StateWriter& writer) const {
    writer.put("catchUp", writer.isSaving() && (catchUpDue_ || !invoker_->allRun()));
}

void Membership::restore(StateReader& /*reader*/, Node root) {
    if (root["catchUp"].flag()) {
        scheduleCatchUp();
    }
}

}  // namespace graft::host
