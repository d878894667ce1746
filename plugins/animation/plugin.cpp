#include "common/checks.hpp"
#include "library.hpp"
#include "playhead.hpp"

#include <cmath>

namespace graft::animation {
namespace {

std::string problemOf(const Animator& animator) {
    return common::Check()
        .between("speed", animator.speed, -1e6F, 1e6F)
        .finite("time", std::isfinite(animator.time) ? 0 : static_cast<float>(animator.time))
        .problem();
}

/// Writes the track's value to its field. Returns the error, or an empty string.
std::string applyTrack(Actor actor, const Track& track, double time) {
    Datum now;
    Result result = actor.fields().read(track.component, track.field, now);
    if (result && now.kind() != GRAFT_DATUM_REAL && now.kind() != GRAFT_DATUM_INTEGER) {
        return track.component + "." + track.field + " is not a number";
    }
    const double value = track.valueAt(time);
    if (result) {
        result = actor.fields().write(track.component, track.field,
                                      now.kind() == GRAFT_DATUM_REAL ? value : std::round(value));
    }
    return result ? std::string() : std::string(result.message());
}

/// The system. It keeps nothing that a reload could lose.
struct Animation {
    Transient<Library> library;
    Transient<common::ErrorLog> complaints;

    void update(World world, const Tick& tick) {
        if (!library->refresh(world).empty()) {
            complaints->forget();
        }
        world.each([&](Actor actor, Animator& animator) {
            if (animator.playing && !animator.clip.empty()) {
                play(actor, animator, tick.dt);
            }
        });
    }

    void play(Actor actor, Animator& animator, double dt) {
        const auto logError = [&](const std::string& problem) {
            complaints->logOnce(actor, "animation.Animator: " + problem);
        };
        const CachedClip& entry = library->find(actor.world(), animator.clip);
        if (const std::string problem = problemOf(animator);
            !problem.empty() || !entry.problem.empty()) {
            logError(problem.empty() ? "clip: " + entry.problem : problem);
            return;
        }
        if (isAtEnd(animator, entry.clip)) {
            return;
        }
        if (!advance(actor, animator, entry.clip, dt)) {
            logError("speed: only " + std::to_string(mostPasses) + " passes are played in a frame");
        }
        // A write runs hooks, which may change the animator or end the actor.
        const double time = animator.time;
        for (std::size_t i = 0; i < entry.clip.tracks.size() && actor.alive(); ++i) {
            if (const std::string problem = applyTrack(actor, entry.clip.tracks[i], time);
                !problem.empty()) {
                const std::string track = "animation.Animator: clip: " + animator.clip +
                                          ": tracks[" + std::to_string(i) + "]: ";
                complaints->logOnce(actor, track + problem, track);
            }
        }
    }
};
GRAFT_TYPE(Animation, "animation.Animation", library, complaints);

}  // namespace

bool Animator::validate(Actor self) const {
    if (const std::string problem = problemOf(*this); !problem.empty()) {
        return self.refuse(problem);
    }
    if (clip.empty()) {
        return true;
    }
    const CachedClip& entry = self.world().resource<Animation>()->library->find(self.world(), clip);
    return entry.problem.empty() || self.refuse("clip: " + entry.problem);
}

}  // namespace graft::animation

GRAFT_PLUGIN(plugin, "animation", "1.0.0") {
    using namespace graft::animation;

    plugin.component<Animator>();
    plugin.type<Clip>();
    plugin.system<Animation>({.phase = graft::Phase::animation});
}
