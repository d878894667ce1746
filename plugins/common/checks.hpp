// How the standard plugins find and tell of bad values.
#pragma once

#include <graft/graft.hpp>

#include <array>
#include <charconv>
#include <limits>
#include <set>
#include <string>
#include <utility>

namespace graft::common {

inline constexpr float largest = std::numeric_limits<float>::max();

inline std::string spelled(float number) {
    std::array<char, 32> digits{};
    return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr};
}

/// Keeps the first field that is out of range. It allocates only then.
class Check {
public:
    Check& between(std::string_view field, float value, float low, float high) {
        return part(field, "", value, low, high);
    }

    Check& between(std::string_view field, Vec3 value, float low, float high) {
        return part(field, ".x", value.x, low, high)
            .part(field, ".y", value.y, low, high)
            .part(field, ".z", value.z, low, high);
    }

    template <class Value>
    Check& finite(std::string_view field, Value value) {
        return between(field, value, -largest, largest);
    }

    template <class Value>
    Check& positive(std::string_view field, Value value) {
        return between(field, value, tiny, largest);
    }

    /// Empty if there is none.
    const std::string& problem() const { return problem_; }

    /// What a `validate` hook is to return.
    bool verdict(Actor self) const { return problem_.empty() || self.refuse(problem_); }

private:
    static constexpr float tiny = std::numeric_limits<float>::min();

    Check& part(std::string_view field, std::string_view axis, float value, float low, float high) {
        if (problem_.empty() && !(value >= low && value <= high)) {
            problem_.append(field).append(axis).append(" is ").append(spelled(value));
            problem_.append(", but must be ").append(range(low, high));
        }
        return *this;
    }

    static std::string range(float low, float high) {
        if (high < largest) {
            return "from " + spelled(low) + " to " + spelled(high);
        }
        if (low == -largest) {
            return "finite";
        }
        return low == tiny ? "finite and above 0" : "finite and at least " + spelled(low);
    }

    std::string problem_;
};

/// Logs errors that a system would meet again in every frame, once for each actor.
class Complaints {
public:
    /// Errors count as one if they agree up to a value, or have the same `subject`.
    void tell(Actor actor, const std::string& text, const std::string& subject = {}) {
        constexpr std::size_t most = 1000;
        if (told_.size() < most &&
            told_
                .emplace(actor.handle(),
                         subject.empty() ? text.substr(0, text.find(" is ")) : subject)
                .second) {
            actor.log(told_.size() < most ? text : text + "; no more such errors are logged",
                      LogLevel::error);
        }
    }

    void forget() { told_.clear(); }

private:
    std::set<std::pair<GraftActor, std::string>> told_;
};

}  // namespace graft::common
