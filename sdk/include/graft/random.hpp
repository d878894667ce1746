#pragma once
#include <graft/hide_macros.h>

#include <graft/detail/call.hpp>
#include <graft/detail/unfused.hpp>

#include <cstdint>

namespace graft {

/// The World's random numbers. They follow from its seed alone, on any platform and across reloads.
/// A parallel hook gets only zeros, since its draws would depend on the workers' timing.
class Random {
public:
    explicit Random(GraftWorld* world) : world_(world) {}

    /// Begins the sequence anew.
    Result seed(std::uint64_t value) const {
        return detail::call<&GraftClockApi::seed>(world_, value);
    }

    /// The next 64 bits. Each of the others draws once too.
    std::uint64_t bits() const {
        std::uint64_t drawn = 0;
        detail::call<&GraftClockApi::random>(world_, &drawn);
        return drawn;
    }

    /// From 0 to below 1.
    double unit() const { return static_cast<double>(bits() >> 11U) * 0x1p-53; }

    /// From `low` to `high`.
    float between(float low, float high) const {
        return low + detail::product(static_cast<float>(unit()), high - low);
    }

    /// From 0 to below `bound`; 0 if that is 0.
    std::uint32_t below(std::uint32_t bound) const {
        return static_cast<std::uint32_t>(unit() * bound);
    }

private:
    GraftWorld* world_;
};

}  // namespace graft

#include <graft/restore_macros.h>
