#include "dispatch/swarms.hpp"

namespace graft::host {

GraftStatus Swarms::add(TypeIndex type, const void* value) {
    constexpr Row mostRows = Row{1} << 26U;
    Swarm& swarm = storage_->ensureSwarm(type);
    if (swarm.rows().size() + swarm.incoming().size() >= mostRows) {
        return errors_->fail(GRAFT_ERROR_OVER_LIMIT, "a swarm has at most ", mostRows, " rows");
    }
    return swarm.addLater(value) ? settle(swarm) : valueFailed(type);
}

GraftStatus Swarms::remove(TypeIndex type, std::size_t row) {
    Swarm* swarm = storage_->findSwarm(type);
    const std::size_t size = swarm != nullptr ? swarm->rows().size() : 0;
    if (row >= size) {
        return errors_->fail(GRAFT_ERROR_INVALID_ARGUMENT, "the swarm ", entryOf(type).name,
                             " has no row ", row, "; its size is ", size);
    }
    swarm->removeLater(static_cast<Row>(row));
    return settle(*swarm);
}

GraftStatus Swarms::clear(TypeIndex type) {
    Swarm* swarm = storage_->findSwarm(type);
    if (swarm == nullptr) {
        return GRAFT_OK;
    }
    swarm->clearLater();
    return settle(*swarm);
}

GraftStatus Swarms::settle(Swarm& swarm) {
    if (invoker_->inCallback()) {
        changed_ = true;
        return GRAFT_QUEUED;
    }
    const Invoker::Scope scope(*invoker_);  // Destructors are plugin code too.
    return swarm.applyChanges() ? GRAFT_OK : valueFailed(swarm.type());
}

void Swarms::applyChanges() {
    changed_ = false;
    for (const std::unique_ptr<Swarm>& swarm : storage_->swarms()) {
        if (swarm->hasChanges() && settle(*swarm) < GRAFT_OK) {
            warn(errors_->message());
        }
    }
}

void Swarms::integrate(const Sweep& sweep) {
    // By index, since a hook may use a swarm for the first time.
    const std::size_t count = storage_->swarms().size();
    for (std::size_t i = 0; i < count; ++i) {
        const TypeIndex type = storage_->swarms()[i]->type();
        const DenseRows& rows = storage_->swarms()[i]->rows();
        if (rows.size() == 0 || !entryOf(type).is(Role::swarm)) {
            continue;
        }
        const Behaviour& behaviour = *entryOf(type).behaviour;
        const auto run = behaviour.function<decltype(GraftSwarmDesc::integrate)>(Hook::integrate);
        const bool itsTurn =
            std::max<GraftPhase>(behaviour.group, GRAFT_PHASE_PRE_PHYSICS) == sweep.group;
        if (run != nullptr && itsTurn && (!sweep.paused || behaviour.whilePaused)) {
            invoker_->invoke(invoker_->ownerOf(type), {hookNames[indexOf(Hook::integrate)], type},
                             [&](GraftWorld* world) {
                                 return run(world, rows.value(0), rows.size(), &sweep.tick);
                             });
        }
    }
}

}  // namespace graft::host
