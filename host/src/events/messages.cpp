#include "events/messages.hpp"

#include "storage/state_stream.hpp"
#include "types/footprint.hpp"

namespace graft::host {
namespace {

/// Targets lie anywhere in memory. So a delivery asks for the value of the target this many places
/// ahead, and for the record that leads to it as far ahead again.
constexpr std::size_t prefetchDistance = 4;

Value writeEnvelopes(StateWriter& writer, const std::vector<Messages::Envelope>& envelopes) {
    return writer.list(envelopes, [&](const Messages::Envelope& envelope) {
        Value saved = Value::Object{{"actor", Value::Handle{envelope.target}},
                                    {"message", writer.entryOf(envelope.payload)}};
        setIfAny(saved, "sender", Value::Handle{envelope.sender});
        setIfAny(saved, "peer", envelope.peer);
        setIfAny(saved, "postponed", writer.unhashed(envelope.postponed));
        return saved;
    });
}

std::vector<Messages::Envelope> readEnvelopes(StateReader& reader, Node list) {
    std::vector<Messages::Envelope> envelopes;
    list.forEach([&](Node saved) {
        saved.allow({"actor", "message", "sender", "peer", "postponed"});
        if (const std::optional<ValueKey> payload = reader.readEntry(saved.need("message"))) {
            envelopes.push_back({readHandle(saved["actor"]), readHandle(saved["sender"]),
                                 saved["peer"].count(), *payload, saved["postponed"].flag()});
        }
    });
    return envelopes;
}

}  // namespace

[[gnu::flatten]] GraftStatus Messages::send(GraftActor target, const MessageView& message) {
    const GraftStatus status = checkLive(target);
    return status == GRAFT_OK ? enqueue(target, message) : status;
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

GraftStatus Messages::enqueue(GraftActor target, const MessageView& message) {
    if (const GraftStatus status = checkRoom(); status != GRAFT_OK) {
        return status;
    }
    const std::optional<ValueKey> payload =
        storage_->valueStore().put(storage_->catalog(), message.type, message.payload);
    if (!payload) {
        return valueFailed(message.type);
    }
    storeOrDrop(payload, [&] { queue_.push({target, message.sender, message.peer, *payload}); });
    return GRAFT_OK;
}

bool Messages::mustWait(const Envelope& envelope) const {
    return !entryOf(envelope.payload.type).message || storage_->isStarting(envelope.target);
}

[[gnu::noinline]] bool Messages::arePending() {
    while (parked_ < held_.size() && !entryOf(held_[parked_].payload.type).message) {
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

[[gnu::flatten]] GraftStatus Messages::deliverPass() {
    GraftStatus status = queue_.checkIdle();
    status = status == GRAFT_OK ? invoker_->checkDepth() : status;
    if (status != GRAFT_OK || !arePending()) {
        return status;
    }
    const Invoker::Scope scope(*invoker_);  // The payloads' destructors are plugin code too.
    copiedBytes_ = 0;
    return queue_.deliver([&](const Envelope& envelope) {
        if (const Envelope* far = queue_.upcoming(2 * prefetchDistance)) {
            storage_->actors().prefetch(far->target);
            get<Fanout>().prefetch(queue_.upcoming(prefetchDistance)->target, Hook::onMessage);
        }
        if (mustWait(envelope)) {
            storeOrDrop(envelope.payload, [&] { held_.push_back(envelope); });
        } else {
            errors_->attempt([&] { deliver(envelope); });
            storage_->valueStore().drop(envelope.payload);
        }
    });
}

[[gnu::flatten]] void Messages::deliver(const Envelope& envelope) {
    const MessageView message{envelope.payload.type,
                              storage_->valueStore()[envelope.payload].value(), envelope.sender,
                              envelope.peer, envelope.payload.row};
    if (envelope.target != 0) {
        get<Fanout>().dispatchMessage(envelope.target, message);
    } else {
        broadcast(message);
    }
}

[[gnu::noinline]] void Messages::broadcast(const MessageView& message) {
    get<MessageSubscribers>().list(message.type, receivers_);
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
        } else if (const auto copy = storage_->valueStore().copy(storage_->catalog(),
                                                                 {message.type, message.row})) {
            storeOrDrop(copy, [&] {
                held_.push_back({receiver, message.sender, message.peer, *copy});
            });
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
            storage_->valueStore().drop(envelope.payload);
        }
    }
}

void Messages::postponeRest() {
    for (Envelope& envelope : queue_.queued()) {
        postponed_ += std::exchange(envelope.postponed, true) ? 0U : 1U;
    }
}

void Messages::save(StateWriter& writer) const {
    writer.put("messages", writeEnvelopes(writer, queue_.queued()));
    writer.put("heldMessages", writeEnvelopes(writer, held_));
    writer.put("postponedMessages", writer.unhashed(postponed_));
}

void Messages::restore(StateReader& reader, Node root) {
    queue_.queued() = readEnvelopes(reader, root["messages"]);
    held_ = readEnvelopes(reader, root["heldMessages"]);
    postponed_ = root["postponedMessages"].count();
}

void Messages::forEachValue(const ValueVisitor& visit) {
    visitValues(held_, &Envelope::payload, Role::message, [&](ValueKey& payload, Role role) {
        const TypeIndex before = payload.type;
        visit(payload, role);
        if (payload.type != before) {
            parked_ = 0;
        }
    });
    visitValues(queue_.queued(), &Envelope::payload, Role::message, visit);
}

void Messages::forEachPayload(const std::function<void(ValueKey)>& visit) {
    std::ranges::for_each(held_, std::cref(visit), &Envelope::payload);
    std::ranges::for_each(queue_.queued(), std::cref(visit), &Envelope::payload);
    get<Backlog>().forEachValue([&](ValueKey payload, Role /*role*/) { visit(payload); });
}

}  // namespace graft::host
