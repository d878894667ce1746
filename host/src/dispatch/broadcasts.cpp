#include "dispatch/broadcasts.hpp"

namespace graft::host {

GraftStatus Broadcasts::preview(bool on, TypeIndex type, const void* settings) {
    if (const GraftStatus status = previews_.checkRoom(); status != GRAFT_OK) {
        return status;
    }
    Preview preview{on};
    if (settings != nullptr) {
        preview.settings = storage_->stash().put(storage_->catalog(), type, settings);
        if (!preview.settings) {
            return valueFailed(type);
        }
    }
    previews_.push(preview);
    return GRAFT_OK;
}

GraftStatus Broadcasts::deliverPreviews() {
    if (const GraftStatus status = invoker_->checkDepth(); status != GRAFT_OK) {
        return status;
    }
    const Invoker::Scope scope(*invoker_);  // The settings' destructors are plugin code too.
    return previews_.deliver([&](const Preview& preview) {
        fanout_->findHearers(Hook::onEnvironmentPreview, previewHearers_);
        for (const GraftActor actor : previewHearers_) {
            fanout_->tellPreview(actor, preview);
        }
        if (preview.settings) {
            storage_->stash().drop(*preview.settings);
        }
    });
}

void Broadcasts::clearPreviews() {
    const Invoker::Scope scope(*invoker_);
    backlog_->forgetIf(
        [](const Backlog::Event& event) { return std::holds_alternative<Preview>(event); });
    for (const Preview& preview : previews_.takeAll()) {
        if (preview.settings) {
            storage_->stash().drop(*preview.settings);
        }
    }
}

void Broadcasts::deliverTaken() {
    std::vector<GraftActor> hearers;
    for (const Ready& news : std::exchange(taken_, {})) {
        if (news.kind == GRAFT_READY_LAYER && !storage_->layers().isPresented(news.name)) {
            continue;
        }
        fanout_->findHearers(Hook::onReady, hearers);
        for (const GraftActor actor : hearers) {
            fanout_->tellReady(actor, news);
        }
    }
}

}  // namespace graft::host
