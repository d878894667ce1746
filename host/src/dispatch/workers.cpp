#include "dispatch/workers.hpp"

#include <algorithm>

namespace graft::host {
namespace {

/// Enough to keep many cores evenly busy.
constexpr std::size_t mostTasks = 64;

}  // namespace

[[gnu::noinline]] void Workers::run(const Sweep& sweep, std::span<const TickJob> jobs,
                                    bool perActor) {
    const std::size_t tiles = jobs.front().table->tileCount();
    Round round{this, &sweep, jobs, tiles, std::min(tiles, mostTasks), perActor};
    while (lanes_.size() < round.tasks) {
        lanes_.push_back(std::make_unique<Lane>(*invoker_));
    }
    const Invoker::Scope scope(*invoker_);
    Environment& environment = invoker_->environment();
    if (perActor) {
        const ThreadGate::Vacancy vacancy(environment.gate);
        for (std::size_t task = 0; task < round.tasks; ++task) {
            runTask(round, task);
        }
    } else {
        const Invoker::Measured measured(*invoker_, jobs.front().owner, jobs.front().site);
        const ThreadGate::Vacancy vacancy(environment.gate);
        const Executor::Task task = [](void* context, std::size_t index) {
            auto& running = *static_cast<Round*>(context);
            running.workers->runTask(running, index);
        };
        environment.executor->run(round.tasks, task, &round);
    }
    applyCommands(round.tasks);
}

void Workers::runTask(Round& round, std::size_t task) noexcept {
    Lane& lane = *lanes_[task];
    const CommandBuffer::Recording onThisThread(lane.commands);
    const std::size_t end = round.tiles * (task + 1) / round.tasks;
    for (std::size_t tile = round.tiles * task / round.tasks; tile < end; ++tile) {
        for (const TickJob& job : round.jobs) {
            const auto enter = [&](const Site& site, const GraftBatch& batch) {
                return runTile(round, lane, job, site, batch);
            };
            lane.tick.run(*storage_, *round.sweep, job, tile, job.column->page(tile).running,
                          round.perActor, enter);
        }
    }
}

// After a crash the other tiles still run: which had begun would depend on timing.
GraftStatus Workers::runTile(Round& round, Lane& lane, const TickJob& job, const Site& site,
                             const GraftBatch& batch) {
    Build& build = *job.owner->build;
    if (build.isSuspended() || round.givenUp.load(std::memory_order_relaxed)) {
        return GRAFT_OK;
    }
    std::optional<Invoker::Measured> measured;
    if (round.perActor) {
        measured.emplace(*invoker_, job.owner, site);
    }
    Incident incident;
    const GraftStatus status = build.run(incident, [&] { return job.run(job.owner, &batch); });
    if (isFault(status)) {
        lane.commands.recordFault(*job.owner, site, incident);
    }
    if (incident.kind() == Fault::Kind::timeout) {
        round.givenUp = true;
    }
    return status;
}

void Workers::applyCommands(std::size_t tasks) {
    const auto unchecked = edits_->checkOnlyAtFlush();
    for (std::size_t task = 0; task < tasks; ++task) {
        lanes_[task]->commands.apply([&](GraftStatus status) {
            // That an actor has gone meanwhile is everyday life.
            if (status < GRAFT_OK && status != GRAFT_ERROR_STALE_HANDLE &&
                status != GRAFT_ERROR_NOT_LIVE) {
                edits_->reportRefusal("a parallel hook's call", 0, noType, status);
            }
        });
    }
}

}  // namespace graft::host
