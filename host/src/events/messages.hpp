#pragma once

#include "events/event_queue.hpp"
#include "events/fanout.hpp"
#include "events/message_subscribers.hpp"
#include "invoke/subsystem_with.hpp"

#include <functional>
#include <vector>

namespace graft::host {

/// A World's queue of messages.
class Messages : public StateKind, SubsystemWith<const Fanout, MessageSubscribers, Backlog> {
public:
    struct Envelope {
        /// Zero for all that subscribe.
        GraftActor target = 0;
        GraftActor sender = 0;
        std::uint64_t peer = 0;
        ValueKey payload;
        /// The message has been counted in `postponed_`.
        bool postponed = false;
    };

    /// What a queued message takes beside its payload, in both buffers of the queue.
    static constexpr std::size_t bytesOfMessage = 3 * sizeof(Envelope);

    using SubsystemWith::SubsystemWith;

    void save(StateWriter& writer) const override;
    void restore(StateReader& reader, Node root) override;
    void forEachValue(const ValueVisitor& visit) override;
    void noteNewTypes() override { parked_ = 0; }

    GraftStatus send(GraftActor target, const MessageView& message);
    GraftStatus sendNow(GraftActor target, const MessageView& message);
    GraftStatus emit(const MessageView& message) { return enqueue(0, message); }
    GraftStatus setSubscribed(GraftActor actor, TypeIndex type, bool subscribed);

    /// Whether a pass would have anything to deliver.
    bool arePending();
    /// Delivers what is queued now. What the handlers send is left for the next pass.
    GraftStatus deliverPass();
    void clear();

    /// Visits the payloads of all waiting messages, also in the backlog, except the `undelivered`.
    void forEachPayload(const std::function<void(ValueKey)>& visit);
    /// The messages of the running pass whose turn is yet to come.
    std::span<const Envelope> undelivered() const { return queue_.undelivered(); }

    /// Counts the messages that the last pass has left.
    void postponeRest();
    std::uint64_t postponed() const { return postponed_; }

private:
    GraftStatus checkRoom() const {
        return queue_.checkRoom(held_.size() + get<Backlog>().countMessages());
    }
    GraftStatus enqueue(GraftActor target, const MessageView& message);
    bool mustWait(const Envelope& envelope) const;
    void deliver(const Envelope& envelope);
    void broadcast(const MessageView& message);
    /// Whether a copy of a broadcast may wait for a subscriber that has not started.
    GraftStatus checkRoomForCopy(const MessageView& message);

    EventQueue<Envelope> queue_{*errors_, "messages"};
    /// The messages whose turn came while their type was parked, or their target had not started.
    std::vector<Envelope> held_;
    /// How many messages at the front of `held_` are known to have a parked type.
    std::size_t parked_ = 0;
    /// The size of the copies of scripts' broadcasts that this pass has made.
    std::size_t copiedBytes_ = 0;
    std::vector<GraftActor> receivers_;
    std::uint64_t postponed_ = 0;
};

}  // namespace graft::host
