#include "events/timers.hpp"

#include "events/deliverable.hpp"
#include "invoke/limits.hpp"
#include "storage/state_copier.hpp"
#include "storage/state_stream.hpp"

#include <algorithm>

namespace graft::host {
namespace {

/// A repeating timer makes up for at most this many periods in one frame, and skips earlier ones.
constexpr Flicks mostRepeats = 16;

}  // namespace

GraftStatus Timers::start(GraftActor actor, const MessageView& message, double delay,
                          double interval, GraftTimer& id) {
    for (const double seconds : {delay, interval}) {
        if (!(seconds >= 0 && seconds <= longestSeconds)) {
            return errors_->fail(GRAFT_ERROR_INVALID_ARGUMENT, "a timer waits from 0 to ",
                                 static_cast<std::uint64_t>(longestSeconds), " seconds, not ",
                                 seconds);
        }
    }
    if (const GraftStatus status = checkAlive(actor); status != GRAFT_OK) {
        return status;
    }
    if (timers_.size() >= mostQueued) {
        return errors_->fail(GRAFT_ERROR_OVER_LIMIT, mostQueued, " timers are running already");
    }
    const std::optional<ValueKey> payload =
        storage_->valueStore().put(storage_->catalog(), message.type, message.payload);
    if (!payload) {
        return valueFailed(message.type);
    }
    const GraftTimer next = newest_ + 1;
    const Flicks due = get<Clock>().now() + toFlicks(delay);
    const std::pair actorKey(actor, next);
    const std::pair dueKey(due, next);
    storeOrDrop(payload, [&] {
        timers_[actorKey] = {due, interval > 0 ? std::max<Flicks>(1, toFlicks(interval)) : 0,
                             message.sender, message.peer, *payload};
        withRollback([&] { scheduleOf(Wait::none)[dueKey] = actor; },
                     [&] { timers_.erase(actorKey); });
    });
    id = newest_ = next;
    storage_->actors()[actor].hasExtraState = true;
    return GRAFT_OK;
}

void Timers::copyState(StateCopier& copier) {
    copier.copy(timers_, schedules_[0], schedules_[1], schedules_[2], schedules_[3], newest_);
}

void Timers::save(StateWriter& writer) const {
    writer.put("newestTimer", writer.unhashed(newest_));
    writer.put("timers", writer.list(timers_, [&](const auto& entry) {
        const auto& [key, timer] = entry;
        Value saved = Value::Object{{"actor", Value::Handle{key.first}},
                                    {"id", key.second},
                                    {"due", timer.due},
                                    {"message", writer.entryOf(timer.payload)}};
        setIfAny(saved, "interval", timer.interval);
        setIfAny(saved, "sender", Value::Handle{timer.sender});
        setIfAny(saved, "peer", timer.peer);
        // A timer that waits will be late, so the hash does not tell the two apart.
        setIfAny(saved, "waiting", writer.unhashed(timer.wait != Wait::none));
        setIfAny(saved, "late", timer.late || (writer.isHashing() && timer.wait != Wait::none));
        return saved;
    }));
}

void Timers::restore(StateReader& reader, Node root) {
    newest_ = root["newestTimer"].count(mostIds);
    root["timers"].forEach([&](Node saved) {
        saved.allow(
            {"actor", "id", "due", "message", "interval", "sender", "peer", "waiting", "late"});
        const GraftActor actor = reader.actorOf(saved["actor"]);
        const std::optional<ValueKey> payload = reader.readEntry(saved.need("message"));
        if (!payload) {
            return;
        }
        const GraftTimer id = saved["id"].count();
        const Timer timer{saved["due"].count(2 * endOfTime),
                          saved["interval"].count(toFlicks(longestSeconds)),
                          readHandle(saved["sender"]),
                          saved["peer"].count(),
                          *payload,
                          saved["waiting"].flag() ? Wait::forCheck : Wait::none,
                          saved["late"].flag()};
        storage_->actors()[actor].hasExtraState = true;
        if (id == 0 || id > newest_ || !timers_.emplace(std::pair(actor, id), timer).second ||
            !scheduleOf(timer.wait).emplace(std::pair(timer.due, id), actor).second) {
            saved.fail(GRAFT_ERROR_BAD_VALUE, "the id is there twice, or is beyond newestTimer");
        }
    });
}

// The payloads of timers that have fired are in the backlog.
void Timers::forEachValue(const ValueVisitor& visit) {
    for (auto each = timers_.begin(); each != timers_.end();) {
        Timer& timer = each->second;
        visit(timer.payload, Role::message);
        if (timer.payload.type == noType) {
            scheduleOf(timer.wait).erase({timer.due, each->first.second});
            each = timers_.erase(each);
        } else {
            ++each;
        }
    }
}

void Timers::cancel(GraftActor actor, GraftTimer id) {
    if (id != firing_) {
        get<Backlog>().forgetTimer(actor, id);
    }
    if (const auto node = timers_.extract({actor, id})) {
        const Timer& timer = node.mapped();
        scheduleOf(timer.wait).erase({timer.due, id});
        if (id != firing_) {
            const Invoker::Scope scope(*invoker_);  // The payload's destructor is plugin code.
            storage_->valueStore().drop(timer.payload);
        }
    }
}

void Timers::forgetActor(GraftActor actor) {
    for (auto first = timers_.lower_bound({actor, 0});
         first != timers_.end() && first->first.first == actor;
         first = timers_.lower_bound({actor, 0})) {
        cancel(actor, first->first.second);
    }
}

Timers::Wait Timers::waitOf(GraftActor actor, const Timer& timer) const {
    if (!storage_->isReachable(actor)) {
        return Wait::forActor;
    }
    return isDeliverable(*storage_, timer.payload) ? Wait::none : Wait::forType;
}

void Timers::setWait(GraftTimer id, Timer& timer, Wait wait) {
    scheduleOf(wait).insert(scheduleOf(std::exchange(timer.wait, wait)).extract({timer.due, id}));
}

[[gnu::noinline]] void Timers::checkTimersOf(GraftActor actor) {
    if (!storage_->actors()[actor].hasExtraState) {
        return;
    }
    for (auto each = timers_.lower_bound({actor, 0});
         each != timers_.end() && each->first.first == actor; ++each) {
        if (each->second.wait == Wait::forActor) {
            setWait(each->first.second, each->second, Wait::forCheck);
        }
    }
}

void Timers::noteNewTypes() {
    for (const Schedule& waiting = scheduleOf(Wait::forType); !waiting.empty();) {
        const auto [key, actor] = *waiting.begin();
        setWait(key.second, timers_.at({actor, key.second}), Wait::forCheck);
    }
}

void Timers::resumeWaiting() {
    for (const Schedule& doubtful = scheduleOf(Wait::forCheck); !doubtful.empty();) {
        const auto [key, actor] = *doubtful.begin();
        Timer& timer = timers_.at({actor, key.second});
        setWait(key.second, timer, waitOf(actor, timer));
        timer.late = timer.late || timer.wait == Wait::none;
    }
}

void Timers::deliverDue() {
    resumeWaiting();
    const Invoker::Scope scope(*invoker_);
    const std::pair last(get<Clock>().now(), newest_);
    const Schedule& scheduled = scheduleOf(Wait::none);
    while (!scheduled.empty() && scheduled.begin()->first <= last) {
        const auto [key, actor] = *scheduled.begin();
        Timer& timer = timers_.at({actor, key.second});
        const Wait wait = waitOf(actor, timer);
        wait == Wait::none ? fire(actor, key.second) : setWait(key.second, timer, wait);
    }
}

void Timers::fire(GraftActor actor, GraftTimer id) {
    Timer& timer = timers_.at({actor, id});
    const ValueKey payload = timer.payload;
    const MessageView message{payload.type, storage_->valueStore()[payload].value(),
                              timer.sender, timer.peer,
                              payload.row,  id};
    firing_ = id;
    if (timer.interval == 0) {
        cancel(actor, id);
    } else {
        auto node = scheduleOf(Wait::none).extract({timer.due, id});
        timer.due = std::exchange(timer.late, false) ? get<Clock>().now() : timer.due;
        const Flicks behind = (get<Clock>().now() - timer.due) / timer.interval;
        timer.due += (1 + behind - std::min(behind, mostRepeats - 1)) * timer.interval;
        node.key().first = timer.due;
        scheduleOf(Wait::none).insert(std::move(node));
    }
    errors_->attempt([&] { get<Fanout>().dispatchMessage(actor, message); });
    firing_ = 0;
    if (!timers_.contains({actor, id})) {
        storage_->valueStore().drop(payload);
    }
}

}  // namespace graft::host
