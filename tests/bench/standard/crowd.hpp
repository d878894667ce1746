#pragma once

#include "../measuring.hpp"
#include "../rows.hpp"

#include <graft/host/runtime.hpp>
#include <graft/plugins/core/transform.hpp>

#include <benchmark/benchmark.h>

/// A World with all standard plugins and their twins, in a Runtime with the default settings. A
/// warning or an error in the log ends the program.
class Crowd {
public:
    Crowd();

    graft::host::World& world() const { return *world_; }
    graft::World view() const { return world_->viewOf("twins"); }
    void setAsset(std::string_view name, std::string text);
    void setProfiler(graft::host::Profiler* profiler);

    /// Each new actor gets the next place on a grid.
    template <class... Components>
    graft::Actor spawn(std::string_view archetype, const Components&... values) {
        const graft::Actor actor = view().spawn(
            {.archetype = archetype}, graft::core::Transform{placeOf(spawned_++)}, values...);
        require(static_cast<bool>(actor), "an actor was refused");
        return actor;
    }

    /// Returns the last actor.
    template <class... Components>
    graft::Actor fill(std::int64_t count, std::string_view archetype, const Components&... values) {
        graft::Actor last;
        for (std::int64_t i = 0; i < count; ++i) {
            last = spawn(archetype, values...);
        }
        return last;
    }

    /// On the XY plane, 2 units apart.
    static graft::Vec3 placeOf(std::int64_t index);

    /// Each frame has one fixed step.
    void run(int frames) const;

private:
    graft::host::Runtime runtime_;
    graft::host::World* world_ = &runtime_.createWorld();
    std::int64_t spawned_ = 0;
};

/// Runs the frames of two Worlds in turns. `ratio` is the first's time over the twin's. The other
/// counters give each time for one of the `state.range(0)` actors, and the first's whole frame.
void compareFrames(benchmark::State& state, const Crowd& crowd, const Crowd& twin);

/// Gives a benchmark a row for each of `sizes()`, but for no more than `most` actors.
void addSizes(Rows* rows, std::int64_t most);

template <std::int64_t most>
void upTo(Rows* rows) {
    addSizes(rows, most);
}
