#pragma once

#include "dispatch/activity.hpp"
#include "dispatch/audience.hpp"
#include "dispatch/backlog.hpp"
#include "dispatch/broadcasts.hpp"
#include "dispatch/clock.hpp"
#include "dispatch/contacts.hpp"
#include "dispatch/creation.hpp"
#include "dispatch/drafts.hpp"
#include "dispatch/edits.hpp"
#include "dispatch/journal.hpp"
#include "dispatch/layer_keeper.hpp"
#include "dispatch/markers.hpp"
#include "dispatch/messages.hpp"
#include "dispatch/parking.hpp"
#include "dispatch/pool_keeper.hpp"
#include "dispatch/random.hpp"
#include "dispatch/residents.hpp"
#include "dispatch/scenes.hpp"
#include "dispatch/scripts.hpp"
#include "dispatch/swarms.hpp"
#include "dispatch/systems.hpp"
#include "dispatch/workers.hpp"

namespace graft::host {

/// One World at work: it owns the storage and the parts that call hooks, and runs them in the order
/// of a frame. The parts know each other only through their constructors' arguments.
class Dispatcher {
public:
    /// `api` is the table that plugins will be given.
    Dispatcher(Environment& environment, const Catalog& catalog, const GraftWorldApi& api);
    Dispatcher(const Dispatcher&) = delete;
    Dispatcher& operator=(const Dispatcher&) = delete;
    ~Dispatcher();

    /// Runs one frame. It fails, after finishing the frame, if a plugin faulted in it.
    Status step(double dt);
    bool inFrame() const { return inFrame_ != 0; }

    /// The last step of a reload: welcomes the builds that have arrived.
    void activatePlugins();

    /// Tears down every actor, and sees off every plugin.
    void end();

    /// Asks the next flush to bring up to date whatever was parked, suspended or newly declared.
    void scheduleCatchUp() noexcept {
        membership_.scheduleCatchUp();
        backlog_.recheck();
    }
    bool isCatchUpDue() const { return membership_.isCatchUpDue(); }

    /// A journal, and the depth of callbacks at which the calls that it hears are made.
    struct JournalPlace {
        Journal* journal = nullptr;
        unsigned depth = 0;
    };

    /// Who is to hear of a call that is made now: null in a frame, and in a callback that a replay
    /// would run again.
    Journal* journal() const {
        return journal_.journal != nullptr && !inFrame() && invoker_.depth() == journal_.depth
                   ? journal_.journal
                   : nullptr;
    }
    void setJournal(Journal* journal) { journal_ = {journal}; }
    JournalPlace exchangeJournal(JournalPlace next) { return std::exchange(journal_, next); }

    /// The clock, with the settings and counts that other parts keep.
    GraftClockState clockState() const;

    Environment& environment() const { return invoker_.environment(); }
    Storage& storage() { return storage_; }
    Errors& errors() { return errors_; }
    Clock& clock() { return clock_; }
    Random& random() { return random_; }
    Invoker& invoker() { return invoker_; }
    Pools& pools() { return pools_; }
    Prefabs& prefabs() { return prefabs_; }
    Audience& audience() { return audience_; }
    Observers& observers() { return observers_; }
    const Requirements& requirements() const { return requirements_; }
    Queries& queries() { return queries_; }
    Backlog& backlog() { return backlog_; }
    Messages& messages() { return messages_; }
    Timers& timers() { return timers_; }
    Contacts& contacts() { return contacts_; }
    Markers& markers() { return markers_; }
    Broadcasts& broadcasts() { return broadcasts_; }
    Activity& activity() { return activity_; }
    Teardown& teardown() { return teardown_; }
    Creation& creation() { return creation_; }
    PoolKeeper& poolKeeper() { return poolKeeper_; }
    Drafts& drafts() { return drafts_; }
    Edits& edits() { return edits_; }
    Scripts& scripts() { return scripts_; }
    Swarms& swarms() { return swarms_; }
    LayerKeeper& layerKeeper() { return layerKeeper_; }
    Scenes& scenes() { return scenes_; }
    Parking& parking() { return parking_; }
    Residents& residents() { return residents_; }

private:
    void runFrame();
    void beginFrame();
    void runPhase(GraftPhase phase, const GraftTick& tick);
    /// The first or the last phase, which has only systems and no flush of its own.
    void runEdge(GraftPhase phase);
    void runFixedStep(const GraftTick& tick);
    void deliverBacklog();
    void deliverMessages();
    void endFrame();
    void flush();

    /// Runs `step` as a zone, and then flushes. A paused World leaves it out.
    template <class Step>
    void unlessPaused(std::string_view name, Step step);

    Storage storage_;
    Errors errors_;
    Clock clock_{errors_};
    Random random_;
    Invoker invoker_;
    Prefabs prefabs_{storage_};
    Pools pools_{storage_};
    Audience audience_{storage_};

    Part part_{storage_, errors_, invoker_};
    Observers observers_{part_};
    Requirements requirements_{part_};
    Backlog backlog_{part_};
    Fanout fanout_{part_, backlog_};
    Ticker ticker_{part_};
    Queries queries_{part_};
    Systems systems_{part_};
    Swarms swarms_{part_};
    Messages messages_{part_, fanout_, audience_, backlog_};
    Timers timers_{part_, clock_, fanout_, backlog_};
    Contacts contacts_{part_, clock_, fanout_};
    Markers markers_{part_, fanout_, backlog_};
    Broadcasts broadcasts_{part_, fanout_, backlog_};
    Activity activity_{part_, ticker_, queries_, timers_, contacts_, backlog_};
    Teardown teardown_{part_, observers_, activity_, pools_, timers_, audience_, backlog_};
    Creation creation_{part_, observers_, activity_, teardown_};
    PoolKeeper poolKeeper_{part_, requirements_, pools_, prefabs_};
    Drafts drafts_{part_, requirements_, creation_, queries_, pools_, poolKeeper_, prefabs_};
    Membership membership_{part_, requirements_, observers_, creation_, teardown_, backlog_};
    Writes writes_{part_, observers_};
    Edits edits_{part_, requirements_, membership_, writes_, observers_};
    Workers workers_{part_, edits_};
    Scripts scripts_{part_, requirements_, creation_, teardown_, ticker_, writes_};
    LayerKeeper layerKeeper_{part_, creation_, activity_, teardown_, broadcasts_};
    Scenes scenes_{part_, drafts_, teardown_, broadcasts_};
    Parking parking_{part_, pools_, prefabs_, messages_, timers_, audience_};
    Residents residents_;
    JournalPlace journal_;
    unsigned inFrame_ = 0;
};

}  // namespace graft::host
