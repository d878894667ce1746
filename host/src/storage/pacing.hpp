#pragma once

#include "storage/row.hpp"

#include <array>
#include <bit>
#include <cstdint>
#include <utility>

namespace graft::host {

/// For a page whose rows do not all get every `update`: their levels of detail, and the time that
/// each has missed.
class Pacing {
public:
    /// Whether no row is slowed by its level, and no row has missed time.
    bool isEven() const { return reduced_.count() == 0 && rowsBehind_.count() == 0; }

    double missedTime(std::uint32_t place) const { return missedTime_[place]; }
    const RowMask& rowsBehind() const { return rowsBehind_; }
    void setMissedTime(std::uint32_t place, double seconds) {
        missedTime_[place] = seconds;
        rowsBehind_.set(place);
    }

    void setLevel(std::uint32_t place, std::uint8_t level) {
        levels_[place] = level;
        level != 0 ? reduced_.set(place) : reduced_.reset(place);
    }

    /// The row has stopped running.
    void forget(std::uint32_t place) {
        setLevel(place, 0);
        clearMissedTime(place);
    }

    static void swap(Pacing& one, std::uint32_t first, Pacing& other, std::uint32_t second) {
        RowMask::swap(one.reduced_, first, other.reduced_, second);
        RowMask::swap(one.rowsBehind_, first, other.rowsBehind_, second);
        std::swap(one.levels_[first], other.levels_[second]);
        std::swap(one.missedTime_[first], other.missedTime_[second]);
    }

    /// Keeps only the `rows` that are due in this frame, and puts their seconds in `dts`. If the
    /// rows are to take turns, `spread` has their actors.
    void keepDue(RowMask& rows, std::uint64_t frame, std::uint32_t cadence,
                 const GraftActor* spread, float dt, float* dts) {
        const int common = highestLevelDue(frame, cadence);
        rows.forEach([&](std::uint32_t place) {
            missedTime_[place] += dt;
            if (levels_[place] <= (spread != nullptr
                                       ? highestLevelDue(frame + turnOf(spread[place]), cadence)
                                       : common)) {
                dts[place] = static_cast<float>(missedTime_[place]);
                clearMissedTime(place);
            } else {
                rowsBehind_.set(place);
                rows.reset(place);
            }
        });
    }

private:
    static int highestLevelDue(std::uint64_t frame, std::uint32_t cadence) {
        return frame % cadence == 0 ? std::countr_zero(frame / cadence) : -1;
    }

    /// It is mixed, since the actors of one kind often have every second or fourth index.
    static std::uint64_t turnOf(GraftActor actor) {
        constexpr std::uint64_t goldenRatio = 0x9e3779b97f4a7c15U;
        return static_cast<std::uint32_t>(actor) * goldenRatio >> 40U;
    }

    void clearMissedTime(std::uint32_t place) {
        missedTime_[place] = 0;
        rowsBehind_.reset(place);
    }

    RowMask reduced_;
    RowMask rowsBehind_;
    std::array<std::uint8_t, tileRows> levels_{};
    std::array<double, tileRows> missedTime_{};
};

}  // namespace graft::host
