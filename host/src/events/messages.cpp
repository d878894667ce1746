#include "events/messages.hpp"

#include "events/deliverable.hpp"
#include "storage/state_copier.hpp"
#include "storage/state_stream.hpp"
#include "types/footprint.hpp"

namespace graft::host {
namespace {

/// Targets lie anywhere in memory. So a delivery asks for the value of the target this many places
/// ahead, and for the record that leads to it as far ahead again.
constexpr std::size_t prefetchDistance = 4;

Value writeEnvelopes(StateWriter& writer, const WaitingValues& payloads,
                     const std::vector<Messages::Envelope>& envelopes) {
    return writer.list(envelopes, [&](const Messages::Envelope& envelope) {
        Value saved = Value::Object{{"actor", Value::Handle{envelope.target}},
                                    {"message", payloads.entryOf(writer, envelope.payload)}};
        setIfAny(saved, "sender", Value::Handle{envelope.sender});
        setIfAny(saved, "peer", envelope.peer);
        setIfAny(saved, "postponed", writer.unhashed(envelope.payload.marked));
        return saved;
    });
}

std::vector<Messages::Envelope> readEnvelopes(StateReader& reader, Node list) {
    std::vector<Messages::Envelope> envelopes;
    list.forEach([&](Node saved) {
        saved.allow({"actor", "message", "sender", "peer", "postponed"});
        if (const std::optional<ValueKey> payload = reader.readEntry(saved.need("message"))) {
            envelopes.push_back({readHandle(saved["actor"]), readHandle(saved["sender"]),
                                 saved["peer"].count(), WaitingValues::Place::of(*payload)});
            envelopes.back().payload.marked = saved["postponed"].flag();
        }
    });
    return envelopes;
}

}  // namespace

GraftStatus Messages::enqueue(GraftActor target, const MessageView& message) {
    if (const GraftStatus status = checkRoom(); status != GRAFT_OK) {
        return status;
    }
    makeRoomForOne(queue_.queued());
    const WaitingValues::Place payload =
        payloads_.put(message.type, message.payload, invoker_->inFrame());
    if (!payload) {
        return valueFailed(message.type);
    }
    queue_.push({target, message.sender, message.peer, payload});
    return GRAFT_OK;
}

GraftStatus Messages::sendNow(GraftActor target, const MessageView& message) {
    GraftStatus status = checkLive(target);
    status = status == GRAFT_OK ? invoker_->checkDepth() : status;
    if (status == GRAFT_OK && !storage_->isReachable(target)) {
        return errors_->fail(
            GRAFT_ERROR_NOT_LIVE,
            "the actor has not started yet; a message that is sent would wait for that");
    }
    if (status == GRAFT_OK) {
        get<Fanout>().dispatchMessage(target, message);
    }
    return status;
}

GraftStatus Messages::setSubscribed(GraftActor actor, TypeIndex type, bool subscribed) {
    const GraftStatus status = checkAlive(actor);
    if (status == GRAFT_OK) {
        subscribed ? get<MessageSubscribers>().add(actor, type)
                   : get<MessageSubscribers>().remove(actor, type);
    }
    return status;
}

bool Messages::mustWait(const Envelope& envelope) const {
    return (!envelope.payload.inArena && !isDeliverable(*storage_, envelope.payload.key())) ||
           storage_->isStarting(envelope.target);
}

[[gnu::noinline]] bool Messages::arePending() {
    while (parked_ < held_.size() && !isDeliverable(*storage_, held_[parked_].payload.key())) {
        ++parked_;
    }
    const auto rest = held_.begin() + static_cast<std::ptrdiff_t>(parked_);
    const auto isReady = [&](const Envelope& envelope) { return !mustWait(envelope); };
    if (std::any_of(rest, held_.end(), isReady)) {
        errors_->attempt([&] {
            queue_.queued().insert(queue_.queued().begin(), rest, held_.end());
            held_.erase(rest, held_.end());
        });
    }
    return !queue_.queued().empty();
}

[[gnu::always_inline]] inline void Messages::prefetchAhead() const {
    if (const std::span<const Envelope> rest = queue_.undelivered();
        rest.size() >= 2 * prefetchDistance) {
        storage_->actors().prefetch(rest[2 * prefetchDistance - 1].target);
        get<Fanout>().prefetch(rest[prefetchDistance - 1].target, Hook::onMessage);
    }
}

[[gnu::flatten]] GraftStatus Messages::deliverPass() {
    GraftStatus status = queue_.checkIdle();
    status = status == GRAFT_OK ? invoker_->checkDepth() : status;
    if (status != GRAFT_OK || !arePending()) {
        return status;
    }
    const Invoker::Scope scope(*invoker_);  // The payloads' destructors are plugin code too.
    copiedBytes_ = 0;
    payloads_.take();
    const bool prefetches = storage_->actors().areBeyondCache();
    Fanout::Route route;
    status = queue_.deliver([&](const Envelope& envelope) {
        if (prefetches) {
            prefetchAhead();
        }
        if (GRAFT_RARELY(!envelope.payload.inArena ||
                         !get<Fanout>().dispatchBy(
                             route, envelope.target,
                             {envelope.payload.type,
                              payloads_.inArena(envelope.payload, WaitingValues::Buffer::taken),
                              envelope.sender, envelope.peer}))) {
            deliverOrHold(envelope);
        }
    });
    payloads_.releaseTaken();
    return status;
}

[[gnu::noinline]] void Messages::hold(Envelope envelope) {
    payloads_.store(envelope.payload, WaitingValues::Buffer::taken);
    storeOrDrop(envelope.payload.key(), [&] { held_.push_back(envelope); });
}

[[gnu::noinline]] void Messages::deliverOrHold(const Envelope& envelope) {
    if (mustWait(envelope)) {
        return hold(envelope);
    }
    const WaitingValues::Place payload = envelope.payload;
    const MessageView message{payload.type, payloads_.at(payload, WaitingValues::Buffer::taken),
                              envelope.sender, envelope.peer,
                              payload.inArena ? noRow : payload.row};
    errors_->attempt([&] {
        envelope.target != 0 ? get<Fanout>().dispatchMessage(envelope.target, message)
                             : broadcast(message);
    });
    payloads_.drop(payload);
}

[[gnu::noinline]] void Messages::broadcast(const MessageView& message) {
    get<MessageSubscribers>().list(message.type, receivers_);
    ValueStore& store = storage_->valueStore();
    const std::uint64_t endings = get<MessageSubscribers>().endings();
    for (const GraftActor receiver : receivers_) {
        if (get<MessageSubscribers>().endings() != endings &&
            !get<MessageSubscribers>().has(receiver, message.type)) {
            continue;
        }
        if (!storage_->isStarting(receiver)) {
            get<Fanout>().dispatchMessage(receiver, message);
        } else if (checkRoomForCopy(message) != GRAFT_OK) {
            warn(errors_->message());
            return;
        } else if (const std::optional<ValueKey> copy =
                       message.row != noRow
                           ? store.copy(storage_->catalog(), {message.type, message.row})
                           : store.put(storage_->catalog(), message.type, message.payload)) {
            hold({receiver, message.sender, message.peer, WaitingValues::Place::of(*copy)});
        } else {
            valueFailed(message.type);
            warn(errors_->message());
        }
    }
}

// These copies are made outside any script's call, so no script's plugin could count them.
GraftStatus Messages::checkRoomForCopy(const MessageView& message) {
    const ActorRecord* const sender = storage_->actors().find(message.sender);
    if (message.sender != 0 && (sender == nullptr || sender->hasSlots)) {
        const Type& type = entryOf(message.type).prototype->type();
        const std::uint32_t most = invoker_->environment().scriptLimits.mebibytes;
        copiedBytes_ += bytesOfMessage + type.size + ownedBytes(type, message.payload);
        if (copiedBytes_ > std::uint64_t{most} << 20U) {
            return errors_->fail(GRAFT_ERROR_OVER_LIMIT, "what scripts emit to actors that have ",
                                 "not started takes more than ", most, " MiB, so the rest of ",
                                 "those miss ", type.name);
        }
    }
    return checkRoom();
}

void Messages::clear() {
    const Invoker::Scope scope(*invoker_);
    get<Backlog>().forgetIf([](const Backlog::Event& event) {
        const auto* message = std::get_if<Backlog::Message>(&event);
        return message != nullptr && message->timer == 0;
    });
    parked_ = 0;
    for (const std::vector<Envelope>& dropped : {std::exchange(held_, {}), queue_.takeAll()}) {
        for (const Envelope& envelope : dropped) {
            payloads_.drop(envelope.payload);
        }
    }
}

void Messages::endFrame() noexcept {
    for (Envelope& envelope : queue_.queued()) {
        errors_->attempt([&] { payloads_.store(envelope.payload, WaitingValues::Buffer::queued); });
    }
    std::erase_if(queue_.queued(), [](const Envelope& each) { return each.payload.inArena; });
    payloads_.endFrame();
}

void Messages::postponeRest() {
    for (Envelope& envelope : queue_.queued()) {
        postponed_ += std::exchange(envelope.payload.marked, true) ? 0U : 1U;
    }
}

void Messages::copyState(StateCopier& copier) {
    copier.copy(queue_.queued(), held_, parked_, postponed_);
}

void Messages::save(StateWriter& writer) const {
    writer.put("messages", writeEnvelopes(writer, payloads_, queue_.queued()));
    writer.put("heldMessages", writeEnvelopes(writer, payloads_, held_));
    writer.put("postponedMessages", writer.unhashed(postponed_));
}

void Messages::restore(StateReader& reader, Node root) {
    queue_.queued() = readEnvelopes(reader, root["messages"]);
    held_ = readEnvelopes(reader, root["heldMessages"]);
    postponed_ = root["postponedMessages"].count();
}

void Messages::forEachValue(const ValueVisitor& visit) {
    const auto isTaken = [](const Envelope& envelope) { return !envelope.payload; };
    for (std::vector<Envelope>* envelopes : {&held_, &queue_.queued()}) {
        for (Envelope& envelope : *envelopes) {
            const TypeIndex before = envelope.payload.type;
            WaitingValues::visit(envelope.payload, Role::message, visit);
            if (envelope.payload.type != before) {
                parked_ = 0;
            }
        }
        std::erase_if(*envelopes, isTaken);
    }
}

void Messages::forEachPayload(const std::function<void(const Type&, const void*)>& visit) {
    const auto visitAll = [&](std::span<const Envelope> envelopes, WaitingValues::Buffer buffer) {
        for (const Envelope& envelope : envelopes) {
            visit(payloads_.typeOf(envelope.payload), payloads_.at(envelope.payload, buffer));
        }
    };
    visitAll(held_, WaitingValues::Buffer::queued);
    visitAll(queue_.queued(), WaitingValues::Buffer::queued);
    visitAll(queue_.undelivered(), WaitingValues::Buffer::taken);
    get<Backlog>().forEachValue([&](ValueKey payload, Role /*role*/) {
        const Cell cell = storage_->valueStore()[payload];
        visit(cell.schema(), cell.value());
    });
}

}  // namespace graft::host
