#include "dispatch/messages.hpp"

namespace graft::host {
namespace {

/// Targets lie anywhere in memory. So a delivery asks for the value of the one this many places
/// ahead, and for the record that leads to it as far ahead again.
constexpr std::size_t prefetchDistance = 4;

}  // namespace

[[gnu::flatten]] GraftStatus Messages::send(GraftActor target, const Letter& letter) {
    const GraftStatus status = checkLive(target);
    return status == GRAFT_OK ? enqueue(target, letter) : status;
}

GraftStatus Messages::sendNow(GraftActor target, const Letter& letter) {
    GraftStatus status = checkLive(target);
    status = status == GRAFT_OK ? invoker_->checkDepth() : status;
    if (status == GRAFT_OK && !storage_->isReachable(target)) {
        return errors_->fail(
            GRAFT_ERROR_NOT_LIVE,
            "the actor has not started yet; a message that is sent would wait for that");
    }
    if (status == GRAFT_OK) {
        fanout_->tellMessage(target, letter);
    }
    return status;
}

GraftStatus Messages::setSubscribed(GraftActor actor, TypeIndex type, bool subscribed) {
    const GraftStatus status = checkAlive(actor);
    if (status == GRAFT_OK) {
        subscribed ? audience_->add(actor, type) : audience_->remove(actor, type);
    }
    return status;
}

GraftStatus Messages::enqueue(GraftActor target, const Letter& letter) {
    if (const GraftStatus status = checkRoom(); status != GRAFT_OK) {
        return status;
    }
    const std::optional<Stashed> payload =
        storage_->stash().put(storage_->catalog(), letter.type, letter.payload);
    if (!payload) {
        return valueFailed(letter.type);
    }
    queue_.push({target, letter.sender, letter.peer, *payload});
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
        queue_.putFirst(rest, held_.end());
        held_.erase(rest, held_.end());
    }
    return !queued().empty();
}

[[gnu::flatten]] GraftStatus Messages::deliverPass() {
    GraftStatus status = queue_.checkIdle();
    status = status == GRAFT_OK ? invoker_->checkDepth() : status;
    if (status != GRAFT_OK || !arePending()) {
        return status;
    }
    const Invoker::Scope scope(*invoker_);  // The payloads' destructors are plugin code too.
    return queue_.deliver([&](const Envelope& envelope) {
        if (const Envelope* far = queue_.upcoming(2 * prefetchDistance)) {
            storage_->actors().prefetch(far->target);
            fanout_->prefetch(queue_.upcoming(prefetchDistance)->target, Hook::onMessage);
        }
        if (mustWait(envelope)) {
            held_.push_back(envelope);
        } else {
            deliver(envelope);
            storage_->stash().drop(envelope.payload);
        }
    });
}

void Messages::deliver(const Envelope& envelope) {
    const Letter letter{envelope.payload.type, storage_->stash()[envelope.payload].value(),
                        envelope.sender, envelope.peer, envelope.payload.row};
    if (envelope.target != 0) {
        fanout_->tellMessage(envelope.target, letter);
    } else {
        broadcast(letter);
    }
}

[[gnu::noinline]] void Messages::broadcast(const Letter& letter) {
    audience_->list(letter.type, hearers_);
    const std::uint64_t endings = audience_->endings();
    for (const GraftActor hearer : hearers_) {
        if (audience_->endings() != endings && !audience_->has(hearer, letter.type)) {
            continue;
        }
        if (!storage_->isStarting(hearer)) {
            fanout_->tellMessage(hearer, letter);
        } else if (checkRoom() != GRAFT_OK) {
            warn(errors_->message());
            return;
        } else if (const auto copy =
                       storage_->stash().put(storage_->catalog(), letter.type, letter.payload)) {
            held_.push_back({hearer, letter.sender, letter.peer, *copy});
        } else {
            valueFailed(letter.type);
            warn(errors_->message());
        }
    }
}

void Messages::clear() {
    const Invoker::Scope scope(*invoker_);
    backlog_->forgetIf([](const Backlog::Event& event) {
        const auto* message = std::get_if<Backlog::Message>(&event);
        return message != nullptr && message->timer == 0;
    });
    parked_ = 0;
    for (const std::vector<Envelope>& dropped : {std::exchange(held_, {}), queue_.takeAll()}) {
        for (const Envelope& envelope : dropped) {
            storage_->stash().drop(envelope.payload);
        }
    }
}

void Messages::dropAllOf(TypeIndex type) {
    backlog_->forgetType(type);
    parked_ = 0;
    std::vector<Envelope> queued = queue_.takeAll();
    for (std::vector<Envelope>* envelopes : {&held_, &queued}) {
        std::erase_if(*envelopes, [&](const Envelope& envelope) {
            if (envelope.payload.type == type) {
                storage_->stash().drop(envelope.payload);
            }
            return envelope.payload.type == type;
        });
    }
    queue_.putFirst(queued.begin(), queued.end());
}

void Messages::postponeRest() {
    queue_.forEachQueued([&](Envelope& envelope) {
        postponed_ += std::exchange(envelope.postponed, true) ? 0U : 1U;
    });
}

}  // namespace graft::host
