#pragma once

#include "base/block_pool.hpp"
#include "events/fanout.hpp"
#include "invoke/clock.hpp"
#include "invoke/subsystem_with.hpp"

#include <graft/abi/messages.h>

#include <array>
#include <map>
#include <memory_resource>
#include <utility>

namespace graft::host {

/// Messages that are delivered at a World time, once or again and again.
class Timers : public StateKind, SubsystemWith<const Clock, const Fanout, Backlog> {
public:
    /// Whether a timer came due while it could not be delivered, and what it waits for.
    enum class Wait : std::uint8_t { none, forActor, forType, forCheck };

    struct Timer {
        Flicks due = 0;
        /// Zero if it does not repeat.
        Flicks interval = 0;
        GraftActor sender = 0;
        std::uint64_t peer = 0;
        ValueKey payload;
        Wait wait = Wait::none;
        /// It has waited. It fires once for all of that time, and repeats from then.
        bool late = false;
    };
    using ByActor = std::pmr::map<std::pair<GraftActor, GraftTimer>, Timer>;

    /// What a timer takes beside its payload, with its nodes in two maps.
    static constexpr std::size_t bytesOfTimer = 192;

    using SubsystemWith::SubsystemWith;

    void save(StateWriter& writer) const override;
    void restore(StateReader& reader, Node root) override;
    void copyState(StateCopier& copier) override;
    void forEachValue(const ValueVisitor& visit) override;
    void forgetActor(GraftActor actor) override;
    void noteNewTypes() override;

    GraftTimer newest() const { return newest_; }
    const ByActor& all() const { return timers_; }

    GraftStatus start(GraftActor actor, const MessageView& message, double delay, double interval,
                      GraftTimer& id);
    /// Outside its own delivery, this also drops the timer's events from the backlog.
    void cancel(GraftActor actor, GraftTimer id);

    bool waitForActors() const {
        return !schedules_[static_cast<std::size_t>(Wait::forActor)].empty();
    }
    /// Events can now reach the actor, so its timers may not have to wait any more.
    void wake(GraftActor actor) {
        if (waitForActors()) {
            checkTimersOf(actor);
        }
    }

    /// Fires timers by due time, and then in the order of starting. A timer started meanwhile
    /// waits.
    void deliverDue();

private:
    using Schedule = std::pmr::map<std::pair<Flicks, GraftTimer>, GraftActor>;

    Schedule& scheduleOf(Wait wait) { return schedules_[static_cast<std::size_t>(wait)]; }
    Wait waitOf(GraftActor actor, const Timer& timer) const;
    void setWait(GraftTimer id, Timer& timer, Wait wait);
    void checkTimersOf(GraftActor actor);
    void resumeWaiting();
    void fire(GraftActor actor, GraftTimer id);

    BlockPool memory_{&storage_->memory()};
    ByActor timers_{&memory_};
    /// By Wait. Each timer is in one of them.
    std::array<Schedule, 4> schedules_{Schedule(&memory_), Schedule(&memory_), Schedule(&memory_),
                                       Schedule(&memory_)};
    GraftTimer newest_ = 0;
    /// The timer whose payload a handler is reading.
    GraftTimer firing_ = 0;
};

}  // namespace graft::host
