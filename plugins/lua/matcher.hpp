#pragma once

#include "pattern.hpp"

#include <array>
#include <optional>

namespace graft::lua {

/// Charges a script for the steps of a search, while that runs.
class StepCounter {
public:
    /// Of the bytes that are only read in a row, so many count as one step.
    static constexpr std::size_t bytesAStep = 4;

    explicit StepCounter(lua_State* state) : interpreter_(&Interpreter::of(state)) {}

    void add(std::size_t steps) {
        steps_ += steps;
        if (steps_ >= stepsAnInstruction * 1000) {
            settle();
        }
    }

    /// Charges what is left. It may raise an error, so no destructor can do it.
    void settle() {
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
    /// Both texts have to outlast this.
    Matcher(lua_State* state, std::string_view text, std::string_view pattern)
        : state_(state), text_(text), pattern_(state, pattern), steps_(state) {}

    /// The end of the match that begins at `begin`.
    std::optional<std::size_t> matchAt(std::size_t begin);

    /// These two concern the latest match. Without captures, the first is the whole match.
    void pushCapture(std::size_t index) const;
    /// Gives how many it has pushed.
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

    /// Each takes one item's part of the text, and says whether it is there.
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
    std::vector<Choice> choices_;
    /// A pattern has no alternatives, so going on from a choice writes all later ones again.
    std::array<Span, Pattern::mostCaptures> captures_;
};

}  // namespace graft::lua
