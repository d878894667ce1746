#include "events/broadcasts.hpp"

#include "events/event_values.hpp"
#include "storage/state_copier.hpp"

#include <set>

namespace graft::host {

GraftStatus Broadcasts::preview(bool on, TypeIndex type, const void* settings) {
    if (const GraftStatus status = previews_.checkRoom(); status != GRAFT_OK) {
        return status;
    }
    Preview preview{on};
    if (settings != nullptr) {
        preview.settings = storage_->valueStore().put(storage_->catalog(), type, settings);
        if (!preview.settings) {
            return valueFailed(type);
        }
    }
    storeOrDrop(preview.settings, [&] { previews_.push(preview); });
    return GRAFT_OK;
}

GraftStatus Broadcasts::deliverPreviews() {
    if (const GraftStatus status = invoker_->checkDepth(); status != GRAFT_OK) {
        return status;
    }
    const Invoker::Scope scope(*invoker_);  // The settings' destructors are plugin code too.
    return previews_.deliver([&](const Preview& preview) {
        errors_->attempt([&] {
            get<Fanout>().findReceivers(Hook::onEnvironmentPreview, previewReceivers_);
            for (const GraftActor actor : previewReceivers_) {
                get<Fanout>().dispatchPreview(actor, preview);
            }
        });
        if (preview.settings) {
            storage_->valueStore().drop(*preview.settings);
        }
    });
}

void Broadcasts::clearPreviews() {
    const Invoker::Scope scope(*invoker_);
    get<Backlog>().forgetIf(
        [](const Backlog::Event& event) { return std::holds_alternative<Preview>(event); });
    for (const Preview& preview : previews_.takeAll()) {
        if (preview.settings) {
            storage_->valueStore().drop(*preview.settings);
        }
    }
}

void Broadcasts::deliverTaken() {
    std::vector<GraftActor> receivers;
    for (const Ready& announcement : std::exchange(taken_, {})) {
        if (announcement.kind == GRAFT_READY_LAYER &&
            !storage_->layers().isPresented(announcement.name)) {
            continue;
        }
        get<Fanout>().findReceivers(Hook::onReady, receivers);
        for (const GraftActor actor : receivers) {
            get<Fanout>().dispatchReady(actor, announcement);
        }
    }
}

void Broadcasts::copyState(StateCopier& copier) {
    copier.copy(previews_.queued(), ready_.queued());
}

void Broadcasts::save(StateWriter& writer) const {
    const auto describe = [&](const auto& event) { return writeEvent(writer, event); };
    writer.put("previews", writer.list(previews_.queued(), describe));
    writer.put("ready", writer.list(ready_.queued(), describe));
}

void Broadcasts::restore(StateReader& reader, Node root) {
    root["previews"].forEach([&](Node saved) {
        saved.allow({"on", "settings"});
        previews_.push(readPreview(reader, saved));
    });
    std::set<std::string> freedLayers;
    root["freedLayers"].forEach([&](Node layer) { freedLayers.insert(readText(layer["name"])); });
    root["ready"].forEach([&](Node saved) {
        saved.allow({"kind", "name"});
        const Ready announcement = readReady(saved);
        if (announcement.kind == GRAFT_READY_LAYER && !storage_->layers().find(announcement.name) &&
            !freedLayers.contains(announcement.name)) {
            saved["name"].expected("one of the save's layers");
        }
        ready_.push(announcement);
    });
}

void Broadcasts::forEachValue(const ValueVisitor& visit) {
    for (Preview& preview : previews_.queued()) {
        if (preview.settings) {
            visit(*preview.settings, Role::message);
        }
    }
    std::erase_if(previews_.queued(), [](const Preview& preview) {
        return preview.settings && preview.settings->type == noType;
    });
}

}  // namespace graft::host
