// Writes a track's value to its field. It is inline, since it runs for each track of each animator.
#pragma once

#include "clip.hpp"

#include <cmath>
#include <string>

namespace graft::animation {

/// An animator's time before and after one frame.
struct Move {
    double from;
    double to;
    /// The clip has begun in this frame, so `from` is no time of it.
    bool isFirst;
};

enum class Posed { done, noNumber, refused };

/// Whether the track rests on a fraction such as 0.1, which the field has as nearly as a float can.
/// A datum does not tell a float from a double.
inline bool restsOnRounded(const Track& track, const Move& move, double value, double content) {
    constexpr double firstWithNoFraction = 0x1p23;
    return std::abs(value) < firstWithNoFraction && content == static_cast<float>(value) &&
           !move.isFirst && track.valueAt(move.from) == value;
}

/// It writes nothing if the field has the value already.
inline Posed applyTrack(Actor actor, const Track& track, const Move& move) {
    Datum now;
    if (!actor.fields().read(track.component, track.field, now)) {
        return Posed::refused;
    }
    const bool isReal = now.kind() == GRAFT_DATUM_REAL;
    if (!isReal && now.kind() != GRAFT_DATUM_INTEGER) {
        return Posed::noNumber;
    }
    const double exact = track.valueAt(move.to);
    const double value = isReal ? exact : std::round(exact);
    if (now.number() == value || (isReal && restsOnRounded(track, move, value, now.number()))) {
        return Posed::done;
    }
    return actor.fields().write(track.component, track.field, value) ? Posed::done : Posed::refused;
}

/// Call it before any other call into the World, whose latest failure it reads.
inline std::string describeFailure(Actor actor, const Track& track, Posed posed) {
    return posed == Posed::noNumber ? track.component + "." + track.field + " is not a number"
                                    : std::string(actor.world().lastFailure().message());
}

}  // namespace graft::animation
