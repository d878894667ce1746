// How the standard plugins find and report bad values.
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

inline std::string formatNumber(float number) {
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

    /// Empty if all fields are in range.
    const std::string& problem() const { return problem_; }

    /// What a `validate` hook is to return.
    bool acceptOrRefuse(Actor self) const { return problem_.empty() || self.refuse(problem_); }

private:
    static constexpr float tiny = std::numeric_limits<float>::min();

    Check& part(std::string_view field, std::string_view axis, float value, float low, float high) {
        if (!(value >= low && value <= high)) [[unlikely]] {
            note(field, axis, value, low, high);
        }
        return *this;
    }

    /// Apart, so that the comparisons are inlined.
    [[gnu::noinline]] void note(std::string_view field, std::string_view axis, float value,
                                float low, float high) {
        if (problem_.empty()) {
            problem_.append(field).append(axis).append(" is ").append(formatNumber(value));
            problem_.append(", but must be ").append(range(low, high));
        }
    }

    static std::string range(float low, float high) {
        if (high < largest) {
            return "from " + formatNumber(low) + " to " + formatNumber(high);
        }
        if (low == -largest) {
            return "finite";
        }
        return low == tiny ? "finite and above 0" : "finite and at least " + formatNumber(low);
    }

    std::string problem_;
};

/// Logs errors that a system would meet again in every frame, once for each actor.
class ErrorLog {
public:
    /// Errors count as the same if their texts agree before " is ", or their subjects agree.
    void logOnce(Actor actor, const std::string& text, const std::string& subject = {}) {
        constexpr std::size_t most = 1000;
        if (logged_.size() < most &&
            logged_
                .emplace(actor.handle(),
                         subject.empty() ? text.substr(0, text.find(" is ")) : subject)
                .second) {
            actor.log(logged_.size() < most ? text : text + "; no more such errors are logged",
                      LogLevel::error);
        }
    }

    void forget() { logged_.clear(); }

private:
    std::set<std::pair<GraftActor, std::string>> logged_;
};

}  // namespace graft::common
