// The events that wait for suspended and unloaded plugins, in a save.
#include "persist/contact_values.hpp"
#include "persist/saved_state.hpp"
#include "persist/spelling.hpp"

namespace graft::host {
namespace {

/// By GraftContactPhase.
constexpr auto contactPhaseNames = std::to_array<std::string_view>({"enter", "stay", "exit"});
/// The hooks by which the entries are told apart.
constexpr auto waitingHookNames =
    std::to_array<std::string_view>({"onMessage", "onCollision", "onTrigger", "onAnimationEvent",
                                     "onEnvironmentPreview", "onReady"});

Value writeMissed(SaveWriter& writer, const Backlog::Message& message) {
    Value saved =
        Value::Object{{"hook", "onMessage"}, {"message", writer.entryOf(message.payload)}};
    setIfAny(saved, "sender", Value::Handle{message.sender});
    setIfAny(saved, "peer", message.peer);
    setIfAny(saved, "timer", message.timer);
    return saved;
}

Value writeMissed(SaveWriter& /*writer*/, const Backlog::Contact& contact) {
    const GraftContactEvent& event = contact.event;
    return Value::Object{{"hook", contact.trigger ? "onTrigger" : "onCollision"},
                         {"phase", std::string(contactPhaseNames[event.phase])},
                         {"other", Value::Handle{event.other}},
                         {"collider", event.collider},
                         {"otherCollider", event.otherCollider},
                         {"point", toValue(event.point)},
                         {"normal", toValue(event.normal)},
                         {"depth", event.depth}};
}

Value writeMissed(SaveWriter& /*writer*/, const Backlog::Marker& passed) {
    return Value::Object{
        {"hook", "onAnimationEvent"}, {"clip", passed.clip}, {"marker", passed.marker}};
}

Value writeMissed(SaveWriter& writer, const Backlog::Preview& preview) {
    return Value::Object{
        {"hook", "onEnvironmentPreview"},
        {"on", preview.on},
        {"settings", preview.settings ? writer.entryOf(*preview.settings) : Value()}};
}

Value writeMissed(SaveWriter& /*writer*/, const Backlog::Ready& news) {
    return Value::Object{
        {"hook", "onReady"}, {"kind", std::string(readyNames[news.kind])}, {"name", news.name}};
}

std::optional<Backlog::Event> readMissed(SaveReader& reader, Node saved) {
    const std::string_view hook = waitingHookNames[readChoice(saved["hook"], waitingHookNames)];
    if (hook == "onMessage") {
        saved.allow({"hook", "message", "sender", "peer", "timer"});
        const std::optional<Stashed> payload = reader.readEntry(saved.need("message"));
        if (!payload) {
            return std::nullopt;
        }
        return Backlog::Message{*payload, readHandle(saved["sender"]), saved["peer"].count(),
                                saved["timer"].count()};
    }
    if (hook == "onAnimationEvent") {
        saved.allow({"hook", "clip", "marker"});
        return Backlog::Marker{readText(saved["clip"]), readText(saved["marker"])};
    }
    if (hook == "onEnvironmentPreview") {
        saved.allow({"hook", "on", "settings"});
        return Backlog::Preview{saved["on"].flag(), saved["settings"]
                                                        ? reader.readEntry(saved["settings"])
                                                        : std::nullopt};
    }
    if (hook == "onReady") {
        saved.allow({"hook", "kind", "name"});
        return Backlog::Ready{static_cast<GraftReadyKind>(readChoice(saved["kind"], readyNames)),
                              readText(saved["name"])};
    }
    saved.allow(
        {"hook", "phase", "other", "collider", "otherCollider", "point", "normal", "depth"});
    return Backlog::Contact{
        hook == "onTrigger",
        {0, static_cast<GraftContactPhase>(readChoice(saved["phase"], contactPhaseNames)),
         readHandle(saved["other"]), saved["collider"].count32(), saved["otherCollider"].count32(),
         readVector(saved["point"]), readVector(saved["normal"]), readFloat(saved["depth"])}};
}

}  // namespace

void writeBacklog(SaveWriter& writer, Value& root) {
    setIfAny(root, "backlog", listWith(writer.world().backlog().list(), [&](const auto& entry) {
                 const Backlog::Listener& listener = entry.first;
                 Value saved = Value::Object{{"actor", Value::Handle{listener.actor}}};
                 setIfAny(saved, "slot", listener.slot);
                 setIfAny(saved, "component",
                          listener.slot == 0 ? writer.nameOf(listener.type) : "");
                 saved.set("event",
                           std::visit([&](const auto& event) { return writeMissed(writer, event); },
                                      *entry.second));
                 return saved;
             }));
}

void readBacklog(SaveReader& reader, Node root) {
    root["backlog"].forEach([&](Node saved) {
        saved.allow({"actor", "slot", "component", "event"});
        const GraftActor actor = reader.actorOf(saved["actor"]);
        if (saved && reader.world().storage().actors()[actor].stage != Stage::started) {
            saved["actor"].expected("an actor that has started");
        }
        const GraftSlot slot = saved["slot"].count();
        const TypeIndex type = slot == 0 ? reader.typeOf(saved.need("component")) : noType;
        if (auto event = readMissed(reader, saved.need("event")); event && saved) {
            reader.world().backlog().restore({actor, slot, type}, std::move(*event));
        }
    });
}

void writeListeners(SaveWriter& writer, Value& root) {
    const Storage& storage = writer.world().storage();
    std::map<std::string, Hooks> byName;
    storage.forEachTable([&](const Table& table) {
        for (const std::unique_ptr<Column>& column : table.columns().all()) {
            const Hooks hooks = writer.world().backlog().hooksOf(column->type());
            if (hooks.any() && column->size() != 0) {
                byName[writer.nameOf(column->type())] = hooks;
            }
        }
    });
    setIfAny(root, "listeners", listWith(byName, [](const auto& entry) {
                 Value::List names;
                 for (std::size_t hook = 0; hook < hookCount; ++hook) {
                     if (entry.second[hook]) {
                         names.emplace_back(std::string(hookNames[hook]));
                     }
                 }
                 return Value::Object{{"type", entry.first}, {"hooks", std::move(names)}};
             }));
}

void readListeners(SaveReader& reader, Node root) {
    root["listeners"].forEach([&](Node saved) {
        saved.allow({"type", "hooks"});
        Hooks hooks;
        saved["hooks"].forEach([&](Node name) { hooks.set(readChoice(name, hookNames)); });
        // Somebody who edits a type out of a save need not find it here too.
        const auto stored = reader.manifest().types.find(readText(saved.need("type")));
        if (stored != reader.manifest().types.end()) {
            reader.world().backlog().restoreHooks(stored->second.index, hooks);
        }
    });
}

}  // namespace graft::host
