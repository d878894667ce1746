// What a component is told when its actor is switched.
#pragma once

#include "catalog/hook.hpp"
#include "guard/guarded_call.hpp"
#include "storage/column.hpp"

#include <graft/abi/component.h>

#include <bit>
#include <cstdint>
#include <vector>

namespace graft::host {

/// In which states a component is due one of the four hooks of a switch, and how that is marked.
class SwitchRule {
public:
    [[gnu::always_inline]] explicit SwitchRule(Hook hook) {
        const bool isOfActor = hook == Hook::onActivate || hook == Hook::onDeactivate;
        const bool isOn = hook == Hook::onActivate || hook == Hook::onEnable;
        const bool enables = hook == Hook::onEnable;
        flipped_ = bitsOf({.active = isOfActor, .enabled = !isOfActor});
        tested_ = flipped_ | bitsOf({.switchedOff = enables, .started = true, .active = enables});
        wanted_ = bitsOf({.started = true, .active = enables});
        if (!isOn) {
            wanted_ |= flipped_;
        }
    }

    [[gnu::always_inline]] bool isDue(const ComponentState& state) const {
        return (bitsOf(state) & tested_) == wanted_;
    }
    [[gnu::always_inline]] void mark(ComponentState& state) const {
        state = std::bit_cast<ComponentState>(static_cast<std::uint8_t>(bitsOf(state) ^ flipped_));
    }

private:
    [[gnu::always_inline]] static std::uint8_t bitsOf(const ComponentState& state) {
        return std::bit_cast<std::uint8_t>(state);
    }

    std::uint8_t tested_;
    std::uint8_t wanted_;
    std::uint8_t flipped_;
};

/// One entry in a table's plan for a switch.
struct SwitchStep {
    Column* column;
    /// Null if the state has only to be marked.
    GraftHook function;
    CallName name;
    SwitchRule rule;
};

/// The steps of a switch in one direction, in their order.
class SwitchPlan {
public:
    SwitchPlan() = default;
    SwitchPlan(const SwitchPlan&) = delete;
    SwitchPlan(SwitchPlan&&) = default;
    SwitchPlan& operator=(const SwitchPlan&) = delete;
    SwitchPlan& operator=(SwitchPlan&&) = default;
    ~SwitchPlan() = default;

    void add(const SwitchStep& step) {
        steps_.push_back(step);
        sole_ = steps_.size() == 1 ? steps_.data() : nullptr;
    }

    const std::vector<SwitchStep>& steps() const { return steps_; }
    /// Null unless there is just one.
    const SwitchStep* sole() const { return sole_; }

private:
    std::vector<SwitchStep> steps_;
    const SwitchStep* sole_ = nullptr;
};

}  // namespace graft::host
