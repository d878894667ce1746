#pragma once

#include "dispatch/audience.hpp"
#include "dispatch/event_queue.hpp"
#include "dispatch/fanout.hpp"
#include "dispatch/part.hpp"

#include <vector>

namespace graft::host {

/// A World's queue of messages.
class Messages : Part {
public:
    struct Envelope {
        /// Zero for all that subscribe.
        GraftActor target = 0;
        GraftActor sender = 0;
        std::uint64_t peer = 0;
        Stashed payload;
        /// It has been counted among those that had to wait.
        bool postponed = false;
    };

    Messages(const Part& part, const Fanout& fanout, Audience& audience, Backlog& backlog)
        : Part(part), fanout_(&fanout), audience_(&audience), backlog_(&backlog) {}

    GraftStatus send(GraftActor target, const Letter& letter);
    GraftStatus sendNow(GraftActor target, const Letter& letter);
    GraftStatus emit(const Letter& letter) { return enqueue(0, letter); }
    GraftStatus setSubscribed(GraftActor actor, TypeIndex type, bool subscribed);

    /// Whether a pass would have anything to deliver.
    bool arePending();
    /// Delivers what is queued now. What the handlers send is left for the next pass.
    GraftStatus deliverPass();
    void clear();
    /// For a type that is being purged, outside a delivery. It also drops what waits for the
    /// listeners that the purge has erased.
    void dropAllOf(TypeIndex type);

    /// Calls `visit(Stashed&)` for all that wait, in the backlog too. Outside a delivery.
    template <class Visitor>
    void forEachPayload(Visitor visit) {
        const auto visitEnvelope = [&](Envelope& envelope) { visit(envelope.payload); };
        std::for_each(held_.begin(), held_.end(), visitEnvelope);
        queue_.forEachQueued(visitEnvelope);
        backlog_->forEachPayload(std::ref(visit));
    }

    /// The types have changed, so some that wait may be delivered now.
    void recheck() noexcept {
        parked_ = 0;
        backlog_->recheck();
    }

    /// Counts those that the last pass has left.
    void postponeRest();
    std::uint64_t postponed() const { return postponed_; }

    const std::vector<Envelope>& queued() const { return queue_.queued(); }
    /// Those whose turn came while their type was parked, or their target had not started.
    const std::vector<Envelope>& held() const { return held_; }

    void restore(std::vector<Envelope> held, const std::vector<Envelope>& queued,
                 std::uint64_t postponed) {
        held_ = std::move(held);
        queue_.putFirst(queued.begin(), queued.end());
        postponed_ = postponed;
    }

private:
    GraftStatus checkRoom() const {
        return queue_.checkRoom(held_.size() + backlog_->countMessages());
    }
    GraftStatus enqueue(GraftActor target, const Letter& letter);
    bool mustWait(const Envelope& envelope) const;
    void deliver(const Envelope& envelope);
    void broadcast(const Letter& letter);

    const Fanout* fanout_;
    Audience* audience_;
    Backlog* backlog_;
    EventQueue<Envelope> queue_{*errors_, "messages"};
    std::vector<Envelope> held_;
    /// So many of the first in `held_` are known to have a parked type.
    std::size_t parked_ = 0;
    std::vector<GraftActor> hearers_;
    std::uint64_t postponed_ = 0;
};

}  // namespace graft::host
