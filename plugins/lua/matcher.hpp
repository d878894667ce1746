#pragma once

#include "pattern.hpp"

#include <array>
#include <optional>

namespace graft::lua {

/// Charges a script for the steps of a search, while that runs.
class StepCounter {
public:
    /// This many bytes count as one step when they are read in sequence.
    static constexpr std::size_t bytesAStep = 4;

    explicit StepCounter(lua_State* state) : interpreter_(&Interpreter::of(state)) {}

    void add(std::size_t steps) {
        steps_ += steps;
        if (steps_ >= stepsAnInstruction * 1000) {
            chargeRest();
        }
    }

    /// Charges what is left. It may raise an error, so no destructor can do it.
    void chargeRest() {
        interpreter_->charge(static_cast<double>(std::exchange(steps_, 0)) / stepsAnInstruction);
    }

private:
    static constexpr std::size_t stepsAnInstruction = 16;

    Interpreter* interpreter_;
    std::size_t steps_ = 0;
};

/// Matches one pattern against one text. Lua's own matcher cannot be stopped once it runs.
class Matcher {
public:
    /// Both texts must outlast the Matcher.
    Matcher(lua_State* state, std::string_view text, std::string_view pattern)
        : state_(state),
          text_(text),
          pattern_(state, pattern),
          steps_(state),
          choices_(Interpreter::of(state).scratch()) {}

    /// The end of the match that begins at `begin`.
    std::optional<std::size_t> matchAt(std::size_t begin);

    /// These two concern the latest match. Without captures, the first is the whole match.
    void pushCapture(std::size_t index) const;
    /// Returns the number of values pushed.
    int pushCaptures() const;
    bool hasCaptures() const { return !pattern_.captures().empty(); }

    StepCounter& steps() { return steps_; }

private:
    struct Span {
        std::size_t begin = 0;
        std::size_t end = 0;
    };

    /// What a repeated item has taken, and could give back or add to. `taken.begin` is the least.
    struct Choice {
        std::size_t item;
        Span taken;
    };

    /// Each consumes one item's part of the text, and returns whether it matched.
    bool take(const Pattern::Item& item);
    bool takeLetters(const Pattern::Item& item);
    bool takeBalance(const Pattern::Item& item);
    bool takeCapture(std::size_t index);

    /// Changes the latest choice that has an alternative, and goes on from there.
    bool backtrack();

    lua_State* state_;
    std::string_view text_;
    Pattern pattern_;
    StepCounter steps_;
    std::size_t item_ = 0;
    Span match_;
    std::pmr::vector<Choice> choices_;
    /// A pattern has no alternatives, so backtracking rewrites all later captures.
    std::array<Span, Pattern::mostCaptures> captures_;
};

}  // namespace graft::lua
