#include "dispatch/teardown.hpp"

namespace graft::host {

GraftStatus Teardown::destroy(GraftActor actor) {
    if (!storage_->actors().isAlive(actor)) {
        return errors_->fail(GRAFT_ERROR_STALE_HANDLE);
    }
    if (invoker_->inCallback()) {
        dying_.push_back(actor);
        kill(actor);
    } else {
        kill(actor);
        tearDown(actor);
    }
    return GRAFT_OK;
}

void Teardown::undo(GraftActor actor) {
    kill(actor);
    tearDown(actor);
}

void Teardown::finishFrame() {
    // Teardown hooks may destroy more. The bound ends a chain in which each one spawns its
    // successor.
    const std::size_t bound = storage_->actors().size();
    std::size_t next = 0;
    for (std::size_t done = 0; next < dying_.size() && done < bound; ++next) {
        if (storage_->actors().find(dying_[next]) != nullptr) {
            tearDown(dying_[next]);
            ++done;
        }
    }
    dying_.erase(dying_.begin(), dying_.begin() + static_cast<std::ptrdiff_t>(next));
}

void Teardown::kill(GraftActor actor) {
    ActorRecord& record = storage_->actors()[actor];
    record.dying = true;
    if (record.named) {
        storage_->names().hide(actor);
    }
    storage_->forEachStored(actor, [&](Cell cell) { ticker_->stop(cell); });
}

template <class ForEachCell>
void Teardown::endComponents(GraftActor actor, ForEachCell forEachCell) {
    forEachCell([&](Cell cell) {
        // From here on no switch reaches it.
        cell.state().started = false;
        if (cell.state().announced) {
            cell.state().announced = false;
            observers_->notify(GRAFT_OBSERVE_REMOVED, actor, cell);
        }
    });
    forEachCell([&](Cell cell) { activity_->disable(actor, cell); });
    forEachCell([&](Cell cell) { activity_->deactivate(actor, cell); });
    forEachCell([&](Cell cell) {
        if (cell.state().awake) {
            cell.state().awake = false;
            invoker_->call(Hook::onDestroy, actor, cell);
        }
    });
}

void Teardown::tearDown(GraftActor actor) {
    const Invoker::Scope scope(*invoker_);  // Destructors are plugin code too.
    if (storage_->actors()[actor].stage >= Stage::created) {
        observers_->notify(GRAFT_OBSERVE_DESTROYED, actor);
    }
    endComponents(actor, [&](auto visit) { storage_->forEachComponent(actor, visit); });
    storage_->removeActor(actor);
}

void Teardown::remove(GraftActor actor, Cell cell) {
    const Invoker::Scope scope(*invoker_);
    endComponents(actor, [&](auto visit) { visit(cell); });
    storage_->erase(actor, cell.type());
}

}  // namespace graft::host
