#include "dispatch/fanout.hpp"

#include <algorithm>

namespace graft::host {
namespace {

Hook hookFor(const Backlog::Contact& contact) {
    return contact.trigger ? Hook::onTrigger : Hook::onCollision;
}

}  // namespace

void Fanout::tellContact(GraftActor actor, const Backlog::Contact& contact) const {
    tellEach(
        actor, hookFor(contact), [&](Cell /*hearer*/) { return contact.event; },
        [&](const Listener& listener, Cell cell) {
            if (contact.event.phase != GRAFT_CONTACT_STAY) {
                backlog_->keep(listener, cell, contact);
            }
        });
}

void Fanout::tellCorrection(GraftActor actor, GraftVec3 displacement) const {
    const GraftCorrectionEvent event{0, displacement};
    tellEach(
        actor, Hook::onCollisionCorrection, [&](Cell /*hearer*/) { return event; },
        [](const Listener& /*listener*/, Cell /*cell*/) {});
}

void Fanout::tellMarker(GraftActor actor, std::string_view clip, std::string_view marker) const {
    const GraftAnimationEvent event{0, abiText(clip), abiText(marker)};
    tellEach(
        actor, Hook::onAnimationEvent, [&](Cell /*hearer*/) { return event; },
        [&](const Listener& listener, Cell cell) {
            backlog_->keep(listener, cell, Backlog::Marker{std::string(clip), std::string(marker)});
        });
}

void Fanout::tellPreview(GraftActor actor, const Backlog::Preview& preview) const {
    tellEach(
        actor, Hook::onEnvironmentPreview, [&](Cell hearer) { return eventOf(hearer, preview); },
        [&](const Listener& listener, Cell cell) {
            const bool isLoaded = preview.settings && entryOf(preview.settings->type).message;
            backlog_->keep(listener, cell, isLoaded ? preview : Backlog::Preview{preview.on});
        });
}

void Fanout::tellReady(GraftActor actor, const Backlog::Ready& news) const {
    const GraftReadyEvent event{0, news.kind, abiText(news.name)};
    tellEach(
        actor, Hook::onReady, [&](Cell /*hearer*/) { return event; },
        [&](const Listener& listener, Cell cell) { backlog_->keep(listener, cell, news); });
}

GraftPreviewEvent Fanout::eventOf(Cell hearer, const Backlog::Preview& preview) const {
    GraftPreviewEvent event{0, preview.on ? 1U : 0U, 0, nullptr, nullptr};
    if (preview.settings && entryOf(preview.settings->type).message) {
        const TypeEntry& type = entryOf(preview.settings->type);
        const void* settings = storage_->stash()[*preview.settings].value();
        event.type = type.id;
        event.settings = visibleTo(hearer, type, settings);
        event.content = static_cast<const GraftContent*>(settings);
    }
    return event;
}

void Fanout::deliverBacklog() const {
    backlog_->deliver([this](GraftActor actor, Cell cell, const Backlog::Event& event) {
        tellLate(actor, cell, event);
    });
}

void Fanout::tellLate(GraftActor actor, Cell cell, const Backlog::Event& event) const {
    if (const auto* message = std::get_if<Backlog::Message>(&event)) {
        const Letter letter{message->payload.type, storage_->stash()[message->payload].value(),
                            message->sender, message->peer};
        invoker_->call(Hook::onMessage, actor, cell, eventOf(cell, entryOf(letter.type), letter));
    } else if (const auto* contact = std::get_if<Backlog::Contact>(&event)) {
        invoker_->call(hookFor(*contact), actor, cell, contact->event);
    } else if (const auto* passed = std::get_if<Backlog::Marker>(&event)) {
        invoker_->call(Hook::onAnimationEvent, actor, cell,
                       GraftAnimationEvent{0, abiText(passed->clip), abiText(passed->marker)});
    } else if (const auto* preview = std::get_if<Backlog::Preview>(&event)) {
        invoker_->call(Hook::onEnvironmentPreview, actor, cell, eventOf(cell, *preview));
    } else if (const auto* news = std::get_if<Backlog::Ready>(&event)) {
        invoker_->call(Hook::onReady, actor, cell,
                       GraftReadyEvent{0, news->kind, abiText(news->name)});
    }
}

// A type that a build has left out may never return, so nothing waits for that.
bool Fanout::isUnloaded(const Slots::Slot& slot) const {
    const auto isLeftOut = [&](TypeIndex type) { return type != noType && entryOf(type).removed; };
    return !slot.removed && !isLeftOut(slot.data.type) && !isLeftOut(slot.owner) &&
           (backlog_->isUnloaded(slot.data.type) ||
            (slot.owner != noType && backlog_->isUnloaded(slot.owner)));
}

void Fanout::findHearers(Hook hook, std::vector<GraftActor>& actors) const {
    actors.clear();
    storage_->forEachTable([&](const Table& table) {
        const auto addRowsOf = [&](const Column& column) {
            column.forEachRow([&](Row row) { actors.push_back(table.actorAt(row)); });
        };
        for (const Column* column : table.columns().withHook(hook)) {
            addRowsOf(*column);
        }
        for (const std::unique_ptr<Column>& column : table.columns().all()) {
            if (backlog_->isUnloaded(column->type()) && hadHook(column->type(), hook)) {
                addRowsOf(*column);
            }
        }
    });
    std::erase_if(actors, [&](GraftActor actor) { return !storage_->isReachable(actor); });
    std::sort(actors.begin(), actors.end(),
              [](GraftActor left, GraftActor right) { return indexOf(left) < indexOf(right); });
    actors.erase(std::unique(actors.begin(), actors.end()), actors.end());
}

}  // namespace graft::host
