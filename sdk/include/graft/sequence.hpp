// "Do this, wait, then do that", written top to bottom, with a state that is an ordinary field.
//
//     void update(graft::Actor self, const graft::Tick& tick) {
//         sequence.run(self, tick, [&](graft::Steps& steps) {
//             if (steps.once("shake")) self.send(Shake{});
//             steps.wait("pause", 2);
//             if (steps.once("open")) isOpen = true;
//             steps.waitFor<Hit>("linger", 5);
//             steps.loop();
//         });
//     }
//
// The whole function runs in each frame, and each call compares its name with that of the current
// step. So no code is stored, and a reload needs nothing special.
#pragma once
#include <graft/hide_macros.h>

#include <graft/actor.hpp>
#include <graft/detail/short_text.hpp>
#include <graft/detail/step_name.hpp>
#include <graft/events.hpp>
#include <graft/tick.hpp>
#include <graft/type.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace graft {

class Steps;

/// Where a run of steps stands. Keep it in a field.
class Sequence {
public:
    /// What a binding for another language keeps between runs.
    struct State {
        std::string_view step;
        std::string_view previous;
        double elapsed = 0;
        bool done = false;
    };

    Sequence() = default;
    /// `message` is the type that has come since the last run, or zero.
    Sequence(const State& state, GraftId message)
        : step(state.step),
          elapsed(state.elapsed),
          previous(state.previous),
          awaits(message != 0 ? shortId(message) : 0),
          heard(message != 0),
          done(state.done) {}
    State state() const { return {step.view(), previous.view(), elapsed, done}; }
    /// Whether the current step waits for the message with that id.
    bool isWaitingFor(GraftId message) const { return awaits == shortId(message); }

    /// Calls `steps(Steps&)`, and advances by the tick's `dt`. `self` is named in the log.
    template <class Function>
    void run(Actor self, const Tick& tick, Function&& steps);

    /// The name of the current step. It is empty before the first run, and between two rounds. A
    /// name that comes again in one round gets its number, as in "shot#2".
    std::string_view current() const { return step.view(); }
    /// Whether the last step has ended, with no `loop` after it.
    bool finished() const { return done; }

    /// The next run begins with the first step.
    void restart() { *this = Sequence(); }
    /// The next run begins with that step.
    void goTo(std::string_view name) {
        restart();
        step = detail::StepName(name);
    }

    /// For `waitFor`. A sequence in a component or a script is told by itself, unless it lies in a
    /// polymorphic object.
    void hear(const Message& message) { heard = heard || awaits == shortId(message.type()); }

private:
    GRAFT_FRIEND;
    friend class Steps;

    /// Never zero. A whole id would be searched for stale pointers at each reload.
    static constexpr std::uint32_t shortId(GraftId id) {
        return static_cast<std::uint32_t>(id ^ id >> 32U) | 1U;
    }

    // NOLINTBEGIN(readability-identifier-naming): saves and the inspector show these names
    detail::StepName step;
    /// Seconds in the current step.
    double elapsed = 0;
    /// The step before it, after which the sequence goes on if a reload removes the current one.
    detail::StepName previous;
    std::uint32_t awaits = 0;
    bool heard = false;
    bool done = false;
    // NOLINTEND(readability-identifier-naming)
};
GRAFT_TYPE(Sequence, "graft.Sequence", step, elapsed, previous, awaits, heard, done);

/// One pass over the steps of a Sequence. When a step ends, the next begins in the same frame, and
/// gets the time that was left over.
class Steps {
public:
    /// For a step that waits without a limit.
    static constexpr double forever = 1e300;

    /// `Sequence::run` makes it.
    Steps(Sequence& sequence, double dt) : state_(&sequence), dt_(dt) {
        isDue_ = sequence.step.size() == 0 && !sequence.done;
        // A sequence begins at the time of its first run.
        const bool hasBegun = !isDue_ || sequence.previous.size() != 0;
        sequence.elapsed += hasBegun && !sequence.done ? dt : 0;
        isFound_ = isDue_ || sequence.done;
    }
    Steps(const Steps&) = delete;
    Steps& operator=(const Steps&) = delete;
    ~Steps() = default;

    /// True once in each round. If the code under it fails, it is true again in the next run.
    bool once(std::string_view name) { return isCurrent(name) && end(state_->elapsed); }

    /// True in the frame in which the time is up.
    bool wait(std::string_view name, double seconds) {
        return isCurrent(name) && endsAfter(seconds);
    }

    /// True in each frame of that time, the last included; see `progress`.
    bool during(std::string_view name, double seconds) {
        if (!isCurrent(name)) {
            return false;
        }
        progress_ = endsAfter(seconds) ? 1 : static_cast<float>(state_->elapsed / seconds);
        return true;
    }

    /// Waits for the condition, or at most `seconds`. True if the condition has ended it.
    bool waitUntil(std::string_view name, bool condition, double seconds = forever) {
        return isCurrent(name) && endsWith(condition, seconds);
    }

    /// Waits for the actor to get a `T`, or at most `seconds`. True if the message has ended it.
    template <class T>
    bool waitFor(std::string_view name, double seconds = forever) {
        return waitFor(name, typeId<T>(), seconds);
    }

    /// The same for the message with that id.
    bool waitFor(std::string_view name, GraftId message, double seconds) {
        if (!isCurrent(name)) {
            return false;
        }
        const bool isHeard = state_->heard && state_->awaits == Sequence::shortId(message);
        state_->awaits = Sequence::shortId(message);
        state_->heard = false;
        return endsWith(isHeard, seconds);
    }

    /// Whether the step before this call has just ended by its limit.
    bool timedOut() const { return hasTimedOut_; }
    /// From 0 to 1, under a `during`.
    float progress() const { return progress_; }

    /// If the step before this call has just ended, the sequence goes on with the step of that name
    /// in the next frame.
    void goTo(std::string_view name) {
        const detail::StepName target(name);
        if (isDue_) {
            begin(target);
        } else if (!isFound_ && followsPrevious_ && target.view() != state_->step.view()) {
            fallback_ = target;
            followsPrevious_ = false;
        }
    }

    /// The same for the first step.
    void loop() { goTo({}); }

    /// `Sequence::run` calls it after the last step.
    void finish(Actor self) {
        if (isDue_ && count_ != 0) {
            begin({});
            state_->done = true;
            state_->elapsed = 0;
        } else if (!isFound_ && count_ != 0) {
            replaceMissingStep(self);
        }
    }

private:
    static constexpr std::size_t mostSteps = 1024;

    /// Adds the number that tells it from earlier steps of the same name.
    detail::StepName fullName(std::string_view name) {
        detail::StepName full(name.empty() ? "step" : name);
        const auto id = static_cast<std::uint32_t>(idOf(full.view()));
        std::size_t turn = 1;
        for (std::size_t i = 0; i < count_ && i < mostSteps; ++i) {
            turn += seen_[i] == id ? 1 : 0;
        }
        seen_[count_++ % mostSteps] = id;
        if (turn > 1) {
            full.number(turn);
        }
        return full;
    }

    bool isCurrent(std::string_view name) {
        hasTimedOut_ = false;
        if (isFound_ && !isDue_) {
            return false;
        }
        const detail::StepName full = fullName(name);
        if (isDue_) {
            begin(full);
            return true;
        }
        if (count_ == 1 || followsPrevious_) {
            fallback_ = full;
        }
        followsPrevious_ = full.view() == state_->previous.view();
        isFound_ = full.view() == state_->step.view();
        return isFound_;
    }

    /// The step is left only when the next begins, so that the code under it has run by then.
    bool end(double left) {
        isDue_ = true;
        // More is left only if a reload has shortened the step, and must not shorten the next.
        left_ = left < 2 * dt_ ? left : 2 * dt_;
        hasEnded_ = true;
        return true;
    }

    bool endsAfter(double seconds) {
        // A sum of floats may fall short of a time that is a whole number of frames.
        constexpr double tolerance = 1 - 1e-6;
        seconds = seconds > 0 ? seconds : 0;
        const double left = state_->elapsed - seconds;
        return state_->elapsed >= seconds * tolerance && end(left > 0 ? left : 0);
    }

    bool endsWith(bool condition, double seconds) {
        hasTimedOut_ = !condition && endsAfter(seconds);
        return condition && end(0);
    }

    void begin(const detail::StepName& step) {
        if (hasEnded_) {
            state_->previous = state_->step;
            state_->elapsed = left_;
        }
        state_->step = step;
        state_->awaits = 0;
        state_->heard = false;
        isDue_ = false;
        hasEnded_ = false;
    }

    /// It goes on after the previous step, or if that is gone too, with the first.
    void replaceMissingStep(Actor self) {
        const bool ends = followsPrevious_;
        detail::ShortText text{"a sequence has no step \"", state_->step.view(), "\", and "};
        if (ends || fallback_.size() == 0) {
            text.append({ends ? "ends" : "goes on with its first step"});
        } else {
            text.append({"goes on with \"", fallback_.view(), "\""});
        }
        self.log(text.view(), LogLevel::warning);
        begin(ends ? detail::StepName() : fallback_);
        state_->elapsed = 0;
        state_->done = ends;
    }

    Sequence* state_;
    double dt_;
    /// The current step has been passed, or there is none to look for.
    bool isFound_ = false;
    /// The next step in the function begins.
    bool isDue_ = false;
    bool hasEnded_ = false;
    bool hasTimedOut_ = false;
    /// The latest step is the one that came before the current step.
    bool followsPrevious_ = false;
    float progress_ = 0;
    double left_ = 0;
    detail::StepName fallback_;
    std::size_t count_ = 0;
    std::uint32_t seen_[mostSteps];
};

template <class Function>
void Sequence::run(Actor self, const Tick& tick, Function&& steps) {
    auto pass = Steps(*this, double{tick.dt});
    steps(pass);
    pass.finish(self);
}

}  // namespace graft

#include <graft/restore_macros.h>
