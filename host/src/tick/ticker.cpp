#include "tick/ticker.hpp"

#include "storage/shuffling.hpp"
#include "tick/workers.hpp"

#include <algorithm>

namespace graft::host {
namespace {

/// The slots of one actor keep their order.
[[gnu::noinline]] std::vector<const Slots::Slot*> shuffledSlots(const Storage& storage) {
    std::vector<GraftActor> actors = storage.actors().handles();
    storage.shuffling()->permute(actors);
    std::vector<const Slots::Slot*> slots;
    for (const GraftActor actor : actors) {
        for (const Slots::Slot* slot = storage.slots().after(actor, 0); slot != nullptr;
             slot = storage.slots().after(actor, slot->id)) {
            slots.push_back(slot);
        }
    }
    return slots;
}

}  // namespace

void Ticker::sweep(const Sweep& sweep, Workers& workers) {
    if (!storage_->catalog().mayTick(sweep.hook, sweep.group)) {
        return;
    }
    const Profiler* profiler = invoker_->environment().profiler;
    perActor_ = profiler != nullptr && profiler->perActor();
    // A hook may lengthen these lists, but nothing that it makes runs before the next flush.
    const std::size_t archetypes = storage_->archetypesInUse().size();
    for (std::size_t i = 0; i < archetypes; ++i) {
        const ArchetypeIndex archetype = storage_->archetypesInUse()[i];
        tickTable(sweep, storage_->table(archetype), storage_->catalog().archetype(archetype).group,
                  workers);
    }
    const std::size_t attached = storage_->attachedTypes().size();
    for (std::size_t i = 0; i < attached; ++i) {
        tickTable(sweep, storage_->sparsePool(storage_->attachedTypes()[i])->table(),
                  GRAFT_PHASE_DEFAULT, workers);
    }
    tickSlots(sweep);
    runningTile_->end();
}

[[gnu::noinline]] void Ticker::planJobs(const Sweep& sweep, const Table& table, GraftPhase group) {
    const std::size_t hook = indexOf(sweep.hook);
    const bool attached = group == GRAFT_PHASE_DEFAULT;
    const GraftPhase common =
        attached && !storage_->catalog().groupsVary() ? GraftPhase{GRAFT_PHASE_PRE_PHYSICS} : group;
    jobs_.clear();
    siblings_.clear();
    for (Column* column : table.columns().withHook(sweep.hook)) {
        const TypeEntry& entry = entryOf(column->type());
        const Behaviour& behaviour = *entry.behaviour;
        const GraftPhase own = behaviour.group != GRAFT_PHASE_DEFAULT ? behaviour.group : common;
        const bool byRow = sweep.hook == Hook::update && own == GRAFT_PHASE_DEFAULT;
        const bool itsTurn = sweep.hook != Hook::update || byRow || own == sweep.group;
        if (itsTurn && column->size() != 0 && (!sweep.paused || behaviour.whilePaused) &&
            invoker_->canRun(column->type())) {
            jobs_.push_back({&table,
                             column,
                             &behaviour,
                             &invoker_->ownerOf(column->type()),
                             behaviour.function<decltype(TickJob::run)>(sweep.hook),
                             Site{hookNames[hook], column->type()},
                             {},
                             byRow,
                             !byRow && behaviour.cadence == 1,
                             behaviour.writes[hook].front()});
            std::size_t place = 0;
            for (const Term sibling : entry.siblings[hook]) {
                siblings_.push_back(
                    bindTerm(*storage_, table, attached, sibling, behaviour.writes[hook][++place]));
            }
        }
    }
    runningTile_->tick().batch().reserve(siblings_.size());
    std::span<const BoundTerm> rest = siblings_;
    for (TickJob& job : jobs_) {
        job.siblings = rest.first(job.behaviour->siblings[hook].size());
        rest = rest.subspan(job.siblings.size());
    }
}

inline auto Ticker::wayInto(const TickJob& job) const {
    return [this, &job](const Site& site, const GraftBatch& batch) {
        return job.owner->build->isSuspended()
                   ? GRAFT_OK
                   : invoker_->enterRunning(
                         *job.owner,
                         [&] {
                             return CallName{job.site.callback, job.column->code().name};
                         },
                         [&] { return site; }, job.run, &batch);
    };
}

[[gnu::flatten]] void Ticker::tickTable(const Sweep& sweep, const Table& table, GraftPhase group,
                                        Workers& workers) {
    if (table.columns().withHook(sweep.hook).empty()) {
        return;
    }
    planJobs(sweep, table, group);
    const std::size_t tiles = table.tileCount();
    for (auto first = jobs_.begin(); first != jobs_.end();) {
        const bool parallel = first->behaviour->parallel;
        const auto last = std::find_if(first, jobs_.end(), [&](const TickJob& job) {
            return job.behaviour->parallel != parallel;
        });
        const std::span<const TickJob> neighbours(&*first, static_cast<std::size_t>(last - first));
        if (parallel) {
            workers.run(sweep, neighbours, perActor_);
        }
        for (std::size_t tile = 0; !parallel && tile < tiles; ++tile) {
            for (const TickJob& job : neighbours) {
                runningTile_->begin(*job.column, tile);
                errors_->attempt([&] {
                    runningTile_->tick().run(*storage_, sweep, job, tile, perActor_, wayInto(job));
                });
            }
        }
        first = last;
    }
}

[[gnu::flatten]] void Ticker::tickSlots(const Sweep& sweep) {
    const Table* planned = nullptr;
    const auto tick = [&](const Slots::Slot& slot) {
        const Table* table = storage_->valueStore().tables()[slot.data.type].get();
        if (std::exchange(planned, table) != table) {
            planJobs(sweep, *table, GRAFT_PHASE_DEFAULT);
        }
        const Row row = slot.data.row;
        if (!jobs_.empty() && jobs_.front().column->runs(row) && !storage_->isParked(slot)) {
            const TickJob& job = jobs_.front();
            runningTile_->begin(*job.column, tileOf(row));
            errors_->attempt([&] {
                runningTile_->tick().runRow(*storage_, sweep, job, row, perActor_, wayInto(job));
            });
        }
    };
    // In a callback slots are only added, and do not run yet.
    if (storage_->shuffling() != nullptr) [[unlikely]] {
        for (const Slots::Slot* slot : shuffledSlots(*storage_)) {
            tick(*slot);
        }
        return;
    }
    for (const auto& [key, slot] : storage_->slots().all()) {
        tick(slot);
    }
}

}  // namespace graft::host
