#include "playhead.hpp"

#include <algorithm>
#include <cmath>

namespace graft::animation {
namespace {

/// Raises the markers after `from`, up to and including `to`, in playing order. A marker at `from`
/// belongs to the previous move, unless `includingFrom` says that there was none.
void raiseMarkers(Actor actor, const Animator& animator, const Clip& clip, double from, double to,
                  bool includingFrom) {
    const auto pass = [&](const Marker& marker) {
        if (marker.time >= std::min(from, to) && marker.time <= std::max(from, to) &&
            (marker.time != from || includingFrom)) {
            actor.world().producers().passMarker(actor, animator.clip, marker.name);
        }
    };
    if (animator.speed > 0) {
        std::for_each(clip.markers.begin(), clip.markers.end(), pass);
    } else {
        std::for_each(clip.markers.rbegin(), clip.markers.rend(), pass);
    }
}

/// True if the clip starts now.
bool begin(Animator& animator, double duration) {
    if (animator.begun == animator.clip) {
        return false;
    }
    if (!animator.begun.empty() || animator.time == 0) {
        animator.time = animator.speed > 0 ? 0 : duration;
    }
    animator.begun = animator.clip;
    return true;
}

}  // namespace

bool isAtEnd(const Animator& animator, const Clip& clip) {
    return animator.finished && animator.begun == animator.clip &&
           animator.repeat == Repeat::once &&
           (animator.speed > 0 ? animator.time >= *clip.duration : animator.time <= 0);
}

Advance advance(Actor actor, Animator& animator, const Clip& clip, double dt) {
    const double duration = *clip.duration;
    double left = std::abs(dt * animator.speed);
    const bool hasBegun = begin(animator, duration);
    // The time lies beyond the end of a shortened clip. The markers at its end must still fire.
    bool includingFrom = hasBegun || (animator.time > duration && !animator.finished);
    animator.time = std::clamp(animator.time, 0.0, duration);

    // Skips only whole round trips, so that the final time is unchanged.
    const bool tooMany = animator.repeat != Repeat::once && left > mostPasses * duration;
    left = tooMany ? mostPasses * duration + std::fmod(left, 2 * duration) : left;
    for (;;) {
        const double from = animator.time;
        const double end = animator.speed > 0 ? duration : 0;
        const double room = std::abs(end - from);
        animator.time = left < room
                            ? std::clamp(from + std::copysign(left, animator.speed), 0.0, duration)
                            : end;
        if (!clip.markers.empty()) {
            raiseMarkers(actor, animator, clip, from, animator.time, includingFrom);
        }
        left -= room;
        if (animator.repeat == Repeat::once || left <= 0) {
            animator.finished = animator.repeat == Repeat::once && animator.time == end;
            return {hasBegun, tooMany};
        }
        includingFrom = animator.repeat == Repeat::loop;
        if (includingFrom) {
            animator.time = duration - end;
        } else {
            animator.speed = -animator.speed;
        }
    }
}

}  // namespace graft::animation
