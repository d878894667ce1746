#include "pushes.hpp"

#include "limits.hpp"
#include "mass.hpp"

#include <algorithm>

namespace graft::physics {
namespace {

float withinFastest(double speed) {
    return static_cast<float>(std::clamp<double>(speed, -fastest, fastest));
}

/// A dynamic body's answer to an Effort.
struct Answer {
    Mass mass;
    /// The Effort's own, and that of its lever.
    double angular = 0;
};

std::string problemOf(const Effort& effort, const char* linear, const char* angular) {
    const Vec3 point = effort.point != nullptr ? *effort.point : Vec3{};
    return common::Check()
        .between(linear, Vec3{effort.linear.x, effort.linear.y}, -strongest, strongest)
        .between(angular, effort.angular, -strongest, strongest)
        .between("point", Vec3{point.x, point.y}, -farthestAnchor, farthestAnchor)
        .problem();
}

/// It gives nothing for a body that is left out, of which the next step tells the log.
std::optional<Answer> answerOf(Actor actor, const Effort& effort) {
    const Body* const body = actor.alive() ? actor.get<const Body>() : nullptr;
    if (body == nullptr || body->motion != Motion::dynamic || !problemOf(*body).empty()) {
        return std::nullopt;
    }
    if (effort.point == nullptr && effort.angular == 0) {
        return Answer{{.inverse = 1 / body->mass}};
    }
    const Shapes none;
    const Shapes* const own = actor.enabled<Shapes>() ? actor.get<const Shapes>() : nullptr;
    const Shapes& shapes = own != nullptr ? *own : none;
    const core::Transform pose = core::worldTransform(actor);
    if (!problemOf(*body, shapes, pose).empty() || !problemOf(shapes, {1, 1, 1}).empty()) {
        return std::nullopt;
    }
    Answer answer{Mass::of(*body, shapes, pose.scale), effort.angular};
    if (effort.point != nullptr) {
        const Vector centre = Vector::of(pose.position) +
                              Vector::of(answer.mass.centre).turned(radiansOf(pose.rotation.z));
        answer.angular += (Vector::of(*effort.point) - centre).cross(Vector::of(effort.linear));
    }
    return answer;
}

bool isAccepted(Actor actor, const std::string& problem, common::ErrorLog& errors) {
    if (!problem.empty()) {
        errors.logOnce(actor, "a push's " + problem);
    }
    return problem.empty();
}

/// A body's pushes are few, so that they cannot pile up while no step runs. One too many is spread
/// over the time of the most similar, which keeps the sum of what they do.
void addPush(std::vector<Push>& own, const Push& push) {
    const auto similar = std::ranges::min_element(
        own, {}, [&](const Push& each) { return std::abs(each.seconds - push.seconds); });
    if (similar == own.end() || (similar->seconds != push.seconds && own.size() < mostPushes)) {
        own.push_back(push);
        return;
    }
    const auto share = static_cast<float>(push.seconds / similar->seconds);
    similar->force += push.force * share;
    similar->torque += push.torque * share;
}

void accelerateBy(Mover& mover, Vector impulse, double angular) {
    if (!mover.isHeld() && std::isfinite(impulse.x + impulse.y + angular)) {
        mover.fall += Vec2{withinFastest(mover.inverseMass * impulse.x),
                           withinFastest(mover.inverseMass * impulse.y)};
        mover.speed.angular += withinFastest(mover.inverseInertia * angular);
    }
}

}  // namespace

bool addImpulse(Actor actor, const Effort& impulse, common::ErrorLog& errors) {
    const std::optional<Answer> answer =
        isAccepted(actor, problemOf(impulse, "impulse", "angular impulse"), errors)
            ? answerOf(actor, impulse)
            : std::nullopt;
    if (!answer) {
        return false;
    }
    Body& body = *actor.get<Body>();
    const Vector change = answer->mass.inverse * Vector::of(impulse.linear);
    body.velocity.x = withinFastest(body.velocity.x + change.x);
    body.velocity.y = withinFastest(body.velocity.y + change.y);
    body.spin = withinFastest(body.spin + answer->mass.inverseInertia * answer->angular /
                                              core::radiansPerDegree);
    return true;
}

bool addForce(Actor actor, const Effort& force, float seconds, Pushes& pushes,
              common::ErrorLog& errors) {
    const bool isInRange =
        isAccepted(actor, problemOf(force, "force", "torque"), errors) &&
        isAccepted(actor, common::Check().between("seconds", seconds, 0, longestPush).problem(),
                   errors);
    const std::optional<Answer> answer = isInRange ? answerOf(actor, force) : std::nullopt;
    if (answer && seconds > 0 && (Vector::of(force.linear) != Vector{} || answer->angular != 0)) {
        addPush(pushes[actor],
                {{force.linear.x, force.linear.y}, static_cast<float>(answer->angular), seconds});
    }
    return answer.has_value();
}

void spendPushes(Pushes& pushes, Mirror& mirror, Movers& movers, float dt) {
    for (auto& [actor, own] : pushes) {
        const Proxy* const proxy = mirror.find(actor.handle());
        if (proxy == nullptr || !proxy->isAwake || !proxy->isDynamic()) {
            own.clear();
            continue;
        }
        Mover& mover = movers.of(*proxy);
        mover.record.calm = 0;
        for (Push& push : own) {
            const double time = std::clamp<double>(push.seconds, 0, dt);
            accelerateBy(mover, time * Vector::of(push.force), time * push.torque);
            push.seconds -= time;
        }
        std::erase_if(own, [](const Push& push) { return !(push.seconds > 0); });
    }
    std::erase_if(pushes, [](const auto& entry) { return entry.second.empty(); });
}

void applyConstantForce(Mover& mover, const ConstantForce& constant, float dt) {
    const Proxy& proxy = *mover.proxy;
    Vector force = Vector::of(constant.force);
    double torque = constant.torque;
    if (constant.local) {
        const Vec3 scale = proxy.pose.scale;
        force = Vector{scale.x < 0 ? -force.x : force.x, scale.y < 0 ? -force.y : force.y}.turned(
            proxy.place.turn.sine, proxy.place.turn.cosine);
        torque = proxy.isMirrored() ? -torque : torque;
    }
    if (constant.offset) {
        torque += proxy.armTo(*constant.offset).cross(force);
    }
    accelerateBy(mover, dt * force, dt * torque);
}

}  // namespace graft::physics
