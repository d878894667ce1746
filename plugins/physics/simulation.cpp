#include "simulation.hpp"

#include "limits.hpp"

namespace graft::physics {
namespace {

class FirstHit final : public b2RayCastCallback {
public:
    FirstHit(World world, const RayFilter& filter) : world_(world), filter_(filter) {}

    const RayHit& hit() const { return hit_; }

    float ReportFixture(b2Fixture* fixture, const b2Vec2& point, const b2Vec2& normal,
                        float fraction) override {
        constexpr float ignoreFixture = -1;
        const Actor actor(world_.context(), Proxy::of(*fixture).actor());
        if (filter_.except == actor ||
            (fixture->GetFilterData().categoryBits & filter_.mask) == 0 ||
            (fixture->IsSensor() && !filter_.hitsTriggers) || !actor.live() ||
            !actor.enabled<Body>()) {
            return ignoreFixture;
        }
        hit_ = {actor, Proxy::indexOf(*fixture), fromBox2d(point), fromBox2d(normal), fraction};
        return fraction;
    }

private:
    World world_;
    RayFilter filter_;
    RayHit hit_;
};

/// A child that is not dynamic is a part of the moving body above it, if there is one.
GraftActor carrierOf(Actor actor) {
    GraftActor carrier = 0;
    const Body* body = actor.get<const Body>();
    for (int level = 0;
         level < core::mostAncestors && (body == nullptr || body->motion != Motion::dynamic);
         ++level) {
        const auto* parent = actor.get<const core::Parent>();
        if (parent == nullptr) {
            break;
        }
        actor = parent->actor.in(actor.world());
        body = actor.get<const Body>();
        carrier = body != nullptr && body->motion != Motion::fixed ? actor.handle() : carrier;
    }
    return carrier;
}

void noteChangeOf(Actor actor) {
    actor.world().resource<Physics>()->simulation().noteChange(actor);
}

}  // namespace

void Body::onEnable(Actor self) {
    noteChangeOf(self);
}

void Body::onChanged(Actor self, const Change& change) {
    if (change.is<Body>() || change.is<core::Transform>() || change.is<core::Parent>()) {
        noteChangeOf(self);
    }
}

Simulation::Simulation() {
    world_.SetContactListener(&finder_);
    world_.SetContactFilter(&finder_);
}

void Simulation::step(World world, float dt, std::vector<Touch>& touches) {
    constexpr int velocityIterations = 8;
    constexpr int positionIterations = 3;
    applySettings(world);
    mirrorAll(world);
    for (auto& [actor, proxy] : proxies_) {
        proxy.beginStep();
    }
    finder_.beginStep(dt);
    world_.Step(dt, velocityIterations, positionIterations);
    writeBack(world);
    finder_.report(world, proxies_, touches);
    for (const auto& [actor, proxy] : proxies_) {
        if (proxy.correction() != Vec3{}) {
            world.producers().correct({world.context(), actor}, proxy.correction());
        }
    }
}

void Simulation::applySettings(World world) {
    const Settings& settings = *world.resource<Settings>();
    if (const std::string problem = problemOf(settings); !problem.empty()) {
        errors_.logOnce({world.context(), 0}, "physics.Settings: " + problem);
    } else if (toBox2d(settings.gravity) != world_.GetGravity()) {
        world_.SetGravity(toBox2d(settings.gravity));
        for (b2Body* body = world_.GetBodyList(); body != nullptr; body = body->GetNext()) {
            body->SetAwake(true);
        }
    }
}

void Simulation::mirrorAll(World world) {
    ++passes_;
    world.each([&](Actor actor, const Body& body, const core::Transform* local,
                   const core::Parent* parent) {
        if (local != nullptr) {
            mirror(actor, body, parent != nullptr ? core::worldTransform(actor) : *local,
                   parent != nullptr ? carrierOf(actor) : 0);
        }
    });
    std::erase_if(proxies_, [&](const auto& entry) { return entry.second.lastPass != passes_; });
    changed_.clear();
    allChanged_ = false;
}

void Simulation::mirror(Actor actor, const Body& body, const core::Transform& pose,
                        GraftActor carrier) {
    auto proxy = proxies_.find(actor.handle());
    const bool isNear =
        std::abs(pose.position.x) <= farthest && std::abs(pose.position.y) <= farthest;
    if (proxy == proxies_.end() || !isNear || !proxy->second.isCurrent(body, pose)) {
        const std::string own = problemOf(body);
        if (const std::string problem = own.empty() ? problemOf(body, pose) : own;
            !problem.empty()) {
            errors_.logOnce(actor, (own.empty() ? "core.Transform: " : "physics.Body: ") + problem +
                                       "; the body is left out meanwhile");
            proxies_.erase(actor.handle());
            return;
        }
        proxy = proxies_.try_emplace(actor.handle(), world_, actor.handle()).first;
        proxy->second.read(body, pose);
    }
    proxy->second.setCarrier(carrier);
    proxy->second.lastPass = passes_;
}

void Simulation::writeBack(World world) {
    // Children come later, since their Transforms are relative to where their parents end up.
    for (const bool children : {false, true}) {
        const auto write = [&](Actor actor, const Body& body, const core::Parent* parent) {
            const auto proxy = (parent != nullptr) == children && body.motion != Motion::fixed
                                   ? proxies_.find(actor.handle())
                                   : proxies_.end();
            if (proxy != proxies_.end()) {
                proxy->second.write(actor, body, parent);
            }
        };
        world.each(write);
    }
}

void Simulation::noteChange(Actor actor) {
    allChanged_ = allChanged_ || changed_.size() > proxies_.size();
    if (!allChanged_) {
        changed_.push_back(actor.handle());
    }
}

RayHit Simulation::castRay(World world, Vec3 from, Vec3 to, const RayFilter& filter) {
    constexpr float reach = 10 * farthest;
    if (const std::string problem = common::Check()
                                        .between("from", Vec3{from.x, from.y}, -reach, reach)
                                        .between("to", Vec3{to.x, to.y}, -reach, reach)
                                        .problem();
        !problem.empty()) {
        errors_.logOnce({world.context(), 0}, "a ray's " + problem);
        return {};
    }
    if (allChanged_) {
        mirrorAll(world);
    }
    for (; !changed_.empty(); changed_.pop_back()) {
        const Actor actor(world.context(), changed_.back());
        if (actor.live() && actor.enabled<Body>()) {
            mirror(actor, *actor.get<const Body>(), core::worldTransform(actor), carrierOf(actor));
        }
    }
    const float length = (toBox2d(to) - toBox2d(from)).Length();
    FirstHit first(world, filter);
    if (length > 1e-6F) {
        world_.RayCast(&first, toBox2d(from), toBox2d(to));
    }
    RayHit hit = first.hit();
    hit.distance *= length;
    return hit;
}

}  // namespace graft::physics
