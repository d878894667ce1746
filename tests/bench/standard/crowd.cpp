#include "crowd.hpp"

#include <set>

namespace {

void refuseProblems(const graft::host::LogEntry& entry) {
    if (entry.level >= graft::LogLevel::warning) {
        require(false, std::string(entry.text).c_str());
    }
}

}  // namespace

Crowd::Crowd()
    : runtime_({.log = refuseProblems,
                .probeLimit = 0,
                .standardDirectory = GRAFT_BINARY_DIR "/lib/graft/plugins"}) {
    require(static_cast<bool>(runtime_.load(TWINS_PLUGIN)), "the plugins did not load");
}

void Crowd::setAsset(std::string_view name, std::string text) {
    require(static_cast<bool>(runtime_.setAsset(name, std::move(text))), "an asset was refused");
}

void Crowd::setProfiler(graft::host::Profiler* profiler) {
    require(static_cast<bool>(runtime_.setProfiler(profiler)), "the profiler was refused");
}

graft::Vec3 Crowd::placeOf(std::int64_t index) {
    constexpr std::int64_t columns = 100;
    const std::int64_t row = index / columns;
    return {2 * static_cast<float>(index % columns), 2 * static_cast<float>(row), 0};
}

void Crowd::run(int frames) const {
    for (int frame = 0; frame < frames; ++frame) {
        require(static_cast<bool>(world_->step(1.0 / 60)), "a frame failed");
    }
}

void compareFrames(benchmark::State& state, const Crowd& crowd, const Crowd& twin) {
    crowd.run(2);
    twin.run(2);
    std::vector<double> frames;
    std::vector<double> twinFrames;
    std::vector<double> ratios;
    for ([[maybe_unused]] const auto turn : state) {
        frames.push_back(secondsOf([&] { crowd.run(1); }));
        twinFrames.push_back(secondsOf([&] { twin.run(1); }));
        ratios.push_back(frames.back() / twinFrames.back());
    }
    const auto actors = static_cast<double>(state.range(0));
    state.counters["frame_ms"] = 1e3 * median(frames);
    state.counters["actor_ns"] = 1e9 * median(frames) / actors;
    state.counters["twin_ns"] = 1e9 * median(twinFrames) / actors;
    state.counters["ratio"] = median(ratios);
}

void addSizes(Rows* rows, std::int64_t most) {
    std::set<std::int64_t> counts;
    for (const std::int64_t size : sizes()) {
        counts.insert(std::min(size, most));
    }
    for (const std::int64_t count : counts) {
        rows->Arg(count);
    }
    rows->ArgName("actors")->Iterations(15)->Unit(benchmark::kMillisecond);
}
