#pragma once

#include "dispatch/errors.hpp"
#include "dispatch/limits.hpp"
#include "platform/raised.hpp"

#include <algorithm>
#include <string_view>
#include <vector>

namespace graft::host {

/// Events that wait for a delivery. One that is raised during a delivery goes out with the next,
/// and moves nothing that a handler is reading. It keeps its capacity.
template <class Event>
class EventQueue {
public:
    /// `what` names the events in messages.
    EventQueue(Errors& errors, std::string_view what) : errors_(&errors), what_(what) {}

    const std::vector<Event>& queued() const { return queued_; }

    /// `elsewhere` are those of its kind that wait outside it.
    GraftStatus checkRoom(std::size_t elsewhere = 0) const {
        return queued_.size() + elsewhere < mostQueued
                   ? GRAFT_OK
                   : errors_->fail(GRAFT_ERROR_OVER_LIMIT, mostQueued, " ", what_,
                                   " are queued already");
    }

    void push(Event event) { queued_.push_back(std::move(event)); }

    template <class Visitor>
    void forEachQueued(Visitor visit) {
        std::for_each(queued_.begin(), queued_.end(), visit);
    }

    template <class Iterator>
    void putFirst(Iterator first, Iterator last) {
        queued_.insert(queued_.begin(), first, last);
    }

    /// Calls `handle(Event&)` for those that are queued now.
    template <class Handle>
    GraftStatus deliver(Handle handle) {
        if (const GraftStatus status = checkIdle(); status != GRAFT_OK) {
            return status;
        }
        const Raised busy = occupy();
        // Moved and not swapped, so that both buffers have their size after one frame.
        delivering_.assign(std::make_move_iterator(queued_.begin()),
                           std::make_move_iterator(queued_.end()));
        queued_.clear();
        for (next_ = 0; next_ < delivering_.size();) {
            handle(delivering_[next_++]);
        }
        delivering_.clear();
        next_ = 0;
        return GRAFT_OK;
    }

    /// During a delivery: the event that many places after the current one, or null.
    const Event* upcoming(std::size_t distance) const {
        return next_ + distance <= delivering_.size() ? &delivering_[next_ + distance - 1]
                                                      : nullptr;
    }

    GraftStatus checkIdle() const {
        return busy_ == 0
                   ? GRAFT_OK
                   : errors_->fail(GRAFT_ERROR_WRONG_PHASE, what_, " are being delivered already");
    }

    /// For what counts as a delivery, but takes no events from here.
    Raised<unsigned> occupy() { return Raised(busy_); }

    /// Takes out all events whose turn has not come, in their order. That ends a delivery.
    std::vector<Event> takeAll() {
        const auto rest = delivering_.begin() + static_cast<std::ptrdiff_t>(next_);
        std::vector<Event> taken(std::make_move_iterator(rest),
                                 std::make_move_iterator(delivering_.end()));
        std::move(queued_.begin(), queued_.end(), std::back_inserter(taken));
        delivering_.erase(rest, delivering_.end());
        queued_.clear();
        return taken;
    }

private:
    Errors* errors_;
    std::string_view what_;
    std::vector<Event> queued_;
    std::vector<Event> delivering_;
    std::size_t next_ = 0;
    unsigned busy_ = 0;
};

}  // namespace graft::host
