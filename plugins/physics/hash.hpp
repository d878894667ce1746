#pragma once

#include <graft/graft.hpp>

#include <bit>
#include <cstdint>
#include <optional>
#include <type_traits>

namespace graft::physics {

/// Saves hold the results, so another function would wake every sleeper of an older save.
class Hash {
public:
    template <class... Values>
    Hash& add(const Values&... values) {
        (mix(values), ...);
        return *this;
    }

    std::uint64_t value() const { return value_; }

private:
    template <class Value>
    void mix(const std::optional<Value>& value) {
        add(value.has_value(), value.value_or(Value{}));
    }

    template <class Value>
    void mix(const Value& value) {
        if constexpr (std::is_same_v<Value, float>) {
            mix(std::bit_cast<std::uint32_t>(value));
        } else if constexpr (std::is_same_v<Value, Vec3>) {
            add(value.x, value.y, value.z);
        } else {
            constexpr std::uint64_t odd = 0x9e3779b97f4a7c15U;
            value_ = (value_ ^ static_cast<std::uint64_t>(value)) * odd;
            value_ ^= value_ >> 32U;
        }
    }

    std::uint64_t value_ = 0x243f6a8885a308d3U;
};

}  // namespace graft::physics
