#pragma once

#include "events/backlog.hpp"
#include "events/broadcasts.hpp"
#include "events/contacts.hpp"
#include "events/flow.hpp"
#include "events/markers.hpp"
#include "events/message_subscribers.hpp"
#include "events/messages.hpp"
#include "invoke/clock.hpp"
#include "invoke/journal.hpp"
#include "invoke/random.hpp"
#include "invoke/subsystem_with.hpp"
#include "lifecycle/activity.hpp"
#include "lifecycle/belonging.hpp"
#include "lifecycle/creation.hpp"
#include "lifecycle/drafts.hpp"
#include "lifecycle/edits.hpp"
#include "lifecycle/layer_requests.hpp"
#include "lifecycle/pool_requests.hpp"
#include "lifecycle/scenes.hpp"
#include "lifecycle/scripts.hpp"
#include "tick/swarms.hpp"
#include "tick/systems.hpp"
#include "tick/ticker.hpp"
#include "tick/workers.hpp"
#include "world/by_name.hpp"
#include "world/parking.hpp"
#include "world/plugin_instances.hpp"

namespace graft::host {

/// Owns the storage and the subsystems of one World, and connects them. The subsystems know each
/// other only through their constructors' arguments.
class WorldState {
    /// All that `get` gives. Naming a StateKind here registers it, and the order is that of the
    /// keys in a save: a new kind goes last.
    [[gnu::always_inline]] auto subsystems() {
        return SubsystemRefs(
            // These keep nothing that a save holds.
            observers_, requirements_, ticker_, queries_, systems_, activity_, poolRequests_,
            drafts_, writes_, workers_, parking_, writesByName_, journal_, childIndex_, belonging_,
            // The kinds of state.
            clock_, random_, storage_.layers(), storage_.slots(), prefabs_, pools_, scenes_,
            storage_.actors(), plugins_, prefabs_.parkedEntries(), storage_, swarms_,
            layerRequests_, messages_, subscribers_, timers_, contacts_, markers_, broadcasts_,
            backlog_, edits_, scripts_, creation_, teardown_, membership_, fanout_, peers_, flow_);
    }

public:
    WorldState(Environment& environment, const Catalog& catalog, const WorldTables& tables);
    WorldState(const WorldState&) = delete;
    WorldState& operator=(const WorldState&) = delete;
    ~WorldState();

    /// The last step of a reload: lets the new builds enter.
    void activatePlugins();

    /// Tears down every actor, and has every plugin leave.
    void end();

    Environment& environment() const { return invoker_.environment(); }
    Storage& storage() { return storage_; }
    Errors& errors() { return errors_; }
    Invoker& invoker() { return invoker_; }
    const StateKinds& kinds() const { return kinds_; }

    /// For the code that hands each user the subsystems that it needs.
    template <class Wanted>
    Wanted& get() {
        return static_cast<const SubsystemRef<Wanted>&>(subsystems()).subsystem;
    }

private:
    StateKinds kinds_;
    Storage storage_;
    Errors errors_;
    Clock clock_{errors_};
    Random random_;
    Invoker invoker_;
    Prefabs prefabs_{storage_};
    Pools pools_{storage_, prefabs_};
    MessageSubscribers subscribers_{storage_};

    ChildIndex childIndex_{storage_};
    Subsystem base_{storage_, errors_, invoker_};
    Observers observers_{base_};
    Plans plans_{base_, observers_};
    Requirements requirements_{base_};
    Backlog backlog_{base_};
    Fanout fanout_{base_, backlog_};
    RunningTile runningTile_;
    Ticker ticker_{base_, runningTile_};
    Queries queries_{base_};
    Systems systems_{base_};
    Swarms swarms_{base_};
    Messages messages_{base_, fanout_, subscribers_, backlog_};
    Timers timers_{base_, clock_, fanout_, backlog_};
    Contacts contacts_{base_, clock_, fanout_};
    Markers markers_{base_, fanout_, backlog_};
    Broadcasts broadcasts_{base_, fanout_, backlog_};
    Activity activity_{base_, runningTile_, queries_, timers_, contacts_, backlog_, observers_};
    Teardown teardown_{base_, plans_, observers_, activity_, pools_, backlog_, kinds_};
    Creation creation_{base_, plans_, observers_, activity_, teardown_};
    PoolRequests poolRequests_{base_, requirements_, pools_, prefabs_};
    Drafts drafts_{base_,         requirements_, creation_, queries_,   pools_,
                   poolRequests_, prefabs_,      clock_,    belonging_, childIndex_};
    Membership membership_{base_, requirements_, plans_, creation_, teardown_, backlog_};
    Writes writes_{base_, observers_};
    Edits edits_{base_, requirements_, membership_, writes_, observers_};
    Workers workers_{base_, edits_};
    Scripts scripts_{base_, requirements_, creation_, teardown_, runningTile_, writes_};
    LayerRequests layerRequests_{base_, creation_, activity_, teardown_, broadcasts_};
    Scenes scenes_{base_, drafts_, teardown_, broadcasts_, prefabs_, peers_, childIndex_};
    Peers peers_{base_, scenes_, observers_};
    Belonging belonging_{base_, scenes_, peers_, layerRequests_, childIndex_};
    FlowQueue flow_{base_, clock_};
    Parking parking_{base_, kinds_, pools_, prefabs_};
    PluginInstances plugins_;
    WritesByName writesByName_{base_, writes_, edits_, scripts_, pools_};
    ActiveJournal journal_{invoker_};
};

}  // namespace graft::host
