// The numbers that make each contender do the same.
#pragma once

#include "components.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <random>
#include <vector>

inline constexpr float frameSeconds = 1.0F / 64;

/// Enough for a millisecond or so, and for each side to run from a warm cache.
inline std::size_t framesPerTurn(std::size_t actors) {
    return std::clamp<std::size_t>(5'000'000 / actors, 10, 500);
}

inline Velocity velocityOf(std::size_t actor) {
    return {static_cast<float>(actor % 7), 1, -static_cast<float>(actor % 11)};
}

/// The numbers below `count`, in an order that depends on `seed` alone.
inline std::vector<std::size_t> shuffled(std::size_t count, unsigned seed = 0) {
    std::vector<std::size_t> order(count);
    std::iota(order.begin(), order.end(), 0);
    std::shuffle(order.begin(), order.end(), std::mt19937(seed));
    return order;
}

inline std::vector<std::size_t> randomHalf(std::size_t count, unsigned seed = 0) {
    std::vector<std::size_t> order = shuffled(count, seed);
    order.resize(count / 2);
    return order;
}

template <class T>
void fold(std::uint64_t& digest, const T& component) {
    constexpr std::uint64_t prime = 0x100000001b3;
    if constexpr (requires { component.points; }) {
        digest = (digest ^ component.points) * prime + 1;
    } else {
        for (const float part : {component.x, component.y, component.z}) {
            digest = (digest ^ std::bit_cast<std::uint32_t>(part)) * prime + 1;
        }
    }
}
