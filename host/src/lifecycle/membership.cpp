#include "lifecycle/membership.hpp"

#include "storage/state_copier.hpp"
#include "storage/state_stream.hpp"

namespace graft::host {

[[gnu::noinline]] EditPlan Membership::planFor(ArchetypeIndex archetype, TypeIndex type) const {
    EditPlan plan{.archetype = archetype, .type = type};
    plan.pool = storage_->soleSparsePoolFor(archetype, type);
    if (plan.pool == nullptr) {
        return plan;
    }
    plan.allowsAdd = get<Requirements>().isFreeToAdd(type);
    plan.allowsRemove = get<Requirements>().isFreeToRemove(type);
    if (plan.pool->table().holdsOnlyBytes()) {
        const Plan steps = get<Plans>().of(plan.pool->table());
        // An add also brings the actor's other components up to date, if they are behind.
        plan.addsSilently = plan.allowsAdd && !steps.beginsComponent() && !catchUpDue_;
        plan.removesSilently =
            plan.allowsRemove && !steps.removesComponent() && get<Backlog>().isEmpty();
    }
    return plan;
}

[[gnu::noinline, gnu::flatten]] bool Membership::addSilentlyToAny(TypeIndex type, SparsePool& pool,
                                                                  GraftActor actor,
                                                                  ActorRecord& record,
                                                                  const void* value) {
    // An add also brings the actor's scripts up to date, if they are behind.
    if (!record.isAlive() || record.hasSlots || record.levelOfDetail != 0 ||
        !get<Requirements>().canJoin(actor, record, pool)) {
        return false;
    }
    const Cell cell = storage_->attach(actor, record, type, pool);
    if (storage_->isReachable(record)) {
        fillRunning(pool, cell, value);
    } else {
        Column& column = cell.column();
        column.fillBytes(cell.row(),
                         record.stage == Stage::started ? column.startedState(false) : createdState,
                         value);
    }
    return true;
}

GraftStatus Membership::add(GraftActor actor, TypeIndex type, const void* value, bool asClone) {
    ActorRecord& record = storage_->actors()[actor];
    if (const EditPlan plan = planFor(record.archetype, type);
        plan.addsSilently && addSilently(plan, actor, record, value)) {
        return GRAFT_OK;
    }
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

GraftStatus Membership::remove(GraftActor actor, TypeIndex type) {
    ActorRecord& record = storage_->actors()[actor];
    if (const EditPlan plan = planFor(record.archetype, type);
        plan.removesSilently && removeSilently(plan, actor, record)) {
        return GRAFT_OK;
    }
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

void Membership::copyState(StateCopier& copier) {
    copier.copy(catchUpDue_);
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
