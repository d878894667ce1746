// What a parked field costs afterwards: in a later change of layout, in its return, and when its
// actors are destroyed.
#include "measuring.hpp"
#include "processor_time.hpp"
#include "support/scratch.hpp"

#include <graft/host/runtime.hpp>

#include <benchmark/benchmark.h>
#include <malloc.h>

#include <cstring>
#include <map>
#include <memory>

namespace {

namespace fs = std::filesystem;

/// Both edits that are measured leave the component with five fields of four bytes.
constexpr std::size_t bytesOfBody = 20;

class EditedGame {
public:
    explicit EditedGame(std::size_t actors) {
        install("first");
        require(static_cast<bool>(runtime_.load(plugin_.string())), "the plugin did not load");
        for (std::size_t i = 0; i < actors; ++i) {
            actors_.push_back(*world_->spawn({"bench.Thing"}));
        }
        require(static_cast<bool>(world_->set(actors_.back(), "bench.Body", "mass", 7.5)),
                "the field was not written");
    }

    /// Gives the sum of the transaction's steps.
    double pauseOf(const std::string& build) {
        install(build);
        malloc_trim(0);  // So that the reload gets fresh memory.
        const graft::host::Report report = runtime_.reload({"layout"});
        require(report.migratedValues == actors_.size(), "the values did not migrate");
        double seconds = 0;
        for (const graft::host::Report::Step& step : report.steps) {
            seconds += step.seconds;
        }
        return seconds;
    }

    bool hasItsMass() const { return *world_->get(actors_.back(), "bench.Body", "mass") == 7.5F; }

    double secondsToDestroyAll() {
        return processorSecondsOf([&] {
            for (const GraftActor actor : actors_) {
                require(static_cast<bool>(world_->destroy(actor)), "an actor was not destroyed");
            }
        });
    }

private:
    void install(const std::string& build) const {
        fs::copy_file(LAYOUT_PLUGINS + build + ".so", plugin_,
                      fs::copy_options::overwrite_existing);
    }

    graft::test::Scratch folder_;
    fs::path plugin_ = folder_ / "layout.so";
    graft::host::Runtime runtime_{{.log = [](const graft::host::LogEntry&) {}}};
    graft::host::World* world_ = &runtime_.createWorld();
    std::vector<GraftActor> actors_;
};

double secondsToFillFreshMemory(std::size_t bytes) {
    const std::vector<char> source(bytes, 1);
    malloc_trim(0);
    const auto fresh = std::make_unique_for_overwrite<char[]>(bytes);
    return secondsOf(
        [&] { benchmark::DoNotOptimize(std::memcpy(fresh.get(), source.data(), bytes)); });
}

void costOfAParkedField(benchmark::State& state) {
    const auto actors = static_cast<std::size_t>(state.range(0));
    std::map<std::string, std::vector<double>> figures;
    for ([[maybe_unused]] const auto turn : state) {
        EditedGame game(actors);
        game.pauseOf("removed");
        for (const auto& [name, build] : {std::pair("later", "later"), {"return", "first"}}) {
            const double pause = game.pauseOf(build);
            figures[std::string(name) + "_ms"].push_back(1e3 * pause);
            figures[std::string(name) + "_ratio"].push_back(
                pause / secondsToFillFreshMemory(actors * bytesOfBody));
        }
        require(game.hasItsMass(), "the field did not return");
        // It has the second edit's `drag` parked now.
        figures["destroy_ratio"].push_back(
            game.secondsToDestroyAll() / std::max(EditedGame(actors).secondsToDestroyAll(), 1e-6));
    }
    for (const auto& [name, each] : figures) {
        state.counters[name] = median(each);
    }
}

BENCHMARK(costOfAParkedField)
    ->ArgsProduct({sizes()})
    ->ArgName("actors")
    ->Iterations(7)
    ->Unit(benchmark::kMillisecond);

}  // namespace
