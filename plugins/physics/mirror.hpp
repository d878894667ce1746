#pragma once

#include "ancestors.hpp"
#include "common/checks.hpp"
#include "joint_index.hpp"
#include "proxy.hpp"

#include <tuple>
#include <unordered_map>
#include <vector>

namespace graft::physics {

/// Keeps a Proxy for each running Body, and its colliders in a tree. It looks only at the actors
/// that may have changed. A pointer to a Proxy lasts until the next refresh.
class Mirror {
public:
    explicit Mirror(common::ErrorLog& errors) : errors_(&errors) {}

    void refresh(World world);
    /// Cheaper than `refresh`, but it may keep the bodies that no longer run.
    void refreshRunning(World world);
    /// Reads one actor, which need not run or have a Body.
    void refreshOne(Actor actor);

    /// Takes what the step has written to a body. Those with a parent wait for `refreshChildren`.
    void noteWritten(Actor actor, Proxy& proxy);
    void noteJointsWritten(Actor actor, Proxy& proxy);
    /// Reads the children that were written or whose ancestors were. It calls
    /// `moved(Proxy&, Waypoint from)` for each that is now in another place.
    template <class Moved>
    void refreshChildren(World world, Moved moved) {
        for (const GraftActor child : takeChildren(world)) {
            Proxy& proxy = *find(child);
            const Waypoint from = proxy.here();
            if (read({world.context(), child}, proxy)) {
                moved(proxy, from);
            }
        }
    }

    /// Adds the actors whose bodies have come, gone or changed since the last call, in any order.
    void takeChanged(std::vector<GraftActor>& actors);
    /// Whether more changes wait to be taken than it would cost to start afresh.
    bool hasBacklog() const;

    /// Null if the actor has no running Body.
    Proxy* find(GraftActor actor);
    Proxy& at(BoundsTree::Item item) { return proxies_[item.proxy]; }
    const BoundsTree& tree() const { return tree_; }
    std::size_t depthOf(const Proxy& proxy) const { return ancestors_.depthOf(proxy.actor); }

    bool hasJoints() const { return !joints_.isEmpty(); }
    /// Calls `visit(Proxy&)` for the bodies that a joint ties to the actor, as JointIndex does.
    template <class Visitor>
    void forEachJoined(GraftActor actor, Visitor visit) {
        if (hasJoints()) {
            joints_.forEachPartner(actor, [&](GraftActor partner) {
                if (Proxy* const proxy = find(partner)) {
                    visit(*proxy);
                }
            });
        }
    }

    /// Makes the tree find the body anywhere on its track.
    void coverTrack(Proxy& proxy);
    /// Tells the tree of a change of `admission` or `isHidden`.
    void updateKinds(const Proxy& proxy);

    static bool isRunning(Actor actor) { return actor.live() && actor.enabled<Body>(); }

private:
    /// Gives how many bodies it has visited, or nothing if the query has failed.
    std::optional<std::size_t> scan(World world, Moment since);
    /// `Further` are the components of Extras::Source, or none.
    template <class... Further>
    std::optional<std::size_t> scanWith(World world, Moment since);
    bool hasGainedExtras(World world);
    template <class... Further>
    void dropStopped(World world, std::size_t running);
    const std::vector<GraftActor>& takeChildren(World world);

    Proxy* findNext(GraftActor actor);
    Proxy& add(GraftActor actor);
    void drop(GraftActor actor);

    /// Each gives whether the body is valid, and in another place.
    bool read(Actor actor, Proxy& proxy);
    bool read(Actor actor, Proxy& proxy, const Body& body, const core::Transform& local,
              const core::Parent* parent);
    /// Gives whether they have changed. The body must then be read too.
    bool readExtras(Actor actor, Proxy& proxy, const Extras::Source& present);
    void indexJoints(Proxy& proxy, const Joints& joints);
    bool check(Actor actor, const Proxy& proxy);
    void insertParts(Proxy& proxy);
    void moveParts(Proxy& proxy);
    void eraseParts(Proxy& proxy);
    void listAsChanged(Proxy& proxy);

    common::ErrorLog* errors_;
    std::vector<Proxy> proxies_;
    std::vector<std::uint32_t> freeSlots_;
    std::unordered_map<GraftActor, std::uint32_t> slots_;
    /// The slot after the one that was last found. Neighbours were mostly added in a row.
    std::size_t next_ = 0;
    BoundsTree tree_;
    JointIndex joints_;

    Ancestors ancestors_;
    std::vector<GraftActor> writtenChildren_;
    std::vector<GraftActor> children_;
    Roster<Body> roster_;
    /// Until an actor has had one of these, scans do not ask for them, which is faster.
    std::tuple<Roster<Shapes>, Roster<OneWay>, Roster<ConstantForce>, Roster<Joints>> withExtras_;
    bool hasSeenExtras_ = false;
    Moment refreshed_;
    std::size_t sizeAtRefresh_ = 0;
    Moment scanned_;
    std::uint32_t scans_ = 0;
    std::vector<GraftActor> changed_;
};

}  // namespace graft::physics
