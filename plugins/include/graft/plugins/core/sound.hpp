// What an engine plays. The World only asks for sounds, and never learns whether they were heard.
#pragma once
#include <graft/hide_macros.h>

#include <graft/graft.hpp>

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace graft::core {

/// Loops while it runs.
struct Music {
    /// The name of an asset, a WAV or Ogg file. Empty for silence.
    std::string file{};
    /// From 0 to 1.
    float volume = 1;
    /// Of those that run, the one with the highest priority is played.
    std::int32_t priority = 0;

    bool validate(Actor self) const;
};
GRAFT_TYPE(Music, "core.Music");

/// How many different sounds can begin in one frame. The first by name are kept.
inline constexpr std::size_t mostSounds = 64;

/// A resource. Its maps give a volume from 0 to 1 for the name of an asset, so the order in which
/// actors ask leaves no trace.
struct Sounds {
    /// What has been asked for. Core moves it to `due` as a frame ends.
    std::map<std::string, float> queued{};
    /// What an engine starts after a frame, if that frame's number is `frame`.
    std::map<std::string, float> due{};
    std::uint64_t frame = 0;
};
GRAFT_TYPE(Sounds, "core.Sounds");

/// The service behind `playSound`.
struct Speaker {
    void (*play)(GraftWorld*, GraftText asset, float volume);
};
GRAFT_SERVICE(Speaker, "core.Speaker", 1);

/// Plays a WAV or Ogg asset once, when the frame ends. Call it on the game thread; it needs no
/// `plugin.uses`. It is a template so that only a plugin that calls it declares the service.
template <class Table = Speaker>
void playSound(World world, std::string_view asset, float volume = 1) {
    world.service<Table>().call(&Table::play, GraftText{asset.data(), asset.size()}, volume);
}

}  // namespace graft::core

#include <graft/restore_macros.h>
