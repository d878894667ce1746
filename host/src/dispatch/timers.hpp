#pragma once

#include "dispatch/clock.hpp"
#include "dispatch/fanout.hpp"
#include "dispatch/part.hpp"

#include <graft/abi/messages.h>

#include <map>
#include <memory_resource>
#include <utility>

namespace graft::host {

/// Messages that are delivered at a World time, once or again and again.
class Timers : Part {
public:
    struct Timer {
        Flicks due = 0;
        /// Zero if it does not repeat.
        Flicks interval = 0;
        GraftActor sender = 0;
        std::uint64_t peer = 0;
        Stashed payload;
        /// It came due while it could not be delivered.
        bool waiting = false;
        /// It has waited. It fires once for all of that time, and repeats from then.
        bool late = false;
    };
    using ByActor = std::pmr::map<std::pair<GraftActor, GraftTimer>, Timer>;

    Timers(const Part& part, const Clock& clock, const Fanout& fanout, Backlog& backlog)
        : Part(part),
          clock_(&clock),
          fanout_(&fanout),
          backlog_(&backlog),
          memory_(&storage_->memory()) {}

    const ByActor& all() const { return timers_; }
    GraftTimer newest() const { return newest_; }

    /// For a restore. The second is for an actor that exists, and returns false if the id cannot be
    /// right.
    void setNewest(GraftTimer newest) { newest_ = newest; }
    bool restore(GraftActor actor, GraftTimer id, const Timer& timer);

    GraftStatus start(GraftActor actor, const Letter& letter, double delay, double interval,
                      GraftTimer& id);
    /// Outside its own delivery, this also takes it from the listeners that have yet to hear it.
    void cancel(GraftActor actor, GraftTimer id);
    void forget(GraftActor actor);

    /// Calls `visit(Stashed&)` for all that run. Those that have fired are among the messages.
    template <class Visitor>
    void forEachPayload(Visitor visit) {
        for (auto& [key, timer] : timers_) {
            visit(timer.payload);
        }
    }

    /// Something has happened that may let waiting timers be delivered.
    void recheck() { recheck_ = true; }

    /// In the order of their times, and then of their starting. One that is started meanwhile
    /// waits.
    void deliverDue();

private:
    using Schedule = std::pmr::map<std::pair<Flicks, GraftTimer>, GraftActor>;

    bool canDeliver(GraftActor actor, const Timer& timer) const;
    void resumeWaiting();
    void fire(GraftActor actor, GraftTimer id);

    const Clock* clock_;
    const Fanout* fanout_;
    Backlog* backlog_;
    std::pmr::unsynchronized_pool_resource memory_;
    ByActor timers_{&memory_};
    /// Each timer is in one of these two.
    Schedule scheduled_{&memory_};
    Schedule waiting_{&memory_};
    GraftTimer newest_ = 0;
    /// The one whose payload a handler is reading.
    GraftTimer firing_ = 0;
    bool recheck_ = false;
};

}  // namespace graft::host
