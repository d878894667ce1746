#include "dispatch/messages.hpp"

namespace graft::host {
namespace {

constexpr std::size_t maxQueued = std::size_t{1} << 22U;

}  // namespace

GraftStatus Messages::send(GraftActor target, TypeIndex type, const void* payload,
                           GraftActor sender) {
    if (!activity_->isLive(target)) {
        return errors_->fail(storage_->actors().isAlive(target) ? GRAFT_ERROR_NOT_LIVE
                                                                : GRAFT_ERROR_STALE_HANDLE);
    }
    if (queued_.size() >= maxQueued) {
        return errors_->fail(GRAFT_ERROR_OVER_LIMIT, maxQueued, " messages are queued already");
    }
    const std::optional<Stashed> stashed =
        storage_->stash().put(storage_->catalog(), type, payload);
    if (!stashed) {
        return errors_->fail(
            valueOperationFailed(storage_->catalog().type(type).prototype->type()));
    }
    queued_.push_back({target, sender, *stashed});
    return GRAFT_OK;
}

void Messages::deliverPass() {
    const Invoker::Scope scope(*invoker_);  // The payloads' destructors are plugin code too.
    delivering_.swap(queued_);
    for (const Envelope& envelope : delivering_) {
        if (!storage_->catalog().type(envelope.payload.type).message) {
            parked_.push_back(envelope);
            continue;
        }
        if (activity_->isLive(envelope.target)) {
            deliver(envelope);
        }
        storage_->stash().drop(envelope.payload);
    }
    delivering_.clear();
}

void Messages::unpark() {
    queued_.insert(queued_.begin(), parked_.begin(), parked_.end());
    parked_.clear();
}

void Messages::deliver(const Envelope& envelope) {
    const Catalog& catalog = storage_->catalog();
    const TypeEntry& type = catalog.type(envelope.payload.type);
    const void* payload = storage_->stash()[envelope.payload].value();
    storage_->forEachWithHook(envelope.target, Hook::onMessage, [&](Cell cell) {
        if (cell.state().enabled && activity_->isLive(envelope.target)) {
            const bool declared = invoker_->ownerOf(cell.type()).entry->declared.contains(type.id);
            const GraftMessageEvent event{sizeof(GraftMessageEvent), type.id, abiText(type.name),
                                          declared ? payload : nullptr, envelope.sender};
            invoker_->call(Hook::onMessage, envelope.target, cell,
                           catalog.type(cell.type()).component->onMessage, event);
        }
    });
}

}  // namespace graft::host
