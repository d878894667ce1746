// Each sound is a few notes of a square wave or a triangle wave.
#include "art.hpp"

#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

namespace platformer::art {
namespace {

constexpr std::uint32_t rate = 22050;
constexpr int rest = -99;

enum class Wave { square, triangle };

struct Voice {
    Wave wave = Wave::square;
    double secondsPerNote = 0.1;
    /// In semitones above the A of 440 Hz.
    std::vector<int> notes;
    /// How many semitones each note slides.
    double slide = 0;
};

void mix(const Voice& voice, std::vector<double>& samples) {
    const auto length = static_cast<std::size_t>(voice.secondsPerNote * rate);
    samples.resize(std::max(samples.size(), length * voice.notes.size()));
    double phase = 0;
    for (std::size_t i = 0; i < length * voice.notes.size(); ++i) {
        const int note = voice.notes[i / length];
        const double progress = static_cast<double>(i % length) / static_cast<double>(length);
        phase = std::fmod(phase + 440 * std::exp2((note + voice.slide * progress) / 12) / rate, 1);
        const double height = voice.wave == Wave::square ? std::copysign(0.12, phase - 0.5)
                                                         : 1.2 * std::abs(phase - 0.5) - 0.3;
        samples[i] += note != rest ? height * (1 - progress) : 0;
    }
}

void compose(const std::filesystem::path& file, const std::vector<Voice>& voices) {
    std::vector<double> samples;
    for (const Voice& voice : voices) {
        mix(voice, samples);
    }
    std::string wav;
    const auto put = [&](std::size_t number, unsigned bytes) {
        for (unsigned i = 0; i < bytes; ++i) {
            wav += static_cast<char>((number >> (8 * i)) & 0xffU);
        }
    };
    wav += "RIFF";
    put(36 + 2 * samples.size(), 4);
    wav += "WAVEfmt ";
    put(16, 4);
    put(1, 2);  // Plain samples,
    put(1, 2);  // in one channel.
    put(rate, 4);
    put(std::size_t{2} * rate, 4);
    put(2, 2);
    put(16, 2);
    wav += "data";
    put(2 * samples.size(), 4);
    for (const double sample : samples) {
        put(static_cast<std::uint16_t>(std::lround(sample * 32767)), 2);
    }
    replaceFile(file, wav);
}

}  // namespace

void composeSounds(const std::filesystem::path& folder) {
    compose(folder / "jump.wav", {{Wave::square, 0.15, {-7}, 12}});
    compose(folder / "pickup.wav", {{Wave::triangle, 0.06, {10, 15, 19}}});
    compose(folder / "hurt.wav", {{Wave::square, 0.2, {-12}, -14}});
    compose(folder / "shot.wav", {{Wave::triangle, 0.12, {14}, -20}});
    compose(folder / "fanfare.wav", {{Wave::square, 0.11, {3, 7, 10, 15, rest, 15}}});
    compose(
        folder / "theme.wav",
        {{Wave::triangle, 0.2, {3,  rest, 7, 10, 12, 10, 7, rest, 0,  rest, 3, 7,  8, 7, 3, rest,
                                -4, 0,    3, 8,  7,  3,  0, rest, -2, 2,    5, 10, 8, 5, 2, -2}},
         {Wave::square, 0.8, {-21, -14, -24, -17, -28, -21, -26, -19}}});
}

}  // namespace platformer::art
