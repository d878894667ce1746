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

    Messages(const Part& part, const Fanout& fanout, Audience& audience)
        : Part(part), fanout_(&fanout), audience_(&audience) {}

    GraftStatus send(GraftActor target, const Letter& letter);
    GraftStatus sendNow(GraftActor target, const Letter& letter);
    GraftStatus emit(const Letter& letter) { return enqueue(0, letter); }
    GraftStatus setSubscribed(GraftActor actor, TypeIndex type, bool subscribed);

    /// Whether a pass would have anything to deliver.
    bool arePending();
    /// Delivers what is queued now. What the handlers send is left for the next pass.
    GraftStatus deliverPass();
    void clear();
    /// Outside a delivery.
    void dropAllOf(TypeIndex type);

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
    GraftStatus enqueue(GraftActor target, const Letter& letter);
    bool mustWait(const Envelope& envelope) const;
    void deliver(const Envelope& envelope);
    void broadcast(const Letter& letter);

    const Fanout* fanout_;
    Audience* audience_;
    EventQueue<Envelope> queue_{*errors_, "messages"};
    std::vector<Envelope> held_;
    std::vector<GraftActor> hearers_;
    std::uint64_t postponed_ = 0;
};

}  // namespace graft::host
