#include "tick/workers.hpp"

#include <algorithm>

namespace graft::host {

[[gnu::noinline]] void Workers::run(const Sweep& sweep, std::span<const TickJob> jobs,
                                    bool perActor) {
    constexpr std::size_t mostTasks = 64;  // Enough to keep many cores evenly busy.
    const std::size_t tiles = jobs.front().table->tileCount();
    ParallelRun round{this, &sweep, jobs, tiles, std::min(tiles, mostTasks), perActor};
    while (taskStates_.size() < round.tasks) {
        taskStates_.push_back(std::make_unique<TaskState>(*invoker_));
    }
    const Invoker::Scope scope(*invoker_);
    Environment& environment = invoker_->environment();
    if (perActor) {
        const ThreadGate::NoGameThread vacancy(environment.gate);
        for (std::size_t task = 0; task < round.tasks; ++task) {
            runTask(round, task);
        }
    } else {
        const Invoker::ProfilerZone measured(*invoker_, jobs.front().owner, jobs.front().site);
        const ThreadGate::NoGameThread vacancy(environment.gate);
        const Executor::Task task = [](void* context, std::size_t index) {
            auto& running = *static_cast<ParallelRun*>(context);
            running.workers->runTask(running, index);
        };
        environment.executor->run(round.tasks, task, &round);
    }
    applyCommands(round.tasks);
}

void Workers::runTask(ParallelRun& round, std::size_t task) noexcept {
    TaskState& state = *taskStates_[task];
    const CommandBuffer::Recording onThisThread(state.commands);
    const GuardScope guarded(invoker_->environment().faults.guard());
    const std::size_t end = round.tiles * (task + 1) / round.tasks;
    for (std::size_t tile = round.tiles * task / round.tasks; tile < end; ++tile) {
        for (const TickJob& job : round.jobs) {
            const auto enter = [&](const Site& site, const GraftBatch& batch) {
                return runTile(round, state, job, site, batch);
            };
            errors_->attempt([&] {
                state.tick.batch().reserve(job.siblings.size());
                state.tick.run(*storage_, *round.sweep, job, tile, round.perActor, enter);
            });
        }
    }
}

// After a crash the other tiles still run: which had begun would depend on timing.
GraftStatus Workers::runTile(ParallelRun& round, TaskState& state, const TickJob& job,
                             const Site& site, const GraftBatch& batch) {
    Build& build = *job.owner->build;
    if (build.isSuspended() || round.timedOut.load(std::memory_order_relaxed)) {
        return GRAFT_OK;
    }
    std::optional<Invoker::ProfilerZone> measured;
    if (round.perActor) {
        measured.emplace(*invoker_, job.owner, site);
        state.commands.noteOrigin(*job.owner, site);
    }
    Incident incident;
    const GraftStatus status = build.call(
        incident, [&] { return invoker_->nameOf(site); }, job.run, job.owner, &batch);
    if (isFault(status)) {
        state.commands.recordFault(*job.owner, site, incident);
    }
    if (incident.kind() == Fault::Kind::timeout) {
        round.timedOut = true;
    }
    return status;
}

void Workers::applyCommands(std::size_t tasks) {
    const auto unchecked = edits_->checkOnlyAtFlush();
    for (std::size_t task = 0; task < tasks; ++task) {
        taskStates_[task]->commands.apply(*errors_, [&](GraftStatus status) {
            // It is normal for an actor to have gone meanwhile.
            if (status < GRAFT_OK && status != GRAFT_ERROR_STALE_HANDLE &&
                status != GRAFT_ERROR_NOT_LIVE) {
                edits_->reportRefusal("a parallel hook's call", 0, noType, status);
            }
        });
    }
}

}  // namespace graft::host
