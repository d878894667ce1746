// What core's hierarchy costs. In a frame, the twins are actors that move and have no parent.
#include "../processor_time.hpp"
#include "crowd.hpp"

namespace {

using graft::core::Parent;

constexpr std::int64_t family = 10;

/// Returns the last child.
graft::Actor addFamilies(Crowd& crowd, std::int64_t count, std::string_view parents,
                         std::string_view children) {
    graft::Actor last;
    for (std::int64_t made = 0; made < count; made += family) {
        last = crowd.fill(family, children, Parent{crowd.spawn(parents)});
    }
    return last;
}

/// One in `oneIn` of the families has these archetypes, and the others stand still.
void compareChildren(benchmark::State& state, std::string_view parents, std::string_view children,
                     std::int64_t oneIn = 1) {
    Crowd crowd;
    const std::int64_t chosen = state.range(0) / oneIn;
    addFamilies(crowd, state.range(0) - chosen, "twins.Still", "twins.StillChild");
    const graft::Actor last = addFamilies(crowd, chosen, parents, children);
    Crowd twin;
    twin.fill(state.range(0), "twins.Drifting");
    compareFrames(state, crowd, twin);
    require(last.get<const Parent>()->world == graft::core::worldTransform(last),
            "a child lags behind");
}

void coreIdleChildren(benchmark::State& state) {
    compareChildren(state, "twins.Still", "twins.StillChild");
}

void coreFewCarriedChildren(benchmark::State& state) {
    compareChildren(state, "twins.Drifting", "twins.StillChild", 100);
}

void coreMovingChildren(benchmark::State& state) {
    compareChildren(state, "twins.Still", "twins.DriftingChild");
}

void coreCarriedChildren(benchmark::State& state) {
    compareChildren(state, "twins.Drifting", "twins.StillChild");
}

/// With its first frame.
double secondsToLoadAChain(std::int64_t length) {
    std::string text = R"({"actors": [{"name": "link 0", "archetype": "twins.Still"})";
    for (std::int64_t i = 1; i < length; ++i) {
        text.append(R"(, {"name": "link )").append(std::to_string(i));
        text.append(R"(", "archetype": "twins.StillChild", "components": {"core.Parent": )");
        text.append(R"({"actor": "link )").append(std::to_string(i - 1)).append("\"}}}");
    }
    text += "]}";
    const Crowd crowd;
    return processorSecondsOf([&] {
        require(static_cast<bool>(crowd.world().loadSceneText(text, "chain")), "it did not load");
        crowd.run(1);
    });
}

double secondsToSpawnAChain(std::int64_t length) {
    Crowd crowd;
    return processorSecondsOf([&] {
        graft::Actor last = crowd.spawn("twins.Still");
        for (std::int64_t i = 1; i < length; ++i) {
            last = crowd.spawn("twins.StillChild", Parent{last});
        }
        crowd.run(1);
    });
}

double secondsToLinkAChain(std::int64_t length) {
    Crowd crowd;
    std::vector<graft::Actor> links(static_cast<std::size_t>(length));
    std::ranges::generate(links, [&] { return crowd.spawn("twins.StillChild"); });
    return processorSecondsOf([&] {
        for (std::size_t i = 1; i < links.size(); ++i) {
            require(static_cast<bool>(links[i].set(Parent{links[i - 1]})), "a Parent was refused");
        }
        crowd.run(1);
    });
}

void coreChainTenTimesAsLong(benchmark::State& state, double (*secondsFor)(std::int64_t)) {
    std::vector<double> times;
    std::vector<double> ratios;
    for ([[maybe_unused]] const auto turn : state) {
        times.push_back(secondsFor(state.range(0)));
        ratios.push_back(times.back() / secondsFor(state.range(0) / 10));
    }
    state.counters["long_ms"] = 1e3 * median(times);
    state.counters["ratio"] = median(ratios);
}

BENCHMARK(coreIdleChildren)->Apply(upTo<100'000>);
BENCHMARK(coreFewCarriedChildren)->Apply(upTo<100'000>);
BENCHMARK(coreMovingChildren)->Apply(upTo<100'000>);
BENCHMARK(coreCarriedChildren)->Apply(upTo<100'000>);
BENCHMARK_CAPTURE(coreChainTenTimesAsLong, loaded, secondsToLoadAChain)->Apply(upTo<10'000>);
BENCHMARK_CAPTURE(coreChainTenTimesAsLong, spawned, secondsToSpawnAChain)->Apply(upTo<10'000>);
BENCHMARK_CAPTURE(coreChainTenTimesAsLong, linked, secondsToLinkAChain)->Apply(upTo<10'000>);

}  // namespace
