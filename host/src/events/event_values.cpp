#include "events/event_values.hpp"

#include <algorithm>

namespace graft::host {
namespace {

/// By GraftContactPhase, and by GraftReadyKind.
constexpr auto contactPhaseNames = std::to_array<std::string_view>({"enter", "stay", "exit"});
constexpr auto readyNames = std::to_array<std::string_view>({"scene", "layer"});
static_assert(GRAFT_READY_SCENE == 0 && GRAFT_READY_LAYER == 1);

/// By GraftColliderKind.
constexpr auto colliderNames = std::to_array<std::string_view>({"dynamic", "static", "trigger"});

Value writeCollider(const GraftCollider& collider) {
    return Value::Object{
        {"actor", Value::Handle{collider.actor}},
        {"id", collider.id},
        {"kind",
         std::string(
             colliderNames[std::min<GraftColliderKind>(collider.kind, GRAFT_COLLIDER_TRIGGER)])}};
}

GraftCollider readCollider(Node node) {
    node.allow({"actor", "id", "kind"});
    return {readHandle(node["actor"]), node["id"].count32(),
            static_cast<GraftColliderKind>(readChoice(node["kind"], colliderNames))};
}

Value writeEvent(StateWriter& writer, const Backlog::Message& message) {
    Value saved = Value::Object{{"message", writer.entryOf(message.payload)}};
    setIfAny(saved, "sender", Value::Handle{message.sender});
    setIfAny(saved, "peer", message.peer);
    setIfAny(saved, "timer", message.timer);
    return saved;
}

Value writeEvent(StateWriter& /*writer*/, const Backlog::Contact& contact) {
    const GraftContactEvent& event = contact.event;
    return Value::Object{{"phase", choiceOf(contactPhaseNames, event.phase)},
                         {"other", Value::Handle{event.other}},
                         {"collider", event.collider},
                         {"otherCollider", event.otherCollider},
                         {"point", toValue(event.point)},
                         {"normal", toValue(event.normal)},
                         {"depth", event.depth}};
}

Value writeEvent(StateWriter& /*writer*/, const Backlog::Marker& passed) {
    return Value::Object{{"clip", passed.clip}, {"marker", passed.marker}};
}

}  // namespace

Value toValue(GraftVec3 vector) {
    return Value::List{vector.x, vector.y, vector.z};
}

GraftVec3 readVector(Node node) {
    const std::span<const Value> parts = node.elements();
    if (parts.size() != 3) {
        node.expected("three numbers");
        return {};
    }
    return {readFloat(node.at(parts[0])), readFloat(node.at(parts[1])),
            readFloat(node.at(parts[2]))};
}

Value toValue(const GraftContact& contact) {
    return Value::Object{{"first", writeCollider(contact.first)},
                         {"second", writeCollider(contact.second)},
                         {"point", toValue(contact.point)},
                         {"normal", toValue(contact.normal)},
                         {"depth", contact.depth}};
}

GraftContact readContact(Node node) {
    return {sizeof(GraftContact),      readCollider(node["first"]), readCollider(node["second"]),
            readVector(node["point"]), readVector(node["normal"]),  readFloat(node["depth"])};
}

Value writeEvent(StateWriter& writer, const Backlog::Preview& preview) {
    return Value::Object{
        {"on", preview.on},
        {"settings", preview.settings ? writer.entryOf(*preview.settings) : Value()}};
}

Backlog::Preview readPreview(StateReader& reader, Node saved) {
    return {saved["on"].flag(),
            saved["settings"] ? reader.readEntry(saved["settings"]) : std::nullopt};
}

Value writeEvent(StateWriter& writer, const Backlog::Ready& announcement) {
    const bool isPath = announcement.kind == GRAFT_READY_SCENE;
    return Value::Object{{"kind", choiceOf(readyNames, announcement.kind)},
                         {"name", isPath ? writer.unhashed(announcement.name) : announcement.name}};
}

Backlog::Ready readReady(Node saved) {
    return {static_cast<GraftReadyKind>(readChoice(saved["kind"], readyNames)),
            readText(saved["name"])};
}

Value writeWithHook(StateWriter& writer, const Backlog::Event& event) {
    Value saved = std::visit([&](const auto& each) { return writeEvent(writer, each); }, event);
    Value::Object& members = *saved.as<Value::Object>();
    members.insert(members.begin(), {"hook", choiceOf(hookNames, Backlog::hookOf(event))});
    return saved;
}

std::optional<Backlog::Event> readWithHook(StateReader& reader, Node saved) {
    std::array<std::string_view, Backlog::hooks.size()> names;
    std::ranges::transform(Backlog::hooks, names.begin(),
                           [](Hook each) { return hookNames[indexOf(each)]; });
    const Hook hook = Backlog::hooks[readChoice(saved["hook"], names)];
    if (hook == Hook::onMessage) {
        saved.allow({"hook", "message", "sender", "peer", "timer"});
        const std::optional<ValueKey> payload = reader.readEntry(saved.need("message"));
        if (!payload) {
            return std::nullopt;
        }
        return Backlog::Message{*payload, readHandle(saved["sender"]), saved["peer"].count(),
                                saved["timer"].count()};
    }
    if (hook == Hook::onAnimationEvent) {
        saved.allow({"hook", "clip", "marker"});
        return Backlog::Marker{readText(saved["clip"]), readText(saved["marker"])};
    }
    if (hook == Hook::onEnvironmentPreview) {
        saved.allow({"hook", "on", "settings"});
        return readPreview(reader, saved);
    }
    if (hook == Hook::onReady) {
        saved.allow({"hook", "kind", "name"});
        return readReady(saved);
    }
    saved.allow(
        {"hook", "phase", "other", "collider", "otherCollider", "point", "normal", "depth"});
    return Backlog::Contact{
        hook == Hook::onTrigger,
        {0, static_cast<GraftContactPhase>(readChoice(saved["phase"], contactPhaseNames)),
         readHandle(saved["other"]), saved["collider"].count32(), saved["otherCollider"].count32(),
         readVector(saved["point"]), readVector(saved["normal"]), readFloat(saved["depth"])}};
}

}  // namespace graft::host
