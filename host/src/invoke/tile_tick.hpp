#pragma once

#include "invoke/batch.hpp"
#include "invoke/invoker.hpp"

#include <graft/abi/component.h>

namespace graft::host {

/// One sweep of a tick hook over a World.
struct Sweep {
    Hook hook = Hook::update;
    /// For `update`: the group whose turn it is.
    GraftPhase group = GRAFT_PHASE_DEFAULT;
    bool paused = false;
    GraftTick tick{};
};

/// One column's hook, looked up once for all tiles: a tile of simple work takes only 150 ns.
struct TickJob {
    const Table* table;
    Column* column;
    const Behaviour* behaviour;
    Context* owner;
    decltype(GraftTickHook::run) run;
    Site site;
    std::span<const BoundTerm> siblings;
    /// Each row's group is that of its actor's archetype.
    bool groupByRow;
    /// It has neither that nor a cadence.
    bool isAlwaysDue;
    /// The hook may write its own component.
    bool writes;
};

/// Works out which rows of a tile a tick reaches, and with what time. Each thread needs its own.
class TileTick {
public:
    Batch& batch() { return batch_; }

    /// Calls `enter(site, GraftBatch&)` for the tile's running rows that are due: once for all of
    /// them, or with `perActor` once for each. `enter` gives the status of the hook.
    template <class Enter>
    void run(const Storage& storage, const Sweep& sweep, const TickJob& job, std::size_t tile,
             bool perActor, Enter enter) {
        const Tiles::Tile& shared = job.table->tiles()[tile];
        const Column::Page& page = job.column->page(tile);
        const std::uint32_t count = shared.live.count();
        if (count == 0 || page.ready.count() == 0) {
            return;
        }
        const bool isFull =
            isEven(job, page) && count == shared.actors.size() && count == page.ready.count();
        GraftBatch* view = isFull ? batch_.bindFull(shared, tile, job.siblings) : nullptr;
        if (view == nullptr) [[unlikely]] {
            view = prepareRunning(storage, sweep, job, tile);
        }
        runBatch(sweep, job, tile, view, perActor, enter);
    }

    /// `run` for one row, which runs.
    template <class Enter>
    void runRow(const Storage& storage, const Sweep& sweep, const TickJob& job, Row row,
                bool perActor, Enter enter) {
        GraftBatch* view = nullptr;
        if (isEven(job, job.column->page(tileOf(row))) && job.siblings.empty()) {
            view = batch_.bindAlone(*job.table, row);
        } else {
            RowMask alone;
            alone.add(placeOf(row));
            view = prepare(storage, sweep, job, tileOf(row), alone);
        }
        runBatch(sweep, job, tileOf(row), view, perActor, enter);
    }

private:
    /// Whether each row that runs is due, with the sweep's `dt`.
    static bool isEven(const TickJob& job, const Column::Page& page) {
        return !page.pacing && job.isAlwaysDue;
    }

    template <class Enter>
    void runBatch(const Sweep& sweep, const TickJob& job, std::size_t tile, GraftBatch* view,
                  bool perActor, Enter enter) {
        if (view == nullptr) {
            return;
        }
        view->tick = &sweep.tick;
        view->values = job.column->page(tile).values;
        if (job.writes) {
            job.column->noteWritten(tile);
        }
        perActor ? runEachAlone(job, *view, enter) : void(enter(job.site, *view));
    }

    template <class Enter>
    [[gnu::noinline]] void runEachAlone(const TickJob& job, GraftBatch& view, Enter enter) {
        while (batch_.rows().count() != 0) {
            const std::uint32_t place = batch_.rows().first();
            view.first = place;
            view.count = place + 1;
            if (isFault(enter(Site{job.site.callback, job.site.type, view.actors[place]}, view))) {
                return;  // As it would have ended the plugin's own loop.
            }
            batch_.drop(place);
        }
    }

    [[gnu::noinline]] GraftBatch* prepareRunning(const Storage& storage, const Sweep& sweep,
                                                 const TickJob& job, std::size_t tile) {
        return prepare(storage, sweep, job, tile, job.column->running(tile));
    }

    [[gnu::noinline]] GraftBatch* prepare(const Storage& storage, const Sweep& sweep,
                                          const TickJob& job, std::size_t tile,
                                          const RowMask& rows) {
        batch_.rows() = rows;
        if (job.groupByRow) {
            keepGroup(storage, job.table->actorsOf(tile), sweep.group);
        }
        const Column::Page& page = job.column->page(tile);
        const std::uint32_t cadence = job.behaviour->cadence;
        const bool paced =
            sweep.hook == Hook::update && (cadence > 1 || (page.pacing && !page.pacing->isEven()));
        if (paced) {
            job.column->pacing(tile).keepDue(
                batch_.rows(), sweep.tick.frame, cadence,
                job.behaviour->spread ? job.table->actorsOf(tile) : nullptr, sweep.tick.dt,
                dts_.data());
        }
        GraftBatch* const view = batch_.bind(storage, *job.table, tile, job.siblings);
        if (view != nullptr && paced) {
            view->dts = dts_.data();
            view->dense = 0;
        }
        return view;
    }

    void keepGroup(const Storage& storage, const GraftActor* actors, GraftPhase group) {
        batch_.rows().forEach([&](std::uint32_t place) {
            if (storage.catalog().archetype(storage.actors()[actors[place]].archetype).group !=
                group) {
                batch_.rows().reset(place);
            }
        });
    }

    Batch batch_;
    std::array<float, tileRows> dts_{};
};

}  // namespace graft::host
