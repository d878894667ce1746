#pragma once

#include <graft/plugins/core.hpp>
#include <graft/plugins/physics.hpp>

#include <box2d/box2d.h>

#include <vector>

namespace graft::physics {

inline b2Vec2 toBox2d(Vec3 vector) {
    return {vector.x, vector.y};
}

inline Vec3 fromBox2d(b2Vec2 vector) {
    return {vector.x, vector.y, 0};
}

/// An actor's Body in Box2D. It remembers what it last read and wrote, and so finds plain writes.
class Proxy {
public:
    Proxy(b2World& world, GraftActor actor) : world_(&world), actor_(actor) {}
    Proxy(const Proxy&) = delete;
    Proxy& operator=(const Proxy&) = delete;
    ~Proxy();

    static Proxy& of(b2Fixture& fixture);
    static std::uint32_t indexOf(b2Fixture& fixture);

    GraftActor actor() const { return actor_; }
    Motion motion() const { return known_.motion; }
    const std::vector<Collider>& colliders() const { return known_.colliders; }
    b2Fixture& fixture(std::uint32_t index) const { return *fixtures_[index]; }

    /// Whether the body and the pose are unchanged, so that there is nothing to check or read.
    bool isCurrent(const Body& body, const core::Transform& pose) const;

    /// The values must have passed `problemOf`.
    void read(const Body& body, const core::Transform& pose);

    /// The body that this body is a part of, or zero. The parts of one body do not collide.
    void setCarrier(GraftActor carrier);
    bool isSameBodyAs(const Proxy& other) const {
        return (carrier_ != 0 ? carrier_ : actor_) ==
               (other.carrier_ != 0 ? other.carrier_ : other.actor_);
    }

    /// Called before and after a step. `write` reaches the Body and the Transform for writing only
    /// if they change, so that a body at rest wakes nobody who watches them.
    void beginStep();
    void write(Actor actor, const Body& body, const core::Parent* parent);

    /// Whether the body was built or has moved since the last call.
    bool takeMoved() { return std::exchange(moved_, false); }
    bool hasMoved() const { return moved_; }

    /// For a contact of this body, before and after the solver has dealt with it.
    void beforeSolving();
    void afterSolving(float dt);

    /// How far the solver has pushed the body out of others in this step.
    Vec3 correction() const { return correction_; }

    /// The latest pass over the World that visited the actor.
    std::uint64_t lastPass = 0;

private:
    bool hasSameBuild(const Body& body, Vec3 scale) const;
    void build(const Body& body, const core::Transform& pose);
    void addFixture(const Collider& collider);
    void setMass(float mass);
    void wakeNeighbours();

    b2World* world_;
    GraftActor actor_;
    GraftActor carrier_ = 0;
    b2Body* body_ = nullptr;
    std::vector<b2Fixture*> fixtures_;
    Body known_;
    core::Transform pose_;
    bool moved_ = true;

    b2Vec2 centreBefore_{0, 0};
    float angleBefore_ = 0;
    bool isInContact_ = false;
    Vec3 correction_;
};

/// Calls `visit(b2Fixture&)` for each fixture whose bounds may overlap those of `fixture`.
template <class Visitor>
void forEachNear(b2Fixture& fixture, Visitor visit) {
    struct Callback final : b2QueryCallback {
        explicit Callback(Visitor& called) : visitor(&called) {}
        bool ReportFixture(b2Fixture* other) override {
            (*visitor)(*other);
            return true;
        }
        Visitor* visitor;
    } callback(visit);
    b2AABB bounds{};
    fixture.GetShape()->ComputeAABB(&bounds, fixture.GetBody()->GetTransform(), 0);
    fixture.GetBody()->GetWorld()->QueryAABB(&callback, bounds);
}

}  // namespace graft::physics
