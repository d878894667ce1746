#pragma once

#include "base/rollback.hpp"
#include "base/scoped_count.hpp"
#include "invoke/errors.hpp"
#include "invoke/limits.hpp"

#include <algorithm>
#include <iterator>
#include <span>
#include <string_view>
#include <vector>

namespace graft::host {

/// Events that wait for a delivery. An event raised during a delivery goes out with the next, and
/// moves nothing that a handler is reading. It keeps its capacity.
template <class Event>
class EventQueue {
public:
    /// `what` names the events in messages.
    EventQueue(Errors& errors, std::string_view what) : errors_(&errors), what_(what) {}

    const std::vector<Event>& queued() const { return queued_; }
    std::vector<Event>& queued() { return queued_; }

    /// `elsewhere` counts the events of this kind that wait outside the queue.
    bool hasRoom(std::size_t elsewhere) const { return queued_.size() + elsewhere < mostQueued; }
    GraftStatus checkRoom(std::size_t elsewhere = 0) const {
        return hasRoom(elsewhere) ? GRAFT_OK
                                  : errors_->fail(GRAFT_ERROR_OVER_LIMIT, mostQueued, " ", what_,
                                                  " are queued already");
    }

    void push(Event event) { queued_.push_back(std::move(event)); }

    /// Calls `handle(Event&)` for the events that are queued now.
    template <class Handle>
    GraftStatus deliver(Handle handle) {
        if (const GraftStatus status = checkIdle(); status != GRAFT_OK) {
            return status;
        }
        const ScopedCount busy = occupy();
        queued_.swap(delivering_);
        next_ = delivering_.data();
        end_ = next_ + delivering_.size();
        while (next_ != end_) {  // It goes on after an event for which memory has run out.
            errors_->attempt([&] {
                while (next_ != end_) {
                    handle(*next_++);
                }
            });
        }
        releaseTaken(queued_, delivering_);
        next_ = end_ = nullptr;
        return GRAFT_OK;
    }

    /// During a delivery: the events whose turn is yet to come.
    std::span<const Event> undelivered() const { return {next_, end_}; }

    GraftStatus checkIdle() const {
        return busy_ == 0
                   ? GRAFT_OK
                   : errors_->fail(GRAFT_ERROR_WRONG_PHASE, what_, " are being delivered already");
    }

    /// For what counts as a delivery, but takes no events from here.
    ScopedCount<unsigned> occupy() { return ScopedCount(busy_); }

    /// Takes out all events whose turn has not come, in their order. That ends a delivery.
    std::vector<Event> takeAll() {
        std::vector<Event> taken;
        taken.reserve(undelivered().size() + queued_.size());
        std::move(next_, end_, std::back_inserter(taken));
        std::move(queued_.begin(), queued_.end(), std::back_inserter(taken));
        end_ = next_;
        queued_.clear();
        return taken;
    }

private:
    Errors* errors_;
    std::string_view what_;
    std::vector<Event> queued_;
    std::vector<Event> delivering_;
    /// The part of `delivering_` whose turn is yet to come.
    Event* next_ = nullptr;
    Event* end_ = nullptr;
    unsigned busy_ = 0;
};

}  // namespace graft::host
