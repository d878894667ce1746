#include "invoke/clock.hpp"

#include "storage/state_copier.hpp"
#include "storage/state_stream.hpp"

#include <algorithm>

namespace graft::host {

void Clock::advance(double dt, bool held) {
    const bool paused = paused_ || held;
    const double scaled = dt * timeScale_;
    const Flicks passed = paused ? 0 : std::min(toFlicks(scaled), endOfTime - now_);
    now_ += passed;

    Flicks steps = 0;
    double alpha = 0;
    accumulated_ = fixedStep_ != 0 ? accumulated_ + passed : 0;
    if (fixedStep_ != 0) {
        const Flicks due = paused ? 0 : accumulated_ / fixedStep_;
        steps = std::min<Flicks>(due, maxFixedSteps_);
        dropped_ = std::min(dropped_ + (due - steps) * fixedStep_, endOfTime);
        accumulated_ -= due * fixedStep_;
        alpha = toSeconds(accumulated_) / toSeconds(fixedStep_);
    }
    const float belowOne = std::nextafter(1.0F, 0.0F);
    current_ = {
        .tick = {sizeof(GraftTick), static_cast<float>(scaled), frame() + 1, toSeconds(now_),
                 std::min(static_cast<float>(alpha), belowOne), static_cast<float>(dt)},
        .paused = paused,
        .fixedSteps = static_cast<std::uint32_t>(steps),
        .fixedStep = fixedStep_};
}

GraftTick Clock::fixedTick(std::uint32_t step) const {
    GraftTick tick = current_.tick;
    tick.dt = static_cast<float>(toSeconds(current_.fixedStep));
    tick.time =
        toSeconds(now_ - accumulated_ - (current_.fixedSteps - 1 - step) * current_.fixedStep);
    return tick;
}

GraftClockState Clock::state(bool held) const {
    GraftClockState state{};
    state.paused = paused_ || held ? 1 : 0;
    state.startPolicy = startsNextFrame_ ? GRAFT_START_NEXT_FRAME : GRAFT_START_AT_ONCE;
    state.frame = frame();
    state.time = toSeconds(now_);
    state.timeScale = timeScale_;
    state.fixedStep = toSeconds(fixedStep_);
    state.maxFixedSteps = maxFixedSteps_;
    state.droppedTime = toSeconds(dropped_);
    return state;
}

GraftStatus Clock::setTimeScale(double scale) {
    constexpr double fastest = 1000;
    if (!(scale >= 0 && scale <= fastest)) {
        return errors_->fail(GRAFT_ERROR_INVALID_ARGUMENT, "a time scale is from 0 to ", fastest,
                             ", not ", scale);
    }
    timeScale_ = scale;
    return GRAFT_OK;
}

GraftStatus Clock::setFixedStep(double seconds, std::uint32_t maxSteps) {
    constexpr double shortest = 1e-6;
    constexpr std::uint32_t mostSteps = 10'000;
    if (seconds != 0 && !(seconds >= shortest && seconds <= longestFrame)) {
        return errors_->fail(GRAFT_ERROR_INVALID_ARGUMENT,
                             "a fixed step is 0, or from a microsecond to an hour, not ", seconds,
                             " seconds");
    }
    if (maxSteps == 0 || maxSteps > mostSteps) {
        return errors_->fail(GRAFT_ERROR_INVALID_ARGUMENT,
                             "the limit of fixed steps in a frame is from 1 to ", mostSteps,
                             ", not ", maxSteps);
    }
    fixedStep_ = toFlicks(seconds);
    maxFixedSteps_ = maxSteps;
    return GRAFT_OK;
}

void Clock::copyState(StateCopier& copier) {
    copier.copy(current_, now_, accumulated_, dropped_, paused_, startsNextFrame_, timeScale_,
                fixedStep_, maxFixedSteps_);
}

void Clock::save(StateWriter& writer) const {
    writer.put("clock", Value::Object{{"frame", frame()},
                                      {"now", now_},
                                      {"accumulated", accumulated_},
                                      {"dropped", writer.unhashed(dropped_)},
                                      {"paused", paused_},
                                      {"timeScale", timeScale_},
                                      {"fixedStep", toSeconds(fixedStep_)},
                                      {"maxFixedSteps", maxFixedSteps_},
                                      {"startsNextFrame", startsNextFrame_}});
}

void Clock::restore(StateReader& /*reader*/, Node root) {
    const Node saved = root.need("clock");
    saved.allow({"frame", "now", "accumulated", "dropped", "paused", "timeScale", "fixedStep",
                 "maxFixedSteps", "startsNextFrame"});
    current_.tick.frame = saved["frame"].count(mostIds);
    now_ = saved["now"].count(endOfTime);
    accumulated_ = saved["accumulated"].count(endOfTime);
    dropped_ = saved["dropped"].count(endOfTime);
    paused_ = saved["paused"].flag();
    saved["timeScale"].check(errors_->status(setTimeScale(saved["timeScale"].real(1))));
    saved["fixedStep"].check(errors_->status(
        setFixedStep(saved["fixedStep"].real(), saved.need("maxFixedSteps").count32())));
    startsNextFrame_ = saved["startsNextFrame"].flag();
}

}  // namespace graft::host
