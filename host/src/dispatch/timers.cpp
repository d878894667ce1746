#include "dispatch/timers.hpp"

#include "dispatch/limits.hpp"

#include <algorithm>

namespace graft::host {
namespace {

/// A repeating timer makes up for at most this many periods in one frame, and skips earlier ones.
constexpr Flicks mostRepeats = 16;

}  // namespace

GraftStatus Timers::start(GraftActor actor, const Letter& letter, double delay, double interval,
                          GraftTimer& id) {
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
    const std::optional<Stashed> payload =
        storage_->stash().put(storage_->catalog(), letter.type, letter.payload);
    if (!payload) {
        return valueFailed(letter.type);
    }
    id = ++newest_;
    const Flicks due = clock_->now() + toFlicks(delay);
    timers_[{actor, id}] = {due, interval > 0 ? std::max<Flicks>(1, toFlicks(interval)) : 0,
                            letter.sender, letter.peer, *payload};
    scheduled_[{due, id}] = actor;
    storage_->actors()[actor].hasTimersOrSubscriptions = true;
    return GRAFT_OK;
}

bool Timers::restore(GraftActor actor, GraftTimer id, const Timer& timer) {
    storage_->actors()[actor].hasTimersOrSubscriptions = true;
    return id != 0 && id <= newest_ && timers_.emplace(std::pair(actor, id), timer).second &&
           (timer.waiting ? waiting_ : scheduled_).emplace(std::pair(timer.due, id), actor).second;
}

void Timers::cancel(GraftActor actor, GraftTimer id) {
    if (id != firing_) {
        backlog_->forgetTimer(actor, id);
    }
    if (const auto node = timers_.extract({actor, id})) {
        const Timer& timer = node.mapped();
        (timer.waiting ? waiting_ : scheduled_).erase({timer.due, id});
        if (id != firing_) {
            const Invoker::Scope scope(*invoker_);  // The payload's destructor is plugin code.
            storage_->stash().drop(timer.payload);
        }
    }
}

void Timers::forget(GraftActor actor) {
    for (auto first = timers_.lower_bound({actor, 0});
         first != timers_.end() && first->first.first == actor;
         first = timers_.lower_bound({actor, 0})) {
        cancel(actor, first->first.second);
    }
}

bool Timers::canDeliver(GraftActor actor, const Timer& timer) const {
    return storage_->isReachable(actor) && entryOf(timer.payload.type).message;
}

void Timers::resumeWaiting() {
    for (auto each = waiting_.begin(); each != waiting_.end();) {
        const auto [key, actor] = *each;
        Timer& timer = timers_.at({actor, key.second});
        if (canDeliver(actor, timer)) {
            timer.waiting = false;
            timer.late = true;
            scheduled_.insert(waiting_.extract(each++));
        } else {
            ++each;
        }
    }
}

void Timers::deliverDue() {
    if (std::exchange(recheck_, false)) {
        resumeWaiting();
    }
    const Invoker::Scope scope(*invoker_);
    const std::pair last(clock_->now(), newest_);
    while (!scheduled_.empty() && scheduled_.begin()->first <= last) {
        const auto [key, actor] = *scheduled_.begin();
        Timer& timer = timers_.at({actor, key.second});
        if (canDeliver(actor, timer)) {
            fire(actor, key.second);
        } else {
            timer.waiting = true;
            waiting_.insert(scheduled_.extract(key));
        }
    }
}

void Timers::fire(GraftActor actor, GraftTimer id) {
    Timer& timer = timers_.at({actor, id});
    const Stashed payload = timer.payload;
    const Letter letter{payload.type, storage_->stash()[payload].value(),
                        timer.sender, timer.peer,
                        payload.row,  id};
    firing_ = id;
    if (timer.interval == 0) {
        cancel(actor, id);
    } else {
        auto node = scheduled_.extract({timer.due, id});
        timer.due = std::exchange(timer.late, false) ? clock_->now() : timer.due;
        const Flicks behind = (clock_->now() - timer.due) / timer.interval;
        timer.due += (1 + behind - std::min(behind, mostRepeats - 1)) * timer.interval;
        node.key().first = timer.due;
        scheduled_.insert(std::move(node));
    }
    fanout_->tellMessage(actor, letter);
    firing_ = 0;
    if (!timers_.contains({actor, id})) {
        storage_->stash().drop(payload);
    }
}

}  // namespace graft::host
