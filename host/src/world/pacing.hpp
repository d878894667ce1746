#pragma once

#include "world/row.hpp"

#include <array>
#include <bit>
#include <cstdint>
#include <utility>

namespace graft::host {

/// For a page whose rows do not all get every `update`: their levels of detail, and the time that
/// each is owed.
class Pacing {
public:
    /// Whether no row is slowed by its level, and none is owed anything.
    bool isEven() const { return reduced_.count() == 0 && owing_.count() == 0; }

    double owed(std::uint32_t place) const { return owed_[place]; }
    const RowMask& owing() const { return owing_; }
    void owe(std::uint32_t place, double seconds) {
        owed_[place] = seconds;
        owing_.set(place);
    }

    void setLevel(std::uint32_t place, std::uint8_t level) {
        levels_[place] = level;
        level != 0 ? reduced_.set(place) : reduced_.reset(place);
    }

    /// The row has stopped running.
    void forget(std::uint32_t place) {
        setLevel(place, 0);
        settle(place);
    }

    static void swap(Pacing& one, std::uint32_t first, Pacing& other, std::uint32_t second) {
        RowMask::swap(one.reduced_, first, other.reduced_, second);
        RowMask::swap(one.owing_, first, other.owing_, second);
        std::swap(one.levels_[first], other.levels_[second]);
        std::swap(one.owed_[first], other.owed_[second]);
    }

    /// Leaves in `rows` those that are due in this frame, and puts their seconds in `dts`.
    void admit(RowMask& rows, std::uint64_t frame, std::uint32_t cadence, float dt, float* dts) {
        const int highestDue = frame % cadence == 0 ? std::countr_zero(frame / cadence) : -1;
        rows.forEach([&](std::uint32_t place) {
            owed_[place] += dt;
            if (levels_[place] <= highestDue) {
                dts[place] = static_cast<float>(owed_[place]);
                settle(place);
            } else {
                owing_.set(place);
                rows.reset(place);
            }
        });
    }

private:
    void settle(std::uint32_t place) {
        owed_[place] = 0;
        owing_.reset(place);
    }

    RowMask reduced_;
    RowMask owing_;
    std::array<std::uint8_t, tileRows> levels_{};
    std::array<double, tileRows> owed_{};
};

}  // namespace graft::host
