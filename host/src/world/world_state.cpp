#include "world/world_state.hpp"

#include "world/unparking.hpp"

namespace graft::host {

WorldState::WorldState(Environment& environment, const Catalog& catalog, const WorldTables& tables)
    : storage_(catalog, *environment.memory),
      errors_(environment.gate, environment.reserve),
      invoker_(environment, storage_, errors_, clock_),
      plugins_(base_, *this, tables, observers_, systems_) {
    subsystems().addTo(kinds_);
}

WorldState::~WorldState() = default;

void WorldState::activatePlugins() {
    systems_.makeResources();
    for (StateKind* kind : kinds_) {
        kind->noteNewTypes();
    }
    plugins_.activate();
    unparkEntries(base_, prefabs_, requirements_, creation_, edits_, activity_);
    // The steps of a reload or a restore write values without noting each.
    storage_.versions().beginEra(++environment().eras);
    invoker_.collectCrashes();
}

void WorldState::end() {
    drafts_.close();
    drafts_.discardAll();
    // A World may end because memory has run out. Its storage ends the values in any case.
    environment().reserve.releaseAll();
    // The actors of a World that only repeats another's past are that World's, and do not end.
    if (clock_.replaying() != Replaying::silently) {
        errors_.attempt([&] {
            teardown_.destroyAll(storage_.actors().handles());
            teardown_.finishFrame();
        });
    }
    plugins_.leave();
    invoker_.collectCrashes();
}

}  // namespace graft::host
