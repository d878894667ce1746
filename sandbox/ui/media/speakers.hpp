#pragma once

#include "ui/media/asset_cache.hpp"

namespace graft::sandbox {

/// An open audio device, and the assets that it plays. Volumes are from 0 to 1.
class Speakers {
public:
    Speakers() = default;
    Speakers(const Speakers&) = delete;
    Speakers& operator=(const Speakers&) = delete;
    virtual ~Speakers() = default;

    virtual void playSound(const std::string& asset, float volume) = 0;
    virtual void stopSounds() = 0;

    /// Goes on where it was if it is the same asset, unless its file has been saved since.
    virtual void playMusic(const std::string& asset, float volume) = 0;
    virtual void pauseMusic() = 0;
    virtual void stopMusic() = 0;

    virtual void releaseIdle() = 0;
    /// What is in memory, what is playing, and how much has been started.
    virtual host::Value describe() const = 0;
};

/// Fails if there is no device, or if the sandbox was built without SDL2_mixer.
host::Result<std::unique_ptr<Speakers>> openSpeakers(AssetFiles& files, const CacheClock& clock);

}  // namespace graft::sandbox
