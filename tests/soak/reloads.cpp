#include "reloads.hpp"

#include "holdings.hpp"
#include "support/pilot.hpp"

#include <algorithm>
#include <array>

namespace graft::test {
namespace {

enum class Trigger { command, watcher };

constexpr std::string_view fullPack = R"("owner":"too long for a small string","items":[1,2,3])";

/// By default glibc raises this limit once a large block is freed, and then keeps such blocks in
/// its heap. Whether one stays resident is a matter of chance, and moves the memory by a tenth.
constexpr const char* fixedMapThreshold = "MALLOC_MMAP_THRESHOLD_=131072";

class ReloadedGame {
public:
    explicit ReloadedGame(Trigger trigger)
        : trigger_(trigger), pilot_(prepare(), {temporariesIn(temporaries()), fixedMapThreshold}) {}

    /// Throws unless the new build has run, and the values have come along.
    void reload() {
        const std::string version = ++reloads_ % 2 == 0 ? "1" : "2";
        install("narrowed_v" + version, scratch_ / "plugins");
        if (trigger_ == Trigger::command) {
            pilot_.value("reload");
        }
        const std::string expected = R"({"weight":)" + version + "," + std::string(fullPack) + "}";
        if (!eventually([&] { return stepAndRead() == expected; })) {
            throw std::runtime_error("reload " + std::to_string(reloads_) + " left " +
                                     stepAndRead());
        }
    }

    std::uint64_t reloads() const { return reloads_; }
    Holdings holdings() { return holdingsOf(pilot_.process(), temporaries()); }
    void end() { endInGoodOrder(pilot_.process(), temporaries()); }

private:
    fs::path temporaries() const { return scratch_ / "temporaries"; }

    Words prepare() const {
        fs::create_directory(temporaries());
        install("narrowed_v1", scratch_ / "plugins");
        const std::string mule = R"({"archetype": "narrowed.Mule")";
        const std::string full =
            mule + R"(, "components": {"narrowed.Pack": {)" + std::string(fullPack) + "}}";
        std::string actors = full + R"(, "name": "first"})";
        for (int i = 1; i < 2000; ++i) {
            actors.append(",\n").append(i % 10 == 0 ? full : mule).append("}");
        }
        writeText(scratch_ / "scene.json", R"({"version": 1, "actors": [)" + actors + "]}");

        Words words{scratch_ / "plugins", "--scene", scratch_ / "scene.json", "--headless"};
        if (trigger_ == Trigger::command) {
            words.emplace_back("--no-watch");
        } else {
            // The number of frames between two reloads varies, so the budget is what bounds it.
            words.insert(words.end(), {"--history", "1000000", "--history-memory", "2"});
        }
        return words;
    }

    std::string stepAndRead() {
        pilot_.value("step");
        return pilot_.json("get first narrowed.Pack");
    }

    Trigger trigger_;
    Scratch scratch_;
    Pilot pilot_;
    std::uint64_t reloads_ = 0;
};

bool soakReloadsBy(Trigger trigger, std::uint64_t count) {
    constexpr std::uint64_t rounds = 9;
    const std::uint64_t warmUp = std::max(count / 10, leastWarmUp);
    ReloadedGame game(trigger);
    std::vector<Holdings> samples;
    printRow("reloads", "memory KB", "mappings", "descriptors", "files");
    for (std::uint64_t round = 0; round <= rounds; ++round) {
        while (game.reloads() < warmUp + (count - warmUp) * round / rounds) {
            game.reload();
        }
        const Holdings& now = samples.emplace_back(game.holdings());
        printRow(game.reloads(), now.kilobytes, now.mappings, now.descriptors, now.temporaryFiles);
    }
    game.end();

    // Neighbouring mappings merge by chance, and the watcher and the history hold a varying number
    // of files. A leak of one for each reload is far more than this room.
    const Holdings& early = samples.front();
    const Holdings& late = samples.back();
    const std::array verdicts{
        staysFlat("memory", early.kilobytes, late.kilobytes, 0.1),
        staysFlat("mappings", early.mappings, late.mappings, 0.3),
        staysFlat("descriptors", early.descriptors, late.descriptors, 0.5),
        staysFlat("temporary files", early.temporaryFiles, late.temporaryFiles, 2)};
    return std::ranges::count(verdicts, false) == 0;
}

}  // namespace

bool soakReloads(std::uint64_t count) {
    std::cout << "On command:\n";
    const bool onCommand = soakReloadsBy(Trigger::command, count);
    std::cout << "Through the watcher, with history:\n";
    return soakReloadsBy(Trigger::watcher, count) && onCommand;
}

}  // namespace graft::test
