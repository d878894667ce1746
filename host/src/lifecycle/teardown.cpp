#include "lifecycle/teardown.hpp"

#include "lifecycle/child_index.hpp"
#include "storage/state_copier.hpp"
#include "storage/state_stream.hpp"

#include <set>

namespace graft::host {

[[gnu::flatten]] GraftStatus Teardown::destroy(GraftActor actor) {
    const GraftStatus status = checkAlive(actor);
    if (status == GRAFT_OK && invoker_->inCallback()) {
        dying_.push_back(actor);
        kill(actor);
    } else if (status == GRAFT_OK) {
        const std::size_t waiting = dying_.size();
        kill(actor);
        tearDown(actor);
        if (dying_.size() != waiting) [[unlikely]] {
            finishDescendants({&actor, 1}, waiting);
        }
    }
    return status;
}

[[gnu::noinline]] void Teardown::finishDescendants(std::span<const GraftActor> ancestors,
                                                   std::size_t first) {
    std::set<GraftActor> gone(ancestors.begin(), ancestors.end());
    // Teardown hooks may destroy more. The bound ends a chain in which each spawns its successor.
    const std::size_t bound = gone.size() + storage_->actors().size();
    for (std::size_t next = first; next < dying_.size() && gone.size() < bound; ++next) {
        const GraftActor actor = dying_[next];
        if (storage_->actors().find(actor) != nullptr &&
            gone.contains(parentOf(*storage_, actor))) {
            gone.insert(actor);
            tearDown(actor);
        }
    }
    std::erase_if(dying_, [&](GraftActor actor) { return gone.contains(actor); });
}

void Teardown::destroyAll(std::vector<GraftActor> actors) {
    std::erase_if(actors, [&](GraftActor actor) { return !storage_->actors().isAlive(actor); });
    const bool deferred = invoker_->inCallback();
    if (deferred) {
        dying_.insert(dying_.end(), actors.begin(), actors.end());
    }
    for (const GraftActor actor : actors) {
        kill(actor);
    }
    const std::size_t waiting = dying_.size();
    for (std::size_t i = 0; !deferred && i < actors.size(); ++i) {
        tearDown(actors[i]);
    }
    if (dying_.size() != waiting) {
        finishDescendants(actors, waiting);
    }
}

[[gnu::noinline]] void Teardown::undo(GraftActor actor) {
    kill(actor);
    tearDown(actor);
}

void Teardown::finishFrame() {
    // Teardown hooks may destroy more. The bound ends a chain in which each spawns its successor.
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
    get<Activity>().stop(actor);
}

template <class ForEachCell>
void Teardown::announceRemoval(GraftActor actor, ForEachCell forEachCell) {
    forEachCell([&](Cell cell) {
        // From here on no switch reaches it.
        cell.state().started = false;
        if (cell.state().announced) {
            cell.state().announced = false;
            get<Observers>().notify(GRAFT_OBSERVE_REMOVED, actor, cell);
        }
    });
}

template <class ForEachCell>
void Teardown::runLastHooks(GraftActor actor, ForEachCell forEachCell) {
    forEachCell([&](Cell cell) { get<Activity>().disable(actor, cell); });
    forEachCell([&](Cell cell) { get<Activity>().deactivate(actor, cell); });
    forEachCell([&](Cell cell) {
        if (cell.state().awake) {
            cell.state().awake = false;
            invoker_->call(Hook::onDestroy, actor, cell);
        }
    });
}

template <class Predicate>
[[gnu::noinline]] void Teardown::endSlots(GraftActor actor, Predicate matches) {
    if (!storage_->actors()[actor].hasSlots) {
        return;
    }
    Slots& slots = storage_->slots();
    const auto forEachMatch = [&](auto visit) {
        for (const Slots::Slot* slot = slots.after(actor, 0); slot != nullptr;) {
            const GraftSlot id = slot->id;
            if (matches(*slot)) {
                visit(*slot);
            }
            slot = slots.after(actor, id);
        }
    };
    forEachMatch([&](const Slots::Slot& slot) { slots.markRemoved(slot); });
    const auto forEachScript = [&](auto visit) {
        forEachMatch([&](const Slots::Slot& slot) {
            if (entryOf(slot.data.type).is(Role::script)) {
                visit(storage_->valueStore()[slot.data]);
            }
        });
    };
    errors_->attempt([&] { runLastHooks(actor, forEachScript); });
    forEachMatch([&](const Slots::Slot& slot) {
        get<Backlog>().forget({actor, slot.id});
        storage_->eraseSlot(slot);
    });
}

[[gnu::flatten, gnu::noinline]] void Teardown::runDestroyHooks(GraftActor actor) {
    const ActorRecord record = storage_->actors()[actor];
    const auto components = [&](auto visit) { storage_->forEachComponent(actor, visit); };
    if (record.stage >= Stage::created) {
        get<Observers>().notify(GRAFT_OBSERVE_DESTROYED, actor);
    }
    announceRemoval(actor, components);
    endSlots(actor, [](const Slots::Slot& /*slot*/) { return true; });
    runLastHooks(actor, components);
    for (Column* column : storage_->table(record.archetype).columns().withHook(Hook::onRelease)) {
        if (get<Pools>().of(actor) != nullptr && column->has(record.row) &&
            !column->state(record.row).idle) {
            invoker_->call(Hook::onRelease, actor, {column, record.row});
        }
    }
}

[[gnu::flatten, gnu::noinline]] void Teardown::tearDown(GraftActor actor) {
    const Invoker::Scope scope(*invoker_);  // Destructors are plugin code too.
    if (get<Plans>().of(actor).endsActor()) {
        errors_->attempt([&] { runDestroyHooks(actor); });
    }
    if (storage_->actors()[actor].hasExtraState) {
        get<StateKinds>().forgetActor(actor);
    }
    get<Pools>().releaseValues(actor);
    errors_->attempt([&] { invoker_->collectCrashes(actor); });
    storage_->removeActor(actor);
}

[[gnu::noinline]] void Teardown::runDestroyHooks(GraftActor actor, Cell cell) {
    const auto alone = [&](auto visit) { visit(cell); };
    removing_ = {actor, cell.type()};
    errors_->attempt([&] { announceRemoval(actor, alone); });
    endSlots(actor, [&](const Slots::Slot& slot) { return slot.owner == cell.type(); });
    errors_->attempt([&] { runLastHooks(actor, alone); });
    removing_ = {0, noType};
}

void Teardown::remove(GraftActor actor, Cell cell) {
    const Invoker::Scope scope(*invoker_);
    if (get<Plans>().of(actor).endsComponent()) {
        runDestroyHooks(actor, cell);
    }
    if (!get<Backlog>().isEmpty()) {
        get<Backlog>().forget({actor, 0, cell.type()});
    }
    storage_->erase(actor, cell.type());
    invoker_->collectCrashes(actor);
}

[[gnu::noinline]] void Teardown::removeSlot(Slots::Slot slot) {
    const Invoker::Scope scope(*invoker_);
    endSlots(slot.actor, [&](const Slots::Slot& each) { return each.id == slot.id; });
}

void Teardown::copyState(StateCopier& copier) {
    copier.copy(dying_);
}

void Teardown::save(StateWriter& writer) const {
    writer.put("dying", writer.numbers(dying_));
}

void Teardown::restore(StateReader& /*reader*/, Node root) {
    for (const GraftActor actor : StateReader::readHandles(root["dying"])) {
        if (storage_->actors().isAlive(actor)) {
            storage_->actors()[actor].dying = true;
            dying_.push_back(actor);
        }
    }
}

}  // namespace graft::host
