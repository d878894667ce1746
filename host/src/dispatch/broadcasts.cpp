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
        const auto eventFor = [&](Cell hearer) {
            GraftPreviewEvent event{0, preview.on ? 1U : 0U, 0, nullptr, nullptr};
            if (preview.settings && entryOf(preview.settings->type).message) {
                const TypeEntry& type = entryOf(preview.settings->type);
                event.type = type.id;
                const void* settings = storage_->stash()[*preview.settings].value();
                event.settings = fanout_->visibleTo(hearer, type, settings);
                event.content = static_cast<const GraftContent*>(settings);
            }
            return event;
        };
        fanout_->findHearers(Hook::onEnvironmentPreview, previewHearers_);
        for (const GraftActor actor : previewHearers_) {
            fanout_->tellEach(actor, Hook::onEnvironmentPreview, eventFor);
        }
        if (preview.settings) {
            storage_->stash().drop(*preview.settings);
        }
    });
}

void Broadcasts::clearPreviews() {
    const Invoker::Scope scope(*invoker_);
    for (const Preview& preview : previews_.takeAll()) {
        if (preview.settings) {
            storage_->stash().drop(*preview.settings);
        }
    }
}

void Broadcasts::deliverTaken() {
    std::vector<GraftActor> hearers;
    for (const Ready& news : std::exchange(taken_, {})) {
        const Layers& layers = storage_->layers();
        if (news.kind == GRAFT_READY_LAYER && !layers[*layers.find(news.name)].presented) {
            continue;
        }
        fanout_->findHearers(Hook::onReady, hearers);
        for (const GraftActor actor : hearers) {
            fanout_->tell(actor, Hook::onReady, GraftReadyEvent{0, news.kind, abiText(news.name)});
        }
    }
}

}  // namespace graft::host
