#include "common/checks.hpp"
#include "library.hpp"
#include "playhead.hpp"
#include "posing.hpp"

#include <cmath>
#include <optional>

namespace graft::animation {
namespace {

constexpr float fastest = 1e6F;

bool isInRange(const Animator& animator) {
    return std::abs(animator.speed) <= fastest && std::isfinite(animator.time);
}

/// For an animator that is not in range.
std::string problemOf(const Animator& animator) {
    return common::Check()
        .between("speed", animator.speed, -fastest, fastest)
        .finite("time", std::isfinite(animator.time) ? 0 : static_cast<float>(animator.time))
        .problem();
}

/// The system. It keeps nothing that a reload could lose.
struct Animation {
    Transient<Library> library;
    Transient<common::ErrorLog> complaints;
    /// When all animators were last seen at rest. Nothing while any plays.
    Transient<std::optional<Moment>> restingSince;

    void update(World world, const Tick& tick) {
        if (!library->refresh(world).empty()) {
            complaints->forget();
            restingSince->reset();
        }
        const Moment now = world.now();
        const bool anyPlays = (!*restingSince || anyHasWoken(world)) && playAll(world, tick.dt);
        *restingSince = anyPlays ? std::nullopt : std::optional(now);
    }

    bool anyHasWoken(World world) {
        bool found = false;
        world.query().changedSince(**restingSince).each([&](Actor, const Animator& animator) {
            found = found || clipToPlay(world, animator) != nullptr;
        });
        return found;
    }

    /// False if all are at rest. It visits the unchanged too, since a track's write may start them.
    bool playAll(World world, double dt) {
        bool anyPlays = false;
        world.each([&](Actor actor, const Animator& animator) {
            if (const CachedClip* const entry = clipToPlay(world, animator)) {
                anyPlays = true;
                play(actor, animator, *entry, dt);
            }
        });
        return anyPlays;
    }

    /// Null if the animator is at rest. One with a mistake is not.
    const CachedClip* clipToPlay(World world, const Animator& animator) {
        if (!animator.playing || animator.clip.empty()) {
            return nullptr;
        }
        const CachedClip& entry = library->find(world, animator.clip);
        return entry.problem.empty() && isAtEnd(animator, entry.clip) && isInRange(animator)
                   ? nullptr
                   : &entry;
    }

    void play(Actor actor, const Animator& animator, const CachedClip& entry, double dt) {
        if (!isInRange(animator) || !entry.problem.empty()) [[unlikely]] {
            logError(actor, isInRange(animator) ? "clip: " + entry.problem : problemOf(animator));
            return;
        }
        const double before = animator.time;
        // Only an animator that moves is reached for writing.
        const Advance advanced = dt * animator.speed != 0
                                     ? advance(actor, *actor.get<Animator>(), entry.clip, dt)
                                     : Advance{};
        if (advanced.hasSkippedPasses) [[unlikely]] {
            logError(actor,
                     "speed: only " + std::to_string(mostPasses) + " passes are played in a frame");
        }
        // A write runs hooks, which may change the animator or end the actor.
        const Move move{before, animator.time, advanced.hasBegun};
        const std::vector<Track>& tracks = entry.clip.tracks;
        for (const Track& track : tracks) {
            if (&track != tracks.data() && !actor.alive()) {
                return;
            }
            if (const Posed posed = applyTrack(actor, track, move); posed != Posed::done)
                [[unlikely]] {
                const std::string subject = "animation.Animator: clip: " + animator.clip +
                                            ": tracks[" + std::to_string(&track - tracks.data()) +
                                            "]: ";
                complaints->logOnce(actor, subject + describeFailure(actor, track, posed), subject);
            }
        }
    }

    void logError(Actor actor, const std::string& problem) {
        complaints->logOnce(actor, "animation.Animator: " + problem);
    }
};
GRAFT_TYPE(Animation, "animation.Animation");

}  // namespace

bool Animator::validate(Actor self) const {
    if (!isInRange(*this)) {
        return self.refuse(problemOf(*this));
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
    plugin.onRestoredInPlace(
        [](graft::World world) { world.resource<Animation>()->restingSince->reset(); });
}
