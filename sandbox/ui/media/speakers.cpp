#include "ui/media/speakers.hpp"

#include "ui/media/sound_file.hpp"

#include <SDL.h>
#include <SDL_mixer.h>

#include <cmath>

namespace graft::sandbox {
namespace {

/// It is decoded as it plays, from a copy of the file, so that saving the file does not disturb it.
struct Tune : DecodedAsset {
    std::string file;
    std::unique_ptr<Mix_Music, void (*)(Mix_Music*)> music{nullptr, Mix_FreeMusic};
};

struct Effect : DecodedAsset {
    std::unique_ptr<Mix_Chunk, void (*)(Mix_Chunk*)> chunk{nullptr, Mix_FreeChunk};
};

host::Error undecodable() {
    return {GRAFT_ERROR_INVALID_ARGUMENT, std::string("it cannot be decoded: ") + Mix_GetError()};
}

SDL_RWops* readerOf(const std::string& file) {
    return SDL_RWFromConstMem(file.data(), static_cast<int>(file.size()));
}

host::Result<AssetCache::Asset> decodeTune(std::string&& file) {
    if (const host::Status whole = checkSoundFile(file); !whole) {
        return whole.error();
    }
    auto tune = std::make_shared<Tune>();
    tune->file = std::move(file);
    tune->bytes = tune->file.size();
    tune->music.reset(Mix_LoadMUS_RW(readerOf(tune->file), 1));
    if (!tune->music) {
        return undecodable();
    }
    // The mixer would loop for ever over nothing.
    if (!(Mix_MusicDuration(tune->music.get()) > 0)) {
        return host::Error{GRAFT_ERROR_INVALID_ARGUMENT, "it has no samples"};
    }
    return AssetCache::Asset(std::move(tune));
}

host::Result<AssetCache::Asset> decodeEffect(std::string&& file) {
    constexpr double longest = 30;
    // A small file can stand for hours, so its length is read before it is decoded whole.
    const host::Result<AssetCache::Asset> opened = decodeTune(std::move(file));
    if (!opened) {
        return opened.error();
    }
    const auto& tune = static_cast<const Tune&>(**opened);
    if (Mix_MusicDuration(tune.music.get()) > longest) {
        return host::Error{GRAFT_ERROR_OVER_LIMIT,
                           "it lasts more than 30 seconds; play it as core.Music"};
    }
    auto effect = std::make_shared<Effect>();
    effect->chunk.reset(Mix_LoadWAV_RW(readerOf(tune.file), 1));
    if (!effect->chunk) {
        return undecodable();
    }
    effect->bytes = effect->chunk->alen;
    return AssetCache::Asset(std::move(effect));
}

int mixerVolume(float volume) {
    return volume > 0 ? static_cast<int>(std::lround(std::min(volume, 1.0F) * MIX_MAX_VOLUME)) : 0;
}

/// Closes the device, after all that was decoded for it has been freed.
struct AudioDevice {
    AudioDevice() = default;
    AudioDevice(const AudioDevice&) = delete;
    AudioDevice& operator=(const AudioDevice&) = delete;
    ~AudioDevice() {
        Mix_CloseAudio();
        Mix_Quit();
    }
};

class MixerSpeakers final : public Speakers {
public:
    MixerSpeakers(AssetFiles& files, const CacheClock& clock)
        : effects_(files, clock, "sound", decodeEffect), tunes_(files, clock, "music", decodeTune) {
        constexpr int channels = 32;
        Mix_AllocateChannels(channels);
    }

    void playSound(const std::string& asset, float volume) override {
        if (const auto effect = effects_.find<Effect>(asset)) {
            const int free = Mix_GroupAvailable(-1);
            const int channel = free >= 0 ? free : Mix_GroupOldest(-1);
            // Before it plays, or its first samples would have the channel's earlier volume.
            Mix_Volume(channel, mixerVolume(volume));
            soundsStarted_ += Mix_PlayChannel(channel, effect->chunk.get(), 0) >= 0 ? 1 : 0;
        }
    }

    void stopSounds() override { Mix_HaltChannel(-1); }

    void playMusic(const std::string& asset, float volume) override {
        const auto tune = tunes_.find<Tune>(asset);
        if (tune != tune_) {
            stopMusic();
        }
        Mix_VolumeMusic(mixerVolume(volume));
        if (tune && !tune_) {
            tune_ = tune;
            tuneName_ = asset;
            musicStarted_ += Mix_PlayMusic(tune->music.get(), -1) == 0 ? 1 : 0;
        }
        Mix_ResumeMusic();
    }

    void pauseMusic() override {
        Mix_PauseMusic();
        if (tune_) {
            tunes_.keep(tuneName_);
        }
    }

    void stopMusic() override {
        Mix_HaltMusic();
        tune_.reset();
    }

    void releaseIdle() override {
        effects_.releaseIdle();
        tunes_.releaseIdle();
    }

    host::Value describe() const override {
        const bool isPlaying = Mix_PlayingMusic() != 0 && Mix_PausedMusic() == 0;
        return host::Value::Object{{"sounds", effects_.describe()},
                                   {"soundsStarted", soundsStarted_},
                                   {"soundsPlaying", Mix_Playing(-1)},
                                   {"music", isPlaying ? host::Value(tuneName_) : host::Value()},
                                   {"musicVolume", Mix_VolumeMusic(-1)},
                                   {"musicStarted", musicStarted_}};
    }

private:
    AudioDevice device_;
    AssetCache effects_;
    AssetCache tunes_;
    std::shared_ptr<Tune> tune_;
    std::string tuneName_;
    std::int64_t soundsStarted_ = 0;
    std::int64_t musicStarted_ = 0;
};

}  // namespace

host::Result<std::unique_ptr<Speakers>> openSpeakers(AssetFiles& files, const CacheClock& clock) {
    constexpr int rate = 48000;
    constexpr int samplesAhead = 1024;
    if (SDL_InitSubSystem(SDL_INIT_AUDIO) != 0 ||
        Mix_OpenAudio(rate, MIX_DEFAULT_FORMAT, 2, samplesAhead) != 0) {
        return host::Error{GRAFT_ERROR_UNSUPPORTED,
                           std::string("no audio device can be opened: ") + SDL_GetError()};
    }
    return std::unique_ptr<Speakers>(std::make_unique<MixerSpeakers>(files, clock));
}

}  // namespace graft::sandbox
