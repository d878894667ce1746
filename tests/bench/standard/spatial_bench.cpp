// What the spatial index costs. In a frame, the twins are actors that move and are not indexed.
#include "crowd.hpp"

#include <graft/plugins/spatial.hpp>

namespace {

using graft::Vec3;
using graft::spatial::Index;

/// One in `oneIn` of the actors has this archetype, and the others stand still.
void compareIndexed(benchmark::State& state, std::string_view archetype, std::int64_t oneIn = 1) {
    Crowd crowd;
    const std::int64_t chosen = state.range(0) / oneIn;
    crowd.fill(state.range(0) - chosen, "twins.StillIndexed");
    const graft::Actor last = crowd.fill(chosen, archetype);
    Crowd twin;
    twin.fill(state.range(0), "twins.Drifting");
    compareFrames(state, crowd, twin);
    const Vec3 place = last.get<const graft::core::Transform>()->position;
    require(Index(crowd.view()).nearest(place).position == place, "the index lags behind");
}

void spatialIdleActors(benchmark::State& state) {
    compareIndexed(state, "twins.StillIndexed");
}

void spatialFewMovingActors(benchmark::State& state) {
    compareIndexed(state, "twins.DriftingIndexed", 100);
}

void spatialMovingActors(benchmark::State& state) {
    compareIndexed(state, "twins.DriftingIndexed");
}

/// `ratio` is the time of a search over its time among a tenth of the actors, at the same density.
template <class Search>
void compareSearches(benchmark::State& state, Search search) {
    constexpr std::int64_t searches = 1000;
    const auto secondsIn = [&](const Crowd& crowd, std::int64_t actors) {
        const Index index(crowd.view());
        return secondsOf([&] {
            for (std::int64_t i = 0; i < searches; ++i) {
                const Vec3 centre = Crowd::placeOf(i * 7919 % actors) + Vec3{0.5F, 0.5F, 0};
                require(search(index, centre), "a search found nothing");
            }
        });
    };
    Crowd many;
    many.fill(state.range(0), "twins.StillIndexed");
    Crowd few;
    few.fill(state.range(0) / 10, "twins.StillIndexed");
    std::vector<double> times;
    std::vector<double> ratios;
    for ([[maybe_unused]] const auto turn : state) {
        times.push_back(secondsIn(many, state.range(0)));
        ratios.push_back(times.back() / secondsIn(few, state.range(0) / 10));
    }
    state.counters["search_ns"] = 1e9 * median(times) / searches;
    state.counters["ratio"] = median(ratios);
}

void spatialInRadius(benchmark::State& state) {
    compareSearches(state, [](const Index& index, Vec3 centre) {
        return index.inRadius<8>(centre, 3).total != 0;
    });
}

void spatialInBox(benchmark::State& state) {
    compareSearches(state, [](const Index& index, Vec3 centre) {
        return index.inBox<8>(centre - Vec3{3, 3, 3}, centre + Vec3{3, 3, 3}).total != 0;
    });
}

void spatialNearest(benchmark::State& state) {
    compareSearches(state, [](const Index& index, Vec3 centre) {
        return static_cast<bool>(index.nearest(centre).actor);
    });
}

BENCHMARK(spatialIdleActors)->Apply(upTo<100'000>);
BENCHMARK(spatialFewMovingActors)->Apply(upTo<100'000>);
BENCHMARK(spatialMovingActors)->Apply(upTo<100'000>);
BENCHMARK(spatialInRadius)->Apply(upTo<100'000>);
BENCHMARK(spatialInBox)->Apply(upTo<100'000>);
BENCHMARK(spatialNearest)->Apply(upTo<100'000>);

}  // namespace
