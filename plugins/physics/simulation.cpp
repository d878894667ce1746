#include "simulation.hpp"

#include "limits.hpp"
#include "pushes.hpp"
#include "rays.hpp"

#include <iterator>
#include <numbers>

namespace graft::physics {
namespace {

Physics::Cache& cacheOf(Physics& state) {
    if (!*state.cache) {
        *state.cache = std::make_unique<Physics::Cache>();
    }
    return **state.cache;
}

void noteForRays(Actor actor) {
    actor.world().resource<Physics>()->simulation().noteWritten(actor);
}

}  // namespace

common::ErrorLog& Physics::errors() {
    return cacheOf(*this).errors;
}

Simulation& Physics::simulation() {
    Cache& kept = cacheOf(*this);
    return kept.simulation && kept.simulation->isUsable() ? *kept.simulation
                                                          : kept.simulation.emplace(kept.errors);
}

void Body::onEnable(Actor self) {
    Physics& state = *self.world().resource<Physics>();
    state.simulation().noteEnabled(state, self);
    state.simulation().noteWritten(self);
}

void Body::onChanged(Actor self, const Change& change) {
    if (change.is<Body>() || change.is<core::Transform>() || change.is<core::Parent>() ||
        change.is<Shapes>() || change.is<OneWay>() || change.is<Joints>() ||
        change.is<ConstantForce>()) {
        noteForRays(self);
    }
}

void Shapes::onEnable(Actor self) {
    noteForRays(self);
}

void Shapes::onDisable(Actor self) {
    noteForRays(self);
}

void OneWay::onEnable(Actor self) {
    noteForRays(self);
}

void OneWay::onDisable(Actor self) {
    noteForRays(self);
}

void Simulation::step(World world, Physics& state, float dt) {
    isBusy_ = true;
    begin(world, state);
    contacts_.addBeginning(takeChanges(world));
    contacts_.check();

    spendPushes(state.pushes, mirror_, movers_, dt);
    joints_.begin(world, dt);
    solver_.solve(movers_, contacts_.all(), joints_, toVec2(state.gravity), dt);
    joints_.finish(world);
    contacts_.addMet(impacts_.resolve(dt));
    contacts_.check();
    islands_.judge(mirror_, movers_, contacts_.all(), dt);

    // From here on the bodies are as the next step will read them, rounded to their components.
    movers_.write(world, mirror_);
    trackChildren(world);
    passes_.find(world, tracked_);
    const std::vector<Overlap>& lasting = takeChanges(world);
    contacts_.addMetIfNew(passes_.atStart());
    contacts_.addMet(passes_.later());
    contacts_.addLasting(lasting);
    contacts_.report(world, dt);
    endDrops(state.drops, dt);
    finish(world, state);
    isBusy_ = false;
}

void Simulation::follow(Physics& state) {
    if (isRestored_) {
        doubted_.insert(doubted_.end(), active_.begin(), active_.end());
        active_.clear();
    }
    sleep_.follow(state.sleepers, state.restingTouches, std::exchange(isRestored_, false),
                  doubted_);
}

void Simulation::begin(World world, Physics& state) {
    follow(state);
    mirror_.refresh(world);
    for (const GraftActor actor : doubted_) {
        if (Proxy* const proxy = mirror_.find(actor)) {
            proxy->needsSearch = true;
        }
    }
    std::ranges::sort(doubted_);
    std::ranges::unique_copy(doubted_, std::back_inserter(changed_));
    doubted_.clear();

    for (const Awake& record : state.awake) {
        Proxy* const proxy = mirror_.find(record.actor.handle());
        sleep_.wake(proxy);
        if (proxy != nullptr && proxy->isAwake) {
            movers_.of(*proxy).record = record;
        }
    }
    wakePushed(state);
    applySettings(world, state);
    contacts_.clear();
    contacts_.addReported(state.touches);
}

void Simulation::wakePushed(const Physics& state) {
    for (const auto& [actor, pushes] : state.pushes) {
        sleep_.wake(mirror_.find(actor.handle()));
    }
    for (const auto& [actor, seconds] : state.drops) {
        Proxy* const proxy = mirror_.find(actor.handle());
        sleep_.wake(proxy);
        if (proxy != nullptr && proxy->isAwake) {
            proxy->drop = Drop::asked;
            movers_.of(*proxy).record.calm = 0;
        }
    }
}

// A body that also stands on solid ground never sinks. It must not fall when it walks on later.
void Simulation::endDrops(Drops& drops, float dt) {
    constexpr float longestDrop = 0.5F;
    for (auto each = drops.begin(); each != drops.end();) {
        const Proxy* const proxy = mirror_.find(each->first.handle());
        each->second += dt;
        const bool goesOn =
            proxy != nullptr && proxy->drop == Drop::sinking && each->second < longestDrop;
        each = goesOn ? std::next(each) : drops.erase(each);
    }
}

void Simulation::applySettings(World world, Physics& state) {
    const Settings& settings = *world.resource<Settings>();
    if (const std::string problem = problemOf(settings); !problem.empty()) {
        errors_->logOnce({world.context(), 0}, "physics.Settings: " + problem);
    } else if (toVec2(settings.gravity) != toVec2(state.gravity)) {
        state.gravity = settings.gravity;
        sleep_.wakeAll();
    }
}

const std::vector<Overlap>& Simulation::takeChanges(World world) {
    mirror_.takeChanged(changed_);
    std::vector<Overlap>& found = overlaps_.find(world, changed_);
    for (const GraftActor actor : changed_) {
        sleep_.review(actor);
    }
    changed_.clear();
    const auto wakeIfSolid = [&](const Pair& pair) {
        if (!pair.trigger) {
            sleep_.wake(pair.first);
            sleep_.wake(pair.second);
        }
    };
    for (const Contact& contact : contacts_.all()) {
        wakeIfSolid(contact.pair);
    }
    for (const Overlap& overlap : found) {
        if (!overlap.pair.trigger && !sleep_.isResting(overlap.pair)) {
            wakeIfSolid(overlap.pair);
        }
    }
    contacts_.addReported(sleep_.takeEnded());
    std::erase_if(found, [&](const Overlap& overlap) { return sleep_.isResting(overlap.pair); });
    return found;
}

// A part that its parent has carried gets a straight track, so that it passes no trigger either.
void Simulation::trackChildren(World world) {
    tracked_.clear();
    for (const Mover& mover : movers_.all()) {
        tracked_.push_back(mover.proxy);
    }
    mirror_.refreshChildren(world, [&](Proxy& child, const Waypoint& from) {
        if (child.isDynamic()) {
            return;
        }
        if (child.mover == Proxy::noMover) {
            tracked_.push_back(&child);
        }
        const double turned = child.track.empty() ? from.angle : child.track.back().angle;
        Waypoint to = child.here();
        to.time = 1;
        to.angle = turned + std::remainder(to.angle - turned, 2 * std::numbers::pi);
        child.track = {from, to};
        mirror_.coverTrack(child);
    });
}

void Simulation::finish(World world, Physics& state) {
    constexpr float leastCorrection = 1e-4F;
    state.awake.clear();
    state.touches.clear();
    active_.clear();
    for (const Mover* const mover : movers_.sorted()) {
        if (const Vec2 push = mover->correction.linear - mover->jointShift;
            push.length() > leastCorrection) {
            world.producers().correct(mover->record.actor.in(world), toVec3(push));
        }
        if (!sleep_.settle(*mover)) {
            state.awake.push_back(mover->record);
            active_.push_back(mover->proxy->actor);
        }
    }
    for (const Contact& contact : contacts_.all()) {
        if (!sleep_.settle(contact)) {
            state.touches.push_back(contact.touch);
            const Pair& pair = contact.pair;
            active_.push_back((pair.first->isAwake ? pair.first : pair.second)->actor);
        }
    }
    for (Proxy* const proxy : tracked_) {
        proxy->track.clear();
    }
    movers_.clear();
}

void Simulation::noteEnabled(Physics& state, Actor actor) {
    isBusy_ = true;
    follow(state);
    if (sleep_.disturb(actor.handle())) {
        doubted_.push_back(actor.handle());
    }
    isBusy_ = false;
}

void Simulation::noteWritten(Actor actor) {
    if (raysSince_ == actor.world().now().value) {
        written_.push_back(actor.handle());
    }
}

// A tile counts as changed until the next flush, so looking at each ray would cost rays times
// bodies. Within a frame each run casts the same rays, and so looks at the same times. Between
// frames an engine may cast rays that no replay repeats, so there each ray looks.
void Simulation::refreshForRay(World world) {
    const GraftMoment now = world.now().value;
    if (raysSince_ != now) {
        written_.clear();
        mirror_.refreshRunning(world);
        raysSince_ = isInFrame_ ? std::optional(now) : std::nullopt;
    }
    for (; !written_.empty(); written_.pop_back()) {
        mirror_.refreshOne({world.context(), written_.back()});
    }
}

bool Simulation::prepareCast(World world, const char* what, Vec3 from, Vec3 to) {
    constexpr float reach = 10 * farthest;
    if (const std::string problem = common::Check()
                                        .between("from", Vec3{from.x, from.y}, -reach, reach)
                                        .between("to", Vec3{to.x, to.y}, -reach, reach)
                                        .problem();
        !problem.empty()) {
        errors_->logOnce({world.context(), 0}, what + problem);
        return false;
    }
    isBusy_ = true;
    refreshForRay(world);
    isBusy_ = false;
    return true;
}

RayHit Simulation::castRay(World world, Vec3 from, Vec3 to, const RayFilter& filter) {
    return prepareCast(world, "a ray's ", from, to) ? firstHit(world, mirror_, from, to, filter)
                                                    : RayHit{};
}

ShapeHit Simulation::castShape(World world, const Outline& outline, Vec3 from, Vec3 to,
                               const RayFilter& filter) {
    constexpr const char* what = "a shape cast's ";
    if (const std::string problem = problemOf(outline); !problem.empty()) {
        errors_->logOnce({world.context(), 0}, what + problem);
        return {};
    }
    return prepareCast(world, what, from, to) ? firstHit(world, mirror_, outline, from, to, filter)
                                              : ShapeHit{};
}

}  // namespace graft::physics
