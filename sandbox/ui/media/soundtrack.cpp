#include "ui/media/soundtrack.hpp"

#include <graft/plugins/core/sound.hpp>

#include <array>
#include <cmath>

namespace graft::sandbox {

namespace {

bool isPlayed(const LocalGame& game) {
    return game.tools->isPlay() || game.playsEdit;
}

bool isHeard(const LocalGame& game) {
    return game.tools->isLive() && isPlayed(game);
}

}  // namespace

Speakers* Soundtrack::speakers() {
    if (!std::exchange(hasTriedDevice_, true)) {
        if (host::Result<std::unique_ptr<Speakers>> opened = openSpeakers(*files_, *clock_)) {
            speakers_ = std::move(*opened);
        } else {
            files_->log("playing without sound, since " + opened.error().message,
                        LogLevel::warning);
        }
    }
    return speakers_.get();
}

void Soundtrack::beforeFrame(const LocalGame& game) {
    playDueSounds(*game.tools->world());
    awaited_ = isHeard(game) ? game.tools->world()->frame() + 1 : 0;
}

void Soundtrack::playDueSounds(const host::World& world) {
    const std::uint64_t frame = std::exchange(awaited_, 0);
    const host::Result<host::Value> stamp =
        frame != 0 ? world.getResource(typeName<core::Sounds>(), "frame") : host::Value();
    // It is another frame's if core is suspended, or if the frame has opened a save.
    if (!stamp || *stamp != host::Value(frame)) {
        return;
    }
    const host::Result<host::Value> due = world.getResource(typeName<core::Sounds>(), "due");
    const auto* sounds = due ? due->as<host::Value::Object>() : nullptr;
    if (sounds == nullptr || speakers() == nullptr) {
        return;
    }
    for (const auto& [asset, volume] : *sounds) {
        speakers_->playSound(asset, volume.as<float>() != nullptr ? *volume.as<float>() : 1);
    }
}

void Soundtrack::update(const LocalGame& game) {
    playDueSounds(*game.tools->world());
    if (isHeard(game)) {
        followMusic(*game.tools->world());
    } else if (speakers_) {
        speakers_->stopSounds();
        isPlayed(game) ? speakers_->pauseMusic() : speakers_->stopMusic();
    }
    if (speakers_) {
        speakers_->releaseIdle();
    }
}

void Soundtrack::followMusic(const host::World& world) {
    /// A level may take a few frames to bring its own Music.
    constexpr int longestGap = 15;
    constexpr std::string_view type = typeName<core::Music>();
    constexpr std::array<host::Survey::Quantity, 2> quantities{
        {{type, "volume"}, {type, "priority"}}};
    host::Survey(world).sample(type, quantities, samples_);
    std::string chosen;
    float volume = 0;
    std::pair<float, bool> best{-INFINITY, false};
    for (std::size_t i = 0; i < samples_.actors.size(); ++i) {
        const host::Result<host::Value> file = world.get(samples_.actors[i], type, "file");
        const std::string* name = file ? file->as<std::string>() : nullptr;
        // Among equals, the one that is playing stays.
        const std::pair rank(samples_.numbers[2 * i + 1], name != nullptr && *name == music_);
        if (name != nullptr && rank > best) {
            best = rank;
            chosen = *name;
            volume = samples_.numbers[2 * i];
        }
    }
    turnsWithoutMusic_ = chosen.empty() ? std::min(turnsWithoutMusic_ + 1, longestGap) : 0;
    if (!chosen.empty() && speakers() != nullptr) {
        music_ = chosen;
        speakers_->playMusic(music_, volume);
    } else if (speakers_ && turnsWithoutMusic_ == longestGap) {
        speakers_->stopMusic();
    }
}

}  // namespace graft::sandbox
