#include "profile/costs.hpp"

#include <graft/host/value.hpp>

#include <algorithm>

namespace graft::tools {
namespace {

double* sumFor(std::map<std::string, double, std::less<>>& sums, std::string_view name) {
    const auto found = sums.find(name);
    return &(found != sums.end() ? found : sums.emplace(name, 0).first)->second;
}

std::vector<Costs::Line> ranked(std::vector<Costs::Line> lines, std::uint64_t frames,
                                std::size_t most) {
    const auto end = lines.begin() + static_cast<std::ptrdiff_t>(std::min(most, lines.size()));
    std::partial_sort(lines.begin(), end, lines.end(),
                      [](const Costs::Line& one, const Costs::Line& other) {
                          return one.seconds > other.seconds;
                      });
    lines.erase(end, lines.end());
    for (Costs::Line& line : lines) {
        line.seconds /= static_cast<double>(frames);
    }
    return lines;
}

}  // namespace

void Costs::begin(const host::Zone& zone) {
    Open open;
    const bool inFrame = !open_.empty() && open_.front().whole == &frameSeconds_;
    if (open_.empty() && zone.plugin.empty() && zone.name == "frame") {
        ++frames_;
        open.whole = &frameSeconds_;
    } else if (inFrame && zone.plugin.empty()) {
        open.whole = open_.size() == 1 ? sumFor(phases_, zone.name) : nullptr;
    } else if (inFrame) {
        open.plugin = sumFor(plugins_, zone.plugin);
        // A query is part of the hook or the system that runs it.
        const bool isPart = zone.type.empty() && open_.back().plugin == open.plugin;
        open.component = isPart ? open_.back().component
                                : sumFor(components_, zone.type.empty() ? zone.name : zone.type);
    }
    if (inFrame && zone.actor != 0 && perActor()) {
        const auto [line, isNew] = actors_.try_emplace(zone.actor);
        if (isNew) {
            line->second.name = host::formatHandle(zone.actor);
            line->second.name.append(zone.actorName.empty() ? "" : " ").append(zone.actorName);
        }
        open.actor = &line->second.seconds;
    }
    open_.push_back(open);
    open_.back().start = Clock::now();
}

void Costs::end() {
    const Open open = open_.back();
    const double seconds = std::chrono::duration<double>(Clock::now() - open.start).count();
    open_.pop_back();
    if (!open_.empty()) {
        open_.back().nested += seconds;
    }
    if (open.whole != nullptr) {
        *open.whole += seconds;
    }
    for (double* sum : {open.plugin, open.component, open.actor}) {
        if (sum != nullptr) {
            *sum += seconds - open.nested;
        }
    }
}

Costs::Summary Costs::take() {
    constexpr std::size_t mostActors = 50;
    const std::uint64_t frames = std::exchange(frames_, 0);
    const auto listOf = [&](Sums& sums) {
        std::vector<Line> lines;
        for (const auto& [name, seconds] : std::exchange(sums, {})) {
            lines.push_back({name, seconds});
        }
        return ranked(std::move(lines), frames, SIZE_MAX);
    };
    std::vector<Line> actors;
    for (auto& [actor, line] : std::exchange(actors_, {})) {
        actors.push_back(std::move(line));
    }
    return {
        frames,
        std::exchange(frameSeconds_, 0) / static_cast<double>(std::max<std::uint64_t>(frames, 1)),
        listOf(plugins_),
        listOf(components_),
        listOf(phases_),
        ranked(std::move(actors), frames, mostActors)};
}

}  // namespace graft::tools
