// What a server pays for a Runtime for each match, when all of them watch one directory.
#include "measuring.hpp"
#include "support/scratch.hpp"
#include "support/this_process.hpp"

#include <graft/host/runtime.hpp>

#include <benchmark/benchmark.h>

#include <malloc.h>

#include <ctime>
#include <list>
#include <thread>

namespace {

namespace fs = std::filesystem;

double countDescriptors() {
    return static_cast<double>(std::distance(fs::directory_iterator("/proc/self/fd"), {}));
}

double heapBytes() {
    const auto heap = ::mallinfo2();
    return static_cast<double>(heap.uordblks + heap.hblkhd);
}

void manyMatches(benchmark::State& state) {
    using namespace std::chrono_literals;
    const std::size_t count = std::clamp<std::size_t>(largestSize() / 1000, 2, 200);
    const auto each = [&](double total) { return total / static_cast<double>(count); };
    const graft::test::Scratch plugins;
    const auto deploy = [&](const std::string& edit) {
        fs::copy_file(LAYOUT_PLUGINS + edit + ".so", plugins / "next");
        fs::rename(plugins / "next", plugins / "game.so");
    };
    for ([[maybe_unused]] const auto turn : state) {
        deploy("first");
        const std::size_t threads = graft::test::countThreads();
        const double descriptors = countDescriptors();
        const double heap = heapBytes();
        std::list<graft::host::Runtime> matches;
        const auto start = [&] {
            while (matches.size() < count) {
                graft::host::Runtime& match = matches.emplace_back(
                    graft::host::RuntimeOptions{.log = [](const graft::host::LogEntry&) {}});
                require(static_cast<bool>(match.loadDirectories({plugins.path()})), "no plugin");
                match.createWorld();
                match.watch();
            }
        };
        state.counters["start_ms_each"] = each(1e3 * secondsOf(start));

        const std::clock_t before = std::clock();
        const double idle = secondsOf([] { std::this_thread::sleep_for(1s); });
        state.counters["idle_cores"] =
            static_cast<double>(std::clock() - before) / CLOCKS_PER_SEC / idle;
        state.counters["threads"] = static_cast<double>(graft::test::countThreads() - threads);
        state.counters["descriptors"] = countDescriptors() - descriptors;
        state.counters["heap_KiB_each"] = each((heapBytes() - heap) / 1024);

        const auto reloadAll = [&] {
            deploy("added");
            for (graft::host::Runtime& match : matches) {
                while (match.plugins().at(0).generation == 1) {
                    require(static_cast<bool>(match.applyChanges()), "the build was refused");
                    std::this_thread::yield();
                }
            }
        };
        state.counters["reload_all_ms"] = 1e3 * secondsOf(reloadAll);
        state.counters["matches"] = static_cast<double>(count);
    }
}

BENCHMARK(manyMatches)->Iterations(1)->Unit(benchmark::kMillisecond);

}  // namespace
