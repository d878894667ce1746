#pragma once

#include "invoke/errors.hpp"
#include "storage/state_kind.hpp"

#include <graft/abi/batch.h>
#include <graft/abi/clock.h>

#include <cmath>
#include <cstdint>

namespace graft::host {

/// World time, in whole 1/705,600,000 s. That divides the frame of every usual rate, from 24 to 240
/// a second, so steps and timers come out exactly and never drift.
using Flicks = std::uint64_t;

inline constexpr double flicksPerSecond = 705'600'000;

/// For seconds from 0 to `longestSeconds`.
inline Flicks toFlicks(double seconds) {
    return static_cast<Flicks>(std::llround(seconds * flicksPerSecond));
}

inline double toSeconds(Flicks flicks) {
    return static_cast<double>(flicks) / flicksPerSecond;
}

inline constexpr double longestSeconds = 1e9;
inline constexpr double longestFrame = 3600;
/// World time stops here, after 207 years, so that no sum of times can wrap.
inline constexpr Flicks endOfTime = Flicks{1} << 62U;

/// Whether what a World runs has run before. With `silently`, its plugins' log is dropped too.
enum class Replaying : std::uint8_t { no, yes, silently };

/// A World's time, and what each frame makes of it.
class Clock : public StateKind {
public:
    /// What a frame keeps from its beginning, whatever its callbacks set.
    struct Frame {
        GraftTick tick{};
        bool paused = false;
        std::uint32_t fixedSteps = 0;
        Flicks fixedStep = 0;
    };

    explicit Clock(Errors& errors) : errors_(&errors) {}

    void save(StateWriter& writer) const override;
    void restore(StateReader& reader, Node root) override;
    void copyState(StateCopier& copier) override;

    /// Begins a frame of up to `longestFrame` seconds. A `held` frame counts as paused.
    void advance(double dt, bool held);
    const Frame& current() const { return current_; }
    /// The tick of one of its fixed steps, counted from 0.
    GraftTick fixedTick(std::uint32_t step) const;

    std::uint64_t frame() const { return current_.tick.frame; }
    Flicks now() const { return now_; }

    /// Fills all but `postponedMessages` and `replaying`. `held` is as for `advance`.
    GraftClockState state(bool held) const;

    /// The default for spawns: whether an actor waits for the next frame before it starts.
    bool startsNextFrame() const { return startsNextFrame_; }
    void setStartsNextFrame(bool waits) { startsNextFrame_ = waits; }
    /// It is no part of the World's state.
    Replaying replaying() const { return replaying_; }
    void setReplaying(Replaying replaying) { replaying_ = replaying; }
    void setPaused(bool paused) { paused_ = paused; }
    GraftStatus setTimeScale(double scale);
    GraftStatus setFixedStep(double seconds, std::uint32_t maxSteps);

private:
    Errors* errors_;
    Frame current_;
    Flicks now_ = 0;
    /// The time that no fixed step has covered yet.
    Flicks accumulated_ = 0;
    Flicks dropped_ = 0;
    bool paused_ = false;
    Replaying replaying_ = Replaying::no;
    bool startsNextFrame_ = false;
    double timeScale_ = 1;
    Flicks fixedStep_ = toFlicks(1.0 / 60);
    std::uint32_t maxFixedSteps_ = 8;
};

}  // namespace graft::host
