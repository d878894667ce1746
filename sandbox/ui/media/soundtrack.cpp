#include "ui/media/soundtrack.hpp"

#include <graft/plugins/core/sound.hpp>

#include <array>
#include <cmath>

namespace graft::sandbox {

bool Soundtrack::isLive() const {
    return !game_->isHeld() && !game_->isReplaying() &&
           (game_->isPlay() || game_->options().playsEdit());
}

Speakers* Soundtrack::speakers() {
    if (!std::exchange(hasTriedDevice_, true)) {
        if (host::Result<std::unique_ptr<Speakers>> opened = openSpeakers(*game_, *clock_)) {
            speakers_ = std::move(*opened);
        } else {
            game_->world().view().log("playing without sound, since " + opened.error().message,
                                      LogLevel::warning);
        }
    }
    return speakers_.get();
}

void Soundtrack::beforeFrame() {
    playDueSounds();
    awaited_ = isLive() ? game_->world().frame() + 1 : 0;
}

void Soundtrack::playDueSounds() {
    const std::uint64_t frame = std::exchange(awaited_, 0);
    const host::Result<host::Value> stamp =
        frame != 0 ? game_->world().getResource(typeName<core::Sounds>(), "frame") : host::Value();
    // It is another frame's if core is suspended, or if the frame has opened a save.
    if (!stamp || *stamp != host::Value(frame)) {
        return;
    }
    const host::Result<host::Value> due =
        game_->world().getResource(typeName<core::Sounds>(), "due");
    const auto* sounds = due ? due->as<host::Value::Object>() : nullptr;
    if (sounds == nullptr || speakers() == nullptr) {
        return;
    }
    for (const auto& [asset, volume] : *sounds) {
        speakers_->playSound(asset, volume.as<float>() != nullptr ? *volume.as<float>() : 1);
    }
}

void Soundtrack::update() {
    playDueSounds();
    if (isLive()) {
        followMusic();
    } else if (speakers_) {
        speakers_->stopSounds();
        const bool hasEnded = !game_->isPlay() && !game_->options().playsEdit();
        hasEnded ? speakers_->stopMusic() : speakers_->pauseMusic();
    }
    if (speakers_) {
        speakers_->releaseIdle();
    }
}

void Soundtrack::followMusic() {
    /// A level may take a few frames to bring its own Music.
    constexpr int longestGap = 15;
    constexpr std::string_view type = typeName<core::Music>();
    constexpr std::array<host::Survey::Quantity, 2> quantities{
        {{type, "volume"}, {type, "priority"}}};
    host::Survey(game_->world()).sample(type, quantities, samples_);
    std::string chosen;
    float volume = 0;
    std::pair<float, bool> best{-INFINITY, false};
    for (std::size_t i = 0; i < samples_.actors.size(); ++i) {
        const host::Result<host::Value> file = game_->world().get(samples_.actors[i], type, "file");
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
