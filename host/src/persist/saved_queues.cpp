#include "persist/contact_values.hpp"
#include "persist/saved_state.hpp"
#include "persist/spelling.hpp"

namespace graft::host {
namespace {

/// Each by the value of its enum.

constexpr auto reportNames = std::to_array<std::string_view>({"touch", "separate", "correct"});
constexpr auto editNames = std::to_array<std::string_view>({"add", "set", "clone", "remove"});

template <class Choice>
Value choiceOf(std::span<const std::string_view> names, Choice choice) {
    return std::string(names[static_cast<std::size_t>(choice)]);
}

Value writeEnvelopes(SaveWriter& writer, const std::vector<Messages::Envelope>& envelopes) {
    return listWith(envelopes, [&](const Messages::Envelope& envelope) {
        Value saved = Value::Object{{"actor", Value::Handle{envelope.target}},
                                    {"message", writer.entryOf(envelope.payload)}};
        setIfAny(saved, "sender", Value::Handle{envelope.sender});
        setIfAny(saved, "peer", envelope.peer);
        setIfAny(saved, "postponed", envelope.postponed);
        return saved;
    });
}

std::vector<Messages::Envelope> readEnvelopes(SaveReader& reader, Node list) {
    std::vector<Messages::Envelope> envelopes;
    list.forEach([&](Node saved) {
        saved.allow({"actor", "message", "sender", "peer", "postponed"});
        if (const std::optional<Stashed> payload = reader.readEntry(saved.need("message"))) {
            envelopes.push_back({readHandle(saved["actor"]), readHandle(saved["sender"]),
                                 saved["peer"].count(), *payload, saved["postponed"].flag()});
        }
    });
    return envelopes;
}

Value writeSubscribers(SaveWriter& writer) {
    Dispatcher& world = writer.world();
    Value::Object byType;
    std::vector<GraftActor> actors;
    for (std::size_t index = 0; index < world.storage().catalog().types().size(); ++index) {
        world.audience().list(static_cast<TypeIndex>(index), actors);
        if (!actors.empty()) {
            byType.push_back(
                {writer.nameOf(static_cast<TypeIndex>(index)), writer.numbers(actors)});
        }
    }
    std::ranges::sort(byType, {}, &Value::Member::name);
    return listWith(byType, [](const Value::Member& each) {
        return Value::Object{{"type", each.name}, {"actors", each.value}};
    });
}

void readSubscribers(SaveReader& reader, Node saved) {
    saved.allow({"type", "actors"});
    const TypeIndex type = reader.typeOf(saved.need("type"));
    for (const GraftActor actor : SaveReader::readHandles(saved["actors"])) {
        if (reader.world().storage().actors().find(actor) != nullptr) {
            reader.world().audience().add(actor, type);
        }
    }
}

Value writeTimers(SaveWriter& writer) {
    return listWith(writer.world().timers().all(), [&](const auto& entry) {
        const auto& [key, timer] = entry;
        Value saved = Value::Object{{"actor", Value::Handle{key.first}},
                                    {"id", key.second},
                                    {"due", timer.due},
                                    {"message", writer.entryOf(timer.payload)}};
        setIfAny(saved, "interval", timer.interval);
        setIfAny(saved, "sender", Value::Handle{timer.sender});
        setIfAny(saved, "peer", timer.peer);
        setIfAny(saved, "waiting", timer.waiting);
        setIfAny(saved, "late", timer.late);
        return saved;
    });
}

void readTimer(SaveReader& reader, Node saved) {
    saved.allow({"actor", "id", "due", "message", "interval", "sender", "peer", "waiting", "late"});
    const GraftActor actor = reader.actorOf(saved["actor"]);
    const std::optional<Stashed> payload = reader.readEntry(saved.need("message"));
    if (payload &&
        !reader.world().timers().restore(
            actor, saved["id"].count(),
            {saved["due"].count(2 * endOfTime), saved["interval"].count(toFlicks(longestSeconds)),
             readHandle(saved["sender"]), saved["peer"].count(), *payload, saved["waiting"].flag(),
             saved["late"].flag()})) {
        saved.fail(GRAFT_ERROR_BAD_VALUE, "the id is there twice, or is beyond newestTimer");
    }
}

void writeContacts(SaveWriter& writer, Value& root) {
    const Contacts& contacts = writer.world().contacts();
    setIfAny(root, "contacts", listWith(contacts.pairs(), [](const auto& entry) {
                 const Contacts::Pair& pair = entry.second;
                 Value saved = toValue(pair.contact);
                 saved.set("staysFrom", pair.staysFrom);
                 setIfAny(saved, "ended", pair.ended);
                 setIfAny(saved, "firstIsOwedExit", pair.owedExit[0]);
                 setIfAny(saved, "secondIsOwedExit", pair.owedExit[1]);
                 return saved;
             }));
    setIfAny(root, "contactReports",
             listWith(contacts.queued(), [](const Contacts::Report& report) {
                 Value saved = toValue(report.contact);
                 saved.set("kind", choiceOf(reportNames, report.kind));
                 return saved;
             }));
    setIfAny(root, "lapsed", writer.numbers(contacts.lapsed()));
}

void readContacts(Contacts& contacts, Node root) {
    root["contacts"].forEach([&](Node saved) {
        saved.allow({"first", "second", "point", "normal", "depth", "staysFrom", "ended",
                     "firstIsOwedExit", "secondIsOwedExit"});
        contacts.restore(
            Contacts::Pair{readContact(saved),
                           saved["staysFrom"].count(),
                           saved["ended"].flag(),
                           {saved["firstIsOwedExit"].flag(), saved["secondIsOwedExit"].flag()}});
    });
    root["contactReports"].forEach([&](Node saved) {
        saved.allow({"first", "second", "point", "normal", "depth", "kind"});
        contacts.restore(Contacts::Report{
            static_cast<Contacts::Report::Kind>(readChoice(saved["kind"], reportNames)),
            readContact(saved)});
    });
    contacts.restoreLapsed(SaveReader::readHandles(root["lapsed"]));
}

void writeOtherEvents(SaveWriter& writer, Value& root) {
    Dispatcher& world = writer.world();
    setIfAny(root, "animationEvents",
             listWith(world.markers().queued(), [](const Markers::Passed& passed) {
                 return Value::Object{{"actor", Value::Handle{passed.actor}},
                                      {"clip", std::string(passed.clip)},
                                      {"marker", std::string(passed.marker)}};
             }));
    setIfAny(root, "previews", listWith(world.broadcasts().previews(), [&](const auto& preview) {
                 return Value::Object{
                     {"on", preview.on},
                     {"settings", preview.settings ? writer.entryOf(*preview.settings) : Value()}};
             }));
    setIfAny(
        root, "ready", listWith(world.broadcasts().ready(), [](const Broadcasts::Ready& news) {
            return Value::Object{{"kind", choiceOf(readyNames, news.kind)}, {"name", news.name}};
        }));
}

void readOtherEvents(SaveReader& reader, Node root) {
    Dispatcher& world = reader.world();
    root["animationEvents"].forEach([&](Node saved) {
        saved.allow({"actor", "clip", "marker"});
        world.markers().enqueue(readHandle(saved["actor"]), readText(saved["clip"]),
                                readText(saved["marker"]));
    });
    root["previews"].forEach([&](Node saved) {
        saved.allow({"on", "settings"});
        world.broadcasts().restore({saved["on"].flag(), saved["settings"]
                                                            ? reader.readEntry(saved["settings"])
                                                            : std::nullopt});
    });
    std::set<std::string> freedLayers;
    root["freedLayers"].forEach([&](Node layer) { freedLayers.insert(readText(layer["name"])); });
    root["ready"].forEach([&](Node saved) {
        saved.allow({"kind", "name"});
        const auto kind = static_cast<GraftReadyKind>(readChoice(saved["kind"], readyNames));
        const std::string name = readText(saved["name"]);
        if (kind == GRAFT_READY_LAYER && !world.storage().layers().find(name) &&
            !freedLayers.contains(name)) {
            saved["name"].expected("one of the save's layers");
        }
        world.broadcasts().announce(kind, name);
    });
}

void writeDeferred(SaveWriter& writer, Value& root) {
    Dispatcher& world = writer.world();
    setIfAny(root, "edits", listWith(world.edits().queued(), [&](const Edits::Edit& edit) {
                 return Value::Object{
                     {"kind", choiceOf(editNames, edit.kind)},
                     {"actor", Value::Handle{edit.actor}},
                     {"type", writer.nameOf(edit.type)},
                     {"component", edit.value ? writer.entryOf(*edit.value) : Value()}};
             }));
    setIfAny(root, "pendingSlots", listWith(world.scripts().pending(), [](Scripts::Pending slot) {
                 return Value::Object{{"actor", Value::Handle{slot.first}}, {"id", slot.second}};
             }));
    setIfAny(root, "starting", writer.numbers(world.creation().waiting()));
    setIfAny(root, "startingNextFrame", writer.numbers(world.creation().nextFrame()));
    setIfAny(root, "dying", writer.numbers(world.teardown().dying()));
    const bool anyAsleep =
        std::ranges::any_of(world.invoker().contexts(),
                            [](const Context* context) { return context->build->isSuspended(); });
    setIfAny(root, "catchUp", world.isCatchUpDue() || anyAsleep);
}

void readEdit(SaveReader& reader, Node saved) {
    saved.allow({"kind", "actor", "type", "component"});
    using EditKind = Edits::Edit::Kind;
    const Edits::Edit edit{
        static_cast<EditKind>(readChoice(saved["kind"], editNames)), readHandle(saved["actor"]),
        reader.typeOf(saved.need("type")),
        saved["component"] ? reader.readEntry(saved["component"]) : std::nullopt};
    if (edit.value ? edit.value->type != edit.type
                   : edit.kind == EditKind::set || edit.kind == EditKind::clone) {
        saved.fail(GRAFT_ERROR_BAD_VALUE, "the edit needs a component of its type");
    }
    reader.world().edits().restore(edit);
}

void readDeferred(SaveReader& reader, Node root) {
    Dispatcher& world = reader.world();
    for (const GraftActor actor : SaveReader::readHandles(root["dying"])) {
        if (world.storage().actors().isAlive(actor)) {
            world.teardown().restore(actor);
        }
    }
    root["edits"].forEach([&](Node saved) { readEdit(reader, saved); });
    root["pendingSlots"].forEach([&](Node saved) {
        saved.allow({"actor", "id"});
        world.scripts().restore({readHandle(saved["actor"]), saved["id"].count()});
    });
    world.creation().restore(SaveReader::readHandles(root["starting"]),
                             SaveReader::readHandles(root["startingNextFrame"]));
    if (root["catchUp"].flag()) {
        world.scheduleCatchUp();
    }
}

}  // namespace

void writeQueues(SaveWriter& writer, Value& root) {
    Dispatcher& world = writer.world();
    setIfAny(root, "messages", writeEnvelopes(writer, world.messages().queued()));
    setIfAny(root, "heldMessages", writeEnvelopes(writer, world.messages().held()));
    setIfAny(root, "postponedMessages", world.messages().postponed());
    setIfAny(root, "subscribers", writeSubscribers(writer));
    setIfAny(root, "newestTimer", world.timers().newest());
    setIfAny(root, "timers", writeTimers(writer));
    writeContacts(writer, root);
    writeOtherEvents(writer, root);
    writeBacklog(writer, root);
    writeDeferred(writer, root);
}

void readQueues(SaveReader& reader, Node root) {
    Dispatcher& world = reader.world();
    const std::vector<Messages::Envelope> queued = readEnvelopes(reader, root["messages"]);
    world.messages().restore(readEnvelopes(reader, root["heldMessages"]), queued,
                             root["postponedMessages"].count());
    root["subscribers"].forEach([&](Node saved) { readSubscribers(reader, saved); });
    world.timers().setNewest(root["newestTimer"].count(mostIds));
    root["timers"].forEach([&](Node saved) { readTimer(reader, saved); });
    readContacts(world.contacts(), root);
    readOtherEvents(reader, root);
    readBacklog(reader, root);
    readDeferred(reader, root);
}

}  // namespace graft::host
