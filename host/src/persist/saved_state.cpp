#include "persist/saved_state.hpp"

#include "persist/spelling.hpp"

namespace graft::host {
namespace {

/// What `layers` leaves out: the freed layers that still matter, and what the next sweep will do.
void writeEmptyLayers(Dispatcher& world, Value& root) {
    const Layers& layers = world.storage().layers();
    Layers::Names freed = layers.freedWithheld();
    for (const Broadcasts::Ready& news : world.broadcasts().ready()) {
        if (news.kind == GRAFT_READY_LAYER && !layers.find(news.name)) {
            freed.insert(news.name);
        }
    }
    setIfAny(root, "freedLayers", listWith(freed, [&](const std::string& name) {
                 return Value::Object{{"name", name}, {"presented", layers.isPresented(name)}};
             }));
    Value::List reserved;
    for (const Layers::Layer& layer : layers.all()) {
        if (layer.reserved) {
            reserved.emplace_back(layer.name);
        }
    }
    setIfAny(root, "reservedLayers", std::move(reserved));
    setIfAny(root, "sweepLayers", layers.isSweepDue());
}

void readEmptyLayers(Layers& layers, Node root) {
    root["freedLayers"].forEach([&](Node saved) {
        saved.allow({"name", "presented"});
        std::string name = readText(saved["name"]);
        if (layers.find(name)) {
            saved.fail(GRAFT_ERROR_BAD_VALUE, "the layer is among the save's layers too");
        } else if (!saved["presented"].flag(true)) {
            layers.restoreFreedWithheld(std::move(name));
        }
    });
    root["reservedLayers"].forEach([&](Node name) {
        if (const std::optional<LayerIndex> index = layers.find(readText(name))) {
            layers[*index].reserved = true;
        } else {
            name.expected("one of the save's layers");
        }
    });
    layers.setSweepDue(root["sweepLayers"].flag());
}

}  // namespace

Value::Object writeState(SaveWriter& writer) {
    Value root;
    writeHoldings(writer, root);
    writeEmptyLayers(writer.world(), root);
    writeQueues(writer, root);
    writeListeners(writer, root);
    Value::Object members = std::move(*root.as<Value::Object>());
    std::ranges::move(writer.manifest(), std::back_inserter(members));
    return members;
}

void readState(SaveReader& reader, Node root) {
    root.allow({"format",
                "version",
                "actors",
                "clock",
                "random",
                "plugins",
                "layers",
                "freedLayers",
                "reservedLayers",
                "sweepLayers",
                "resources",
                "swarms",
                "newestSlot",
                "slots",
                "prefabs",
                "parkedEntries",
                "pools",
                "newestScene",
                "scenes",
                "freeHandles",
                "messages",
                "heldMessages",
                "postponedMessages",
                "subscribers",
                "newestTimer",
                "timers",
                "contacts",
                "contactReports",
                "lapsed",
                "animationEvents",
                "previews",
                "ready",
                "backlog",
                "listeners",
                "edits",
                "pendingSlots",
                "starting",
                "startingNextFrame",
                "dying",
                "catchUp",
                "archetypes",
                "attachedTables",
                "cellDetails",
                "origins",
                "types"});
    readHoldings(reader, root);
    readEmptyLayers(reader.world().storage().layers(), root);
    readQueues(reader, root);
    readListeners(reader, root);
    reader.finish(root);
}

}  // namespace graft::host
