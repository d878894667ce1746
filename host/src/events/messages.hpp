#pragma once

#include "events/event_queue.hpp"
#include "events/fanout.hpp"
#include "events/message_subscribers.hpp"
#include "invoke/subsystem_with.hpp"
#include "storage/waiting_values.hpp"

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
        /// It is marked once the message has been counted in `postponed_`.
        WaitingValues::Place payload;
    };

    /// What a queued message takes beside its payload, in both buffers of the queue.
    static constexpr std::size_t bytesOfMessage = 3 * sizeof(Envelope);

    using SubsystemWith::SubsystemWith;

    void save(StateWriter& writer) const override;
    void restore(StateReader& reader, Node root) override;
    void copyState(StateCopier& copier) override;
    void forEachValue(const ValueVisitor& visit) override;
    void noteNewTypes() override { parked_ = 0; }

    GraftStatus send(GraftActor target, const MessageView& message) {
        const GraftStatus status = checkLive(target);
        return status == GRAFT_OK ? enqueue(target, message) : status;
    }
    /// `send` where nothing has to be allocated, and nothing can fail. Otherwise it does nothing,
    /// and gives false.
    [[gnu::always_inline]] bool sendThroughArena(GraftActor target, const MessageView& message) {
        if (GRAFT_RARELY(!storage_->isReachable(target) || !payloads_.fitsInArena(message.type) ||
                         !queue_.hasRoom(countElsewhere()) ||
                         !pushIfRoom(queue_.queued(), {target, message.sender, message.peer,
                                                       payloads_.nextInArena()}))) {
            return false;
        }
        payloads_.appendToArena(message.payload);
        return true;
    }
    GraftStatus sendNow(GraftActor target, const MessageView& message);
    GraftStatus emit(const MessageView& message) { return enqueue(0, message); }
    GraftStatus setSubscribed(GraftActor actor, TypeIndex type, bool subscribed);

    /// Whether a pass would have anything to deliver.
    bool arePending();
    /// Delivers what is queued now. What the handlers send is left for the next pass.
    GraftStatus deliverPass();
    void clear();

    /// Moves the payloads that are still waiting to where saves and reloads find them.
    void endFrame() noexcept;

    /// Visits the type and the payload of each waiting message, also in the backlog.
    void forEachPayload(const std::function<void(const Type&, const void*)>& visit);

    /// Counts the messages that the last pass has left.
    void postponeRest();
    std::uint64_t postponed() const { return postponed_; }

private:
    std::size_t countElsewhere() const { return held_.size() + get<Backlog>().countMessages(); }
    GraftStatus checkRoom() const { return queue_.checkRoom(countElsewhere()); }
    GraftStatus enqueue(GraftActor target, const MessageView& message);
    void hold(Envelope envelope);
    bool mustWait(const Envelope& envelope) const;
    /// For a message that no route takes.
    void deliverOrHold(const Envelope& envelope);
    void prefetchAhead() const;
    void broadcast(const MessageView& message);
    /// Whether a copy of a broadcast may wait for a subscriber that has not started.
    GraftStatus checkRoomForCopy(const MessageView& message);

    EventQueue<Envelope> queue_{*errors_, "messages"};
    WaitingValues payloads_{*storage_};
    /// The messages whose turn came while they were not deliverable, or their target had not
    /// started.
    std::vector<Envelope> held_;
    /// How many messages at the front of `held_` are known not to be deliverable.
    std::size_t parked_ = 0;
    /// The size of the copies of scripts' broadcasts that this pass has made.
    std::size_t copiedBytes_ = 0;
    std::vector<GraftActor> receivers_;
    std::uint64_t postponed_ = 0;
};

}  // namespace graft::host
