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
};

/// Works out which rows of a tile a tick reaches, and with what time. Each thread needs its own.
class TileTick {
public:
    Batch& batch() { return batch_; }

    /// Calls `enter(site, GraftBatch&)` for the `rows` that are due: once for all of them, or with
    /// `perActor` once for each. `enter` gives the status of the hook.
    template <class Enter>
    void run(const Storage& storage, const Sweep& sweep, const TickJob& job, std::size_t tile,
             const RowMask& rows, bool perActor, Enter enter) {
        if (rows.count() == 0) {
            return;
        }
        const Column::Page& page = job.column->page(tile);
        const bool plain = !page.pacing && !job.groupByRow && job.behaviour->cadence == 1;
        GraftBatch* view = plain ? batch_.bindDense(*job.table, tile, rows, job.siblings) : nullptr;
        view = view == nullptr ? prepare(storage, sweep, job, tile, rows) : view;
        if (view == nullptr) {
            return;
        }
        view->tick = &sweep.tick;
        view->values = page.values;
        if (!perActor) {
            enter(job.site, *view);
        }
        while (perActor && batch_.rows().count() != 0) {
            const std::uint32_t place = batch_.rows().first();
            view->first = place;
            view->count = place + 1;
            if (isFault(
                    enter(Site{job.site.callback, job.site.type, view->actors[place]}, *view))) {
                return;  // As it would have ended the plugin's own loop.
            }
            batch_.drop(place);
        }
    }

private:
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
            job.column->pacing(tile).keepDue(batch_.rows(), sweep.tick.frame, cadence,
                                             sweep.tick.dt, dts_.data());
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
