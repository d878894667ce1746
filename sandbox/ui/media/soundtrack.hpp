#pragma once

#include "ui/media/speakers.hpp"
#include "ui/window.hpp"

#include <graft/host/survey.hpp>

namespace graft::sandbox {

/// Plays what the World asks for, while the game is played live. It only reads the World.
class Soundtrack {
public:
    Soundtrack(AssetFiles& files, const CacheClock& clock) : files_(&files), clock_(&clock) {}

    /// Only the sounds of a frame that is announced here are played. So those of `step`, `rewind`
    /// and `replay` are not.
    void beforeFrame(const LocalGame& game);
    /// Call it once in each turn of the window, after its frames.
    void update(const LocalGame& game);

    /// Null until the device is open.
    host::Value describe() const { return speakers_ ? speakers_->describe() : host::Value(); }

private:
    void playDueSounds(const host::World& world);
    void followMusic(const host::World& world);
    /// Opens the device at the first call. Null if that has failed.
    Speakers* speakers();

    AssetFiles* files_;
    const CacheClock* clock_;
    std::unique_ptr<Speakers> speakers_;
    bool hasTriedDevice_ = false;
    /// The number of the frame whose sounds are to be played, or zero.
    std::uint64_t awaited_ = 0;
    std::string music_;
    /// The live turns since a Music last ran.
    int turnsWithoutMusic_ = 0;
    host::Survey::Samples samples_;
};

}  // namespace graft::sandbox
