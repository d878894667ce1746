// graft-soak [FRAMES [SEED]] plays the demo in the real sandbox through one mishap after another.
// graft-soak reloads [COUNT] only changes a layout, again and again. Each fails if the process
// comes to hold more and more.
#include "holdings.hpp"
#include "mishaps.hpp"
#include "reloads.hpp"

#include <algorithm>
#include <iostream>
#include <span>

namespace graft::test {
namespace {

/// The first half may warm up. A leak shows as a last quarter that never gets down to the most of
/// the second, with some room for what the allocator keeps.
bool isFlat(std::span<const Holdings> samples, const char* what, std::ptrdiff_t Holdings::*amount,
            double room) {
    const std::size_t quarter = samples.size() / 4;
    const std::ptrdiff_t early =
        std::ranges::max(samples.subspan(quarter, quarter), {}, amount).*amount;
    const std::ptrdiff_t late = std::ranges::min(samples.last(quarter), {}, amount).*amount;
    return staysFlat(what, early, late, room);
}

bool soak(std::uint64_t frames, std::uint64_t seed) {
    constexpr std::uint64_t rounds = 20;
    Mishaps game(seed);
    std::vector<Holdings> samples;
    printRow("frames", "actors", "memory KB", "mappings", "descriptors", "files");
    for (std::uint64_t round = 1; round <= rounds; ++round) {
        do {
            game.playAndMeetOne();
        } while (game.framesPlayed() < frames * round / rounds);
        game.settle();
        const Holdings& now =
            samples.emplace_back(holdingsOf(game.pilot().process(), game.temporaries()));
        printRow(game.framesPlayed(), game.pilot().json("count"), now.kilobytes, now.mappings,
                 now.descriptors, now.temporaryFiles);
    }
    std::cout << game.tally() << "\n";
    const std::array verdicts{isFlat(samples, "memory", &Holdings::kilobytes, 0.1),
                              isFlat(samples, "mappings", &Holdings::mappings, 0.02),
                              isFlat(samples, "descriptors", &Holdings::descriptors, 0),
                              isFlat(samples, "temporary files", &Holdings::temporaryFiles, 0)};
    endInGoodOrder(game.pilot().process(), game.temporaries());
    return std::ranges::count(verdicts, false) == 0;
}

}  // namespace
}  // namespace graft::test

int main(int count, char** values) try {
    const bool onlyReloads = count > 1 && std::string_view(values[1]) == "reloads";
    const std::vector<std::string> words(values + (onlyReloads ? 2 : 1), values + count);
    const auto isNumber = [](const std::string& word) {
        return !word.empty() && word.size() < 19 &&
               word.find_first_not_of("0123456789") == std::string::npos;
    };
    if (words.size() > (onlyReloads ? 1 : 2) || !std::ranges::all_of(words, isNumber)) {
        std::cerr << "usage: graft-soak [FRAMES [SEED]] or graft-soak reloads [COUNT], with whole "
                     "numbers\n";
        return 2;
    }
    if (onlyReloads) {
        const std::uint64_t reloads = words.empty() ? 20'000 : std::stoull(words[0]);
        if (reloads < 2 * graft::test::leastWarmUp) {
            std::cerr << "the count must be at least " << 2 * graft::test::leastWarmUp
                      << ", to outlast the warm-up\n";
            return 2;
        }
        return graft::test::soakReloads(reloads) ? 0 : 1;
    }
    const std::uint64_t frames = words.empty() ? 1'000'000 : std::stoull(words[0]);
    return graft::test::soak(frames, words.size() < 2 ? 1 : std::stoull(words[1])) ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << "\n";
    return 1;
}
