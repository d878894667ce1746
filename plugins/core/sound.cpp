#include "sound.hpp"

#include <graft/plugins/core/sound.hpp>

#include <algorithm>
#include <iterator>

namespace graft::core {
namespace {

/// By name and not by arrival, since the order between actors is not promised.
void dropSurplus(std::map<std::string, float>& sounds) {
    while (sounds.size() > mostSounds) {
        sounds.erase(std::prev(sounds.end()));
    }
}

void queueSound(World world, GraftText asset, float volume) {
    if (volume > 0 && asset.size != 0) {
        auto& queued = world.resource<Sounds>()->queued;
        float& loudest = queued[std::string(asset.data, asset.size)];
        loudest = std::max(loudest, std::min(volume, 1.0F));
        dropSurplus(queued);
    }
}

void publishSounds(World world, const Tick& tick) {
    Sounds& sounds = *world.resource<Sounds>();
    sounds.due.clear();
    sounds.due.swap(sounds.queued);
    // A write by name has passed no check.
    std::erase_if(sounds.due, [](const auto& sound) { return !(sound.second > 0); });
    dropSurplus(sounds.due);
    for (auto& sound : sounds.due) {
        sound.second = std::min(sound.second, 1.0F);
    }
    sounds.frame = sounds.due.empty() ? 0 : tick.frame;
}

}  // namespace

void describeSound(Plugin& plugin) {
    plugin.component<Music>().range("volume", 0, 1);
    plugin.resource<Sounds>();
    plugin.service(Speaker{.play = exported<queueSound>});
    plugin.system("core.sounds",
                  {.phase = Phase::frameEnd, .afterTicks = true, .whilePaused = true},
                  publishSounds);
}

}  // namespace graft::core
