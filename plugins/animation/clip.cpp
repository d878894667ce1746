#include "clip.hpp"

#include <algorithm>
#include <cmath>

namespace graft::animation {
namespace {

constexpr double shortestClip = 0.001;
constexpr double longestClip = 1e6;

std::string element(const std::string& list, std::size_t index) {
    return list + "[" + std::to_string(index) + "]";
}

std::string problemOf(const Track& track, double duration) {
    if (track.component.empty() || track.field.empty() || track.keys.empty()) {
        return ": a track needs a component, a field and at least one key";
    }
    double earliest = 0;
    for (std::size_t i = 0; i < track.keys.size(); ++i) {
        const auto [time, value] = track.keys[i];
        if (!(time >= earliest && time <= duration)) {
            return element(".keys", i) + ": times must rise from 0 to the clip's duration";
        }
        if (!std::isfinite(value)) {
            return element(".keys", i) + ": the value must be finite";
        }
        earliest = time;
    }
    return {};
}

/// Standard libraries differ in how their std::lerp rounds. Ends on both sides of zero are not
/// subtracted, which could overflow.
double mixOf(double from, double to, double share) {
    if ((from <= 0 && to >= 0) || (from >= 0 && to <= 0)) {
        return share * to + (1 - share) * from;
    }
    return share == 1
               ? to
               : std::clamp(from + share * (to - from), std::min(from, to), std::max(from, to));
}

}  // namespace

double Track::valueAt(double time) const {
    const auto next = std::upper_bound(keys.begin(), keys.end(), time,
                                       [](double now, const auto& key) { return now < key[0]; });
    if (next == keys.begin() || next == keys.end()) {
        return (next == keys.end() ? keys.back() : keys.front())[1];
    }
    const auto [since, from] = *std::prev(next);
    const double share = ease == Ease::step ? 0 : (time - since) / ((*next)[0] - since);
    return mixOf(from, (*next)[1], ease == Ease::smooth ? share * share * (3 - 2 * share) : share);
}

std::string Clip::finish() {
    if (version != 1) {
        return "version: this plugin reads version 1, not " + std::to_string(version);
    }
    constexpr std::size_t mostParts = 4096;
    if (tracks.size() > mostParts || markers.size() > mostParts) {
        return "a clip has at most 4096 tracks, and as many markers";
    }
    double last = 0;
    for (const Track& track : tracks) {
        for (const auto& key : track.keys) {
            last = std::max(last, key[0]);
        }
    }
    for (const Marker& marker : markers) {
        last = std::max(last, marker.time);
    }
    duration = duration.value_or(last);
    if (!(*duration >= shortestClip && *duration <= longestClip)) {
        return "duration: a clip lasts from 0.001 to 1,000,000 seconds";
    }
    for (std::size_t i = 0; i < tracks.size(); ++i) {
        if (const std::string problem = problemOf(tracks[i], *duration); !problem.empty()) {
            return element("tracks", i) + problem;
        }
    }
    for (std::size_t i = 0; i < markers.size(); ++i) {
        if (markers[i].name.empty() || !(markers[i].time >= 0 && markers[i].time <= *duration)) {
            return element("markers", i) + ": a marker needs a name, and a time within the clip";
        }
    }
    std::stable_sort(markers.begin(), markers.end(),
                     [](const Marker& one, const Marker& other) { return one.time < other.time; });
    return {};
}

}  // namespace graft::animation
