#include "islands.hpp"

#include <algorithm>

namespace graft::physics {
namespace {

constexpr float timeToSleep = 0.5F;

/// Of the outline, with a small body counted as larger so that its spin is not overlooked.
float turningSpeedOf(const Mover& mover, const Twist& twist) {
    return std::abs(twist.angular) * std::max(mover.proxy->reach, 0.5F);
}

bool isCalm(const Mover& mover) {
    constexpr float slow = 0.01F;
    constexpr float slightPush = 2e-3F;
    return mover.proxy->isDynamic() && !mover.isHeld() && mover.speed.linear.length() < slow &&
           turningSpeedOf(mover, mover.speed) < slow &&
           mover.correction.linear.length() + turningSpeedOf(mover, mover.correction) <
               slightPush &&
           (mover.isSupported || mover.fall == Vec2{});
}

/// Whether a speed that this step has changed so would still take the body a way worth seeing.
bool goesOn(const Mover& mover, float before, float now, float dt) {
    constexpr float shortWay = 1e-3F;
    constexpr float solverNoise = 1e-5F;
    return now > (mover.isSupported ? solverNoise : 0) &&
           now * now * dt >= shortWay * (before - now);
}

}  // namespace

void Islands::judge(Mirror& mirror, Movers& movers, const std::vector<Contact>& contacts,
                    float dt) {
    std::vector<Mover>& all = movers.all();
    bool isAnyReady = false;
    for (Mover& mover : all) {
        float& calm = mover.record.calm;
        calm = isCalm(mover) && calm >= 0 ? std::min(calm + dt, timeToSleep) : 0;
        isAnyReady = isAnyReady || calm == timeToSleep;
    }
    if (!isAnyReady) {
        return;
    }
    islands_.assign(all.size(), {});
    for (std::uint32_t index = 0; index < all.size(); ++index) {
        islands_[index].root = index;
    }
    for (const Contact& contact : contacts) {
        if (contact.isValid && !contact.pair.trigger) {
            join(*contact.pair.first, *contact.pair.second);
        }
    }
    for (const Mover& mover : all) {
        mirror.forEachJoined(mover.proxy->actor,
                             [&](const Proxy& other) { join(*mover.proxy, other); });
    }
    for (std::uint32_t index = 0; index < all.size(); ++index) {
        const Mover& mover = all[index];
        const auto rate = [&](float before, float now) {
            return Fastest(now, goesOn(mover, before, now, dt));
        };
        const Fastest linear = rate(mover.formerSpeed.linear.length(), mover.speed.linear.length());
        const Fastest angular =
            rate(turningSpeedOf(mover, mover.formerSpeed), turningSpeedOf(mover, mover.speed));
        Island& island = islands_[rootOf(index)];
        island.isRestless = island.isRestless || mover.record.calm < timeToSleep ||
                            (!mover.isSupported && (linear.second || angular.second));
        island.linear = std::max(island.linear, linear);
        island.angular = std::max(island.angular, angular);
    }
    for (std::uint32_t index = 0; index < all.size(); ++index) {
        const Island& island = islands_[rootOf(index)];
        all[index].fallsAsleep =
            !island.isRestless && !island.linear.second && !island.angular.second;
    }
}

std::uint32_t Islands::rootOf(std::uint32_t index) {
    while (islands_[index].root != index) {
        islands_[index].root = islands_[islands_[index].root].root;
        index = islands_[index].root;
    }
    return index;
}

// A kinematic mover is never calm, so it keeps all that it touches awake.
void Islands::join(const Proxy& one, const Proxy& other) {
    if (one.mover != Proxy::noMover && other.mover != Proxy::noMover) {
        const std::uint32_t root = rootOf(one.mover);
        islands_[rootOf(other.mover)].root = root;
    }
}

}  // namespace graft::physics
