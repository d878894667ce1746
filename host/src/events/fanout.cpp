#include "events/fanout.hpp"

#include "storage/state_copier.hpp"
#include "storage/state_stream.hpp"

#include <algorithm>
#include <map>

namespace graft::host {
namespace {

Hooks waitingAmong(Hooks hooks) {
    static const Hooks waiting = [] {
        Hooks all;
        for (const Hook hook : Backlog::hooks) {
            all.set(indexOf(hook));
        }
        return all;
    }();
    return hooks & waiting;
}

}  // namespace

[[gnu::flatten, gnu::noinline]] void Fanout::dispatchMessage(GraftActor actor,
                                                             const MessageView& message) const {
    const TypeEntry& type = entryOf(message.type);
    dispatch(
        actor, Hook::onMessage, [&](Cell receiver) { return eventOf(receiver, type, message); },
        [&](const Listener& listener, Cell cell) { get<Backlog>().keep(listener, cell, message); });
}

[[gnu::noinline]] bool Fanout::plan(Route& route, Route::Key key) const {
    const Columns& columns = storage_->table(key.archetype).columns();
    const std::vector<Column*>& receivers = columns.withHook(Hook::onMessage);
    const TypeEntry& entry = entryOf(key.type);
    if (receivers.size() != 1 || columns.hasParked() ||
        visibleTo({receivers.front(), 0}, entry, &route) == nullptr) {
        route.unrouted = key;
        return false;
    }
    route.key = key;
    route.receiver = receivers.front();
    route.owner = &invoker_->ownerOf(Cell(route.receiver, 0));
    route.function =
        route.receiver->code().behaviour->function<decltype(route.function)>(Hook::onMessage);
    route.name = {hookNames[indexOf(Hook::onMessage)], route.receiver->code().name};
    route.event.structSize = sizeof(route.event);
    route.event.type = entry.id;
    route.event.name = abiText(entry.name);
    return true;
}

void Fanout::dispatchContact(GraftActor actor, const Backlog::Contact& contact) const {
    dispatch(
        actor, Backlog::hookOf(contact), [&](Cell /*receiver*/) { return contact.event; },
        [&](const Listener& listener, Cell cell) {
            if (contact.event.phase != GRAFT_CONTACT_STAY) {
                get<Backlog>().keep(listener, cell, contact);
            }
        });
}

void Fanout::dispatchCorrection(GraftActor actor, GraftVec3 displacement) const {
    const GraftCorrectionEvent event{0, displacement};
    dispatch(
        actor, Hook::onCollisionCorrection, [&](Cell /*receiver*/) { return event; },
        [](const Listener& /*listener*/, Cell /*cell*/) {});
}

void Fanout::dispatchMarker(GraftActor actor, std::string_view clip,
                            std::string_view marker) const {
    const GraftAnimationEvent event{0, abiText(clip), abiText(marker)};
    dispatch(
        actor, Hook::onAnimationEvent, [&](Cell /*receiver*/) { return event; },
        [&](const Listener& listener, Cell cell) {
            get<Backlog>().keep(listener, cell,
                                Backlog::Marker{std::string(clip), std::string(marker)});
        });
}

void Fanout::dispatchPreview(GraftActor actor, const Backlog::Preview& preview) const {
    dispatch(
        actor, Hook::onEnvironmentPreview,
        [&](Cell receiver) { return eventOf(receiver, preview); },
        [&](const Listener& listener, Cell cell) {
            const bool isLoaded = preview.settings && entryOf(preview.settings->type).message;
            get<Backlog>().keep(listener, cell, isLoaded ? preview : Backlog::Preview{preview.on});
        });
}

void Fanout::dispatchReady(GraftActor actor, const Backlog::Ready& announcement) const {
    const GraftReadyEvent event{0, announcement.kind, abiText(announcement.name)};
    dispatch(
        actor, Hook::onReady, [&](Cell /*receiver*/) { return event; },
        [&](const Listener& listener, Cell cell) {
            get<Backlog>().keep(listener, cell, announcement);
        });
}

GraftPreviewEvent Fanout::eventOf(Cell receiver, const Backlog::Preview& preview) const {
    GraftPreviewEvent event{0, preview.on ? 1U : 0U, 0, nullptr, nullptr};
    if (preview.settings && entryOf(preview.settings->type).message) {
        const TypeEntry& type = entryOf(preview.settings->type);
        const void* settings = storage_->valueStore()[*preview.settings].value();
        event.type = type.id;
        event.settings = visibleTo(receiver, type, settings);
        event.content = static_cast<const GraftContent*>(settings);
    }
    return event;
}

void Fanout::deliverBacklog() const {
    get<Backlog>().deliver([this](GraftActor actor, Cell cell, const Backlog::Event& event) {
        if (const auto* waiting = std::get_if<Backlog::Message>(&event)) {
            const MessageView message{waiting->payload.type,
                                      storage_->valueStore()[waiting->payload].value(),
                                      waiting->sender, waiting->peer};
            invoker_->call(Hook::onMessage, actor, cell,
                           eventOf(cell, entryOf(message.type), message));
        } else if (const auto* contact = std::get_if<Backlog::Contact>(&event)) {
            invoker_->call(Backlog::hookOf(*contact), actor, cell, contact->event);
        } else if (const auto* passed = std::get_if<Backlog::Marker>(&event)) {
            invoker_->call(Hook::onAnimationEvent, actor, cell,
                           GraftAnimationEvent{0, abiText(passed->clip), abiText(passed->marker)});
        } else if (const auto* preview = std::get_if<Backlog::Preview>(&event)) {
            invoker_->call(Hook::onEnvironmentPreview, actor, cell, eventOf(cell, *preview));
        } else if (const auto* announcement = std::get_if<Backlog::Ready>(&event)) {
            invoker_->call(Hook::onReady, actor, cell,
                           GraftReadyEvent{0, announcement->kind, abiText(announcement->name)});
        }
    });
}

// A type that a build has left out may never return, so no event waits for it.
bool Fanout::isUnloaded(const Slots::Slot& slot) const {
    const auto isLeftOut = [&](TypeIndex type) { return type != noType && entryOf(type).removed; };
    return !slot.removed && !isLeftOut(slot.data.type) && !isLeftOut(slot.owner) &&
           (isUnloaded(slot.data.type) || (slot.owner != noType && isUnloaded(slot.owner)));
}

void Fanout::findReceivers(Hook hook, std::vector<GraftActor>& actors) const {
    actors.clear();
    storage_->forEachTable([&](const Table& table) {
        const auto addRowsOf = [&](const Column& column) {
            column.forEachRow([&](Row row) { actors.push_back(table.actorAt(row)); });
        };
        for (const Column* column : table.columns().withHook(hook)) {
            addRowsOf(*column);
        }
        for (const std::unique_ptr<Column>& column : table.columns().all()) {
            if (isUnloaded(column->type()) && hadHook(column->type(), hook)) {
                addRowsOf(*column);
            }
        }
    });
    std::erase_if(actors, [&](GraftActor actor) { return !storage_->isReachable(actor); });
    std::sort(actors.begin(), actors.end(),
              [](GraftActor left, GraftActor right) { return indexOf(left) < indexOf(right); });
    actors.erase(std::unique(actors.begin(), actors.end()), actors.end());
}

void Fanout::noteNewTypes() {
    hooks_.resize(storage_->catalog().types().size());
    hasUnloadedTypes_ = false;
    for (std::size_t index = 0; index < hooks_.size(); ++index) {
        const auto type = static_cast<TypeIndex>(index);
        const TypeEntry& entry = entryOf(type);
        if (entry.owner != noPlugin) {
            hooks_[type] = entry.behaviour != nullptr ? waitingAmong(entry.behaviour->hooks) : 0;
        }
        hasUnloadedTypes_ = hasUnloadedTypes_ || (entry.prototype && isUnloaded(type));
    }
}

void Fanout::copyState(StateCopier& copier) {
    copier.copy(hooks_, hasUnloadedTypes_);
}

void Fanout::save(StateWriter& writer) const {
    if (!writer.isSaving()) {
        return;  // Hooks describe the code.
    }
    std::map<std::string, Hooks> byName;
    storage_->forEachColumn([&](const Table& /*table*/, const Column& column) {
        if (const Hooks hooks = hooksOf(column.type()); hooks.any() && column.size() != 0) {
            byName[writer.nameOf(column.type())] = hooks;
        }
    });
    writer.put("listeners", writer.list(byName, [](const auto& entry) {
        Value::List names;
        for (std::size_t hook = 0; hook < hookCount; ++hook) {
            if (entry.second[hook]) {
                names.push_back(choiceOf(hookNames, hook));
            }
        }
        return Value::Object{{"type", entry.first}, {"hooks", std::move(names)}};
    }));
}

void Fanout::restore(StateReader& reader, Node root) {
    root["listeners"].forEach([&](Node saved) {
        saved.allow({"type", "hooks"});
        Hooks hooks;
        saved["hooks"].forEach([&](Node name) { hooks.set(readChoice(name, hookNames)); });
        // Somebody who edits a type out of a save need not find it here too.
        if (const std::optional<TypeIndex> type = reader.findType(readText(saved.need("type")))) {
            hooks_.resize(std::max<std::size_t>(hooks_.size(), *type + 1U));
            hooks_[*type] = waitingAmong(hooks);
        }
    });
}

}  // namespace graft::host
