#include "proxy.hpp"

#include "limits.hpp"

#include <algorithm>
#include <tuple>

namespace graft::physics {
namespace {

float radiansOf(float degrees) {
    return std::remainder(degrees, 360.0F) * core::radiansPerDegree;
}

b2BodyType typeOf(Motion motion) {
    if (motion == Motion::dynamic) {
        return b2_dynamicBody;
    }
    return motion == Motion::kinematic ? b2_kinematicBody : b2_staticBody;
}

auto placeOf(const core::Transform& pose) {
    return std::tuple(pose.position.x, pose.position.y, pose.rotation.z);
}

auto tuningOf(const Body& body) {
    return std::tuple(body.gravityScale, body.drag, body.spinDrag, body.fast);
}

}  // namespace

Proxy::~Proxy() {
    if (body_ != nullptr) {
        world_->DestroyBody(body_);
    }
}

Proxy& Proxy::of(b2Fixture& fixture) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): that is how Box2D keeps a pointer
    return *reinterpret_cast<Proxy*>(fixture.GetBody()->GetUserData().pointer);
}

std::uint32_t Proxy::indexOf(b2Fixture& fixture) {
    return static_cast<std::uint32_t>(fixture.GetUserData().pointer);
}

bool Proxy::hasSameBuild(const Body& body, Vec3 scale) const {
    return body_ != nullptr && body.motion == known_.motion && body.mass == known_.mass &&
           body.keepsAngle == known_.keepsAngle && body.colliders == known_.colliders &&
           scale.x == pose_.scale.x && scale.y == pose_.scale.y;
}

bool Proxy::isCurrent(const Body& body, const core::Transform& pose) const {
    return placeOf(pose) == placeOf(pose_) && body.velocity == known_.velocity &&
           body.spin == known_.spin && tuningOf(body) == tuningOf(known_) &&
           hasSameBuild(body, pose.scale);
}

void Proxy::read(const Body& body, const core::Transform& pose) {
    if (!hasSameBuild(body, pose.scale)) {
        build(body, pose);
    } else if (placeOf(pose) != placeOf(pose_)) {
        wakeNeighbours();
        body_->SetTransform(toBox2d(pose.position), radiansOf(pose.rotation.z));
        wakeNeighbours();
        moved_ = true;
    }
    body_->SetAwake(true);
    body_->SetLinearVelocity(toBox2d(body.velocity));
    body_->SetAngularVelocity(body.keepsAngle ? 0 : body.spin * core::radiansPerDegree);
    body_->SetGravityScale(body.gravityScale);
    body_->SetLinearDamping(body.drag);
    body_->SetAngularDamping(body.spinDrag);
    body_->SetBullet(body.fast);
    known_ = body;
    pose_ = pose;
}

void Proxy::build(const Body& body, const core::Transform& pose) {
    if (body_ != nullptr) {
        world_->DestroyBody(body_);
    }
    b2BodyDef definition;
    definition.type = typeOf(body.motion);
    definition.position = toBox2d(pose.position);
    definition.angle = radiansOf(pose.rotation.z);
    definition.fixedRotation = body.keepsAngle;
    definition.userData.pointer = reinterpret_cast<std::uintptr_t>(this);
    body_ = world_->CreateBody(&definition);
    fixtures_.clear();
    for (const Collider& collider : body.colliders) {
        addFixture(scaled(collider, pose.scale));
    }
    setMass(body.mass);
    wakeNeighbours();
    moved_ = true;
}

void Proxy::addFixture(const Collider& collider) {
    b2CircleShape circle;
    b2PolygonShape box;
    b2FixtureDef definition;
    if (collider.form == Form::circle) {
        circle.m_radius = collider.radius;
        circle.m_p = toBox2d(collider.offset);
        definition.shape = &circle;
    } else {
        box.SetAsBox(collider.width / 2, collider.height / 2, toBox2d(collider.offset),
                     radiansOf(collider.angle));
        definition.shape = &box;
    }
    definition.friction = collider.friction;
    definition.restitution = collider.bounce;
    // Box2D is to make no contacts for a trigger: it would make none with a static body anyway.
    definition.isSensor = collider.trigger;
    definition.filter.categoryBits = collider.groups;
    definition.filter.maskBits = collider.trigger ? 0 : collider.mask;
    definition.userData.pointer = fixtures_.size();
    fixtures_.push_back(body_->CreateFixture(&definition));
}

// Box2D's own sum asserts where a small collider lies far from its body's origin.
void Proxy::setMass(float mass) {
    double area = 0;
    double x = 0;
    double y = 0;
    double moment = 0;
    for (const b2Fixture* fixture : fixtures_) {
        const b2Shape& shape = *fixture->GetShape();
        const bool round = shape.GetType() == b2Shape::e_circle;
        const auto* box = round ? nullptr : static_cast<const b2PolygonShape*>(&shape);
        const b2Vec2 centre =
            round ? static_cast<const b2CircleShape&>(shape).m_p : box->m_centroid;
        const double across =
            round ? shape.m_radius : (box->m_vertices[1] - box->m_vertices[0]).Length();
        const double along =
            round ? shape.m_radius : (box->m_vertices[2] - box->m_vertices[1]).Length();
        const double own = fixture->IsSensor() ? 0 : across * along * (round ? b2_pi : 1);
        area += own;
        x += own * centre.x;
        y += own * centre.y;
        moment +=
            own * ((across * across + along * along) / (round ? 4 : 12) + centre.LengthSquared());
    }
    b2MassData data{mass, {0, 0}, mass};
    if (area > 0) {
        data.center.Set(static_cast<float>(x / area), static_cast<float>(y / area));
        // Box2D subtracts the centre's share again in floats, and the rest must be above zero.
        const double share = data.center.LengthSquared();
        data.I = static_cast<float>(mass * std::max(moment / area, share * 1.001));
    }
    body_->SetMassData(&data);
}

void Proxy::wakeNeighbours() {
    for (b2Fixture* fixture : fixtures_) {
        if (!fixture->IsSensor()) {
            forEachNear(*fixture, [](b2Fixture& other) { other.GetBody()->SetAwake(true); });
        }
    }
}

void Proxy::setCarrier(GraftActor carrier) {
    if (std::exchange(carrier_, carrier) != carrier) {
        for (b2Fixture* fixture : fixtures_) {
            fixture->Refilter();
        }
        moved_ = true;
    }
}

void Proxy::beginStep() {
    centreBefore_ = body_->GetWorldCenter();
    angleBefore_ = body_->GetAngle();
    isInContact_ = false;
    correction_ = {};
}

// An impact in mid-step finds the body already moved. The push that follows is no correction.
void Proxy::beforeSolving() {
    isInContact_ =
        isInContact_ || (motion() == Motion::dynamic && body_->GetWorldCenter() == centreBefore_);
}

void Proxy::afterSolving(float dt) {
    if (std::exchange(isInContact_, false)) {
        const b2Vec2 unforced = centreBefore_ + dt * body_->GetLinearVelocity();
        const b2Vec2 push = body_->GetWorldCenter() - unforced;
        const float noise = 1e-4F + 1e-6F * unforced.Length();
        correction_ = push.Length() > noise ? fromBox2d(push) : Vec3{};
    }
}

void Proxy::write(Actor actor, const Body& body, const core::Parent* parent) {
    if (motion() == Motion::fixed) {
        return;
    }
    known_.velocity = fromBox2d(body_->GetLinearVelocity());
    known_.spin = body_->GetAngularVelocity() / core::radiansPerDegree;
    if (body.velocity != known_.velocity || body.spin != known_.spin) {
        Body& changed = *actor.get<Body>();
        changed.velocity = known_.velocity;
        changed.spin = known_.spin;
    }
    const float turn = (body_->GetAngle() - angleBefore_) / core::radiansPerDegree;
    if (body_->GetWorldCenter() == centreBefore_ && turn == 0) {
        return;
    }
    core::Transform& local = *actor.get<core::Transform>();
    const Vec3 position{body_->GetPosition().x, body_->GetPosition().y, pose_.position.z};
    if (turn != 0) {
        local.rotation.z = std::remainder(local.rotation.z + turn, 360.0F);
    }
    if (parent != nullptr && parent->actor) {
        // Applies only the body's own movement. If the parent has moved too, the next step finds
        // the body carried along.
        const core::Transform space = core::worldTransform(parent->actor.in(actor.world()));
        local.position += core::intoSpace(space, position) - core::intoSpace(space, pose_.position);
        const float angle = pose_.rotation.z + turn;
        pose_ = core::worldTransform(actor);
        constexpr float rounding = 1e-3F;
        if (core::length(pose_.position - position) > rounding ||
            std::abs(radiansOf(pose_.rotation.z - angle)) > rounding) {
            pose_.position = position;
            pose_.rotation.z = angle;
        }
    } else {
        local.position = {position.x, position.y, local.position.z};
        pose_ = local;
    }
    moved_ = true;
}

}  // namespace graft::physics
