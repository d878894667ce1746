#include "persist/saved_state.hpp"

namespace graft::host {

Value::Object writeState(SaveWriter& writer) {
    Value root;
    writeHoldings(writer, root);
    writeQueues(writer, root);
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
    readQueues(reader, root);
    reader.finish(root);
}

}  // namespace graft::host
