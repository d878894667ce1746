#pragma once

#include "impacts.hpp"
#include "islands.hpp"
#include "overlaps.hpp"
#include "passes.hpp"
#include "sleep.hpp"
#include "solver.hpp"

#include <memory>

namespace graft::physics {

struct Physics;

/// Runs the steps and the rays. Their results follow from the components and the resource alone.
/// What it keeps only spares it looking at bodies that have not changed, so a new Simulation goes
/// on bit for bit as the old one would have.
class Simulation {
public:
    explicit Simulation(common::ErrorLog& errors) : errors_(&errors) {}
    Simulation(const Simulation&) = delete;
    Simulation& operator=(const Simulation&) = delete;

    void step(World world, Physics& state, float dt);
    RayHit castRay(World world, Vec3 from, Vec3 to, const RayFilter& filter);
    ShapeHit castShape(World world, const Outline& outline, Vec3 from, Vec3 to,
                       const RayFilter& filter);

    /// Call these as a frame begins and ends.
    void beginFrame() { isInFrame_ = true; }
    void endFrame() {
        isInFrame_ = false;
        raysSince_.reset();
    }
    /// Makes the next ray read the actor again.
    void noteWritten(Actor actor);

    /// The host ends the contacts of an actor that was off even for a moment. This makes the next
    /// step report those that rest again.
    void noteEnabled(Physics& state, Actor actor);

    /// For when the resource and the components have been overwritten in place. The next step
    /// compares the resource's lists with its copies, and looks again only at what differs.
    void noteRestored() { isRestored_ = true; }

    /// False if a call has failed halfway, or if rays have noted very many changes for a step that
    /// does not come. It is then to be replaced.
    bool isUsable() const { return !isBusy_ && !mirror_.hasBacklog(); }

private:
    void follow(Physics& state);
    void begin(World world, Physics& state);
    void applySettings(World world, Physics& state);
    /// Finds the overlaps of what has changed, and wakes what that concerns. It gives the overlaps
    /// that do not rest.
    const std::vector<Overlap>& takeChanges(World world);
    void trackChildren(World world);
    void refreshForRay(World world);
    /// Gives false, and tells the log, if a point is out of range.
    bool prepareCast(World world, const char* what, Vec3 from, Vec3 to);
    void wakePushed(const Physics& state);
    void endDrops(Drops& drops, float dt);
    void finish(World world, Physics& state);

    common::ErrorLog* errors_;
    Mirror mirror_{*errors_};
    Movers movers_;
    Contacts contacts_{mirror_};
    Sleep sleep_{mirror_, movers_};
    Overlaps overlaps_{mirror_, *errors_};
    JointSolver joints_{mirror_, movers_, *errors_};
    Solver solver_;
    Impacts impacts_{mirror_, movers_};
    Passes passes_{mirror_, *errors_};
    Islands islands_;

    /// The actors whose records may no longer hold.
    std::vector<GraftActor> changed_;
    /// The same, where it is the resource that has changed.
    std::vector<GraftActor> doubted_;
    /// An actor of each record that the last step left in `awake` and `touches`.
    std::vector<GraftActor> active_;
    /// The bodies that have a track.
    std::vector<Proxy*> tracked_;
    /// In a frame: the moment of the latest ray, and the actors with a notified write since.
    std::optional<GraftMoment> raysSince_;
    std::vector<GraftActor> written_;
    bool isInFrame_ = false;
    bool isRestored_ = false;
    bool isBusy_ = false;
};

/// The system, and the resource in which it keeps all that a step takes from earlier ones.
struct Physics {
    /// The pairs that the next step looks at again, sorted. Release 1.0.0 stored only this.
    std::vector<Touch> touches;
    std::vector<Touch> restingTouches;
    /// By handle.
    std::vector<Awake> awake;
    std::vector<Sleeper> sleepers;
    /// The last gravity that was in range. The sleepers fell asleep under it.
    Vec3 gravity;
    /// What the game has asked of the coming steps.
    Pushes pushes;
    Drops drops;

    struct Cache {
        common::ErrorLog errors;
        std::optional<Simulation> simulation;
    };
    Transient<std::unique_ptr<Cache>> cache;

    Simulation& simulation();
    common::ErrorLog& errors();
    void update(World world, const Tick& tick) { simulation().step(world, *this, tick.dt); }
};
GRAFT_TYPE(Physics, "physics.Physics");

}  // namespace graft::physics
