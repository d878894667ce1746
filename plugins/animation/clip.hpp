// A clip, as its JSON file has it.
#pragma once

#include <graft/graft.hpp>

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <vector>

namespace graft::animation {

enum class Ease { linear, smooth, step };
GRAFT_ENUM(Ease, linear, smooth, step);

struct Track {
    std::string component;
    std::string field;
    Ease ease = Ease::linear;
    /// Time and value.
    std::vector<std::array<double, 2>> keys;

    /// Holds the first value before the first key, and the last value after the last key.
    double valueAt(double time) const;
};
GRAFT_TYPE(Track, "animation.Track");

struct Marker {
    double time = 0;
    std::string name;
};
GRAFT_TYPE(Marker, "animation.Marker");

struct Clip {
    int version = 1;
    /// By default the time of the last key or marker.
    std::optional<double> duration;
    std::vector<Track> tracks;
    std::vector<Marker> markers;

    /// Reads only the number of another version, whose other keys may be unknown.
    bool decode(const Stored& file) {
        if (file.isObject() && file.has("version") && file["version"].isNumber()) {
            version = static_cast<int>(std::clamp(file["version"].number(), 0.0, 1e9));
        }
        return version != 1;
    }

    /// Sets the duration and sorts the markers. Returns the clip's problem, or an empty string.
    std::string finish();
};
GRAFT_TYPE(Clip, "animation.Clip");

}  // namespace graft::animation
