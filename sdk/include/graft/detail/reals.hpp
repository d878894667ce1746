// The parts of a double, and arithmetic with twice its precision.
#pragma once

#include <graft/detail/unfused.hpp>

#include <cstdint>

#ifndef __GNUC__
#include <cmath>
#endif

namespace graft::detail::reals {

constexpr std::uint64_t bitsOf(double value) {
    return __builtin_bit_cast(std::uint64_t, value);
}

constexpr double fromBits(std::uint64_t bits) {
    return __builtin_bit_cast(double, bits);
}

inline constexpr std::uint64_t signBit = std::uint64_t{1} << 63U;
inline constexpr std::uint64_t fractionBits = (std::uint64_t{1} << 52U) - 1;
inline constexpr double infinity = fromBits(0x7ff0000000000000U);
/// The NaN that a processor makes has a sign on x86-64 and none on ARM64, so results use this one.
inline constexpr double notANumber = fromBits(0x7ff8000000000000U);

constexpr double magnitude(double value) {
    return fromBits(bitsOf(value) & ~signBit);
}

constexpr bool hasSign(double value) {
    return (bitsOf(value) & signBit) != 0;
}

constexpr bool isNaN(double value) {
    return (bitsOf(value) & ~signBit) > bitsOf(infinity);
}

/// The exponent must be from -1022 to 1023.
constexpr double powerOfTwo(int exponent) {
    return fromBits(static_cast<std::uint64_t>(exponent + 1023) << 52U);
}

/// Of a number above zero. It is -1023 for a subnormal number.
constexpr int exponentOf(double value) {
    return static_cast<int>(bitsOf(value) >> 52U) - 1023;
}

/// The value must be within the range of an int.
inline int nearestInteger(double value) {
    const double beyond = value < 0 ? value - 0.5 : value + 0.5;
    return static_cast<int>(beyond);
}

/// IEEE 754 fixes every bit of a square root.
inline double squareRoot(double value) {
#ifdef __GNUC__
    return __builtin_sqrt(value);
#else
    return std::sqrt(value);
#endif
}

/// The coefficients go from the lowest power up.
template <class... Higher>
inline double polynomial([[maybe_unused]] double x, double lowest, Higher... higher) {
    if constexpr (sizeof...(higher) == 0) {
        return lowest;
    } else {
        return lowest + product(x, polynomial(x, higher...));
    }
}

/// A number as the sum of two doubles: `high` is its rounded value, and `low` the rest.
struct Precise {
    double high = 0;
    double low = 0;
};

inline Precise exactSum(double a, double b) {
    const double sum = a + b;
    const double partOfB = sum - a;
    return {sum, (a - (sum - partOfB)) + (b - partOfB)};
}

/// The same, where `large` is zero or at least as large as `rest`.
inline Precise orderedSum(double large, double rest) {
    const double sum = large + rest;
    return {sum, rest - (sum - large)};
}

/// It cuts each factor in two, so that the products of the parts fit a double.
inline Precise preciseProduct(double a, double b) {
    constexpr std::uint64_t upperBits = ~std::uint64_t{0} << 27U;
    const double upperA = fromBits(bitsOf(a) & upperBits);
    const double upperB = fromBits(bitsOf(b) & upperBits);
    const double rounded = product(a, b);
    const double error = product(upperA, upperB) - rounded + product(upperA, b - upperB) +
                         product(a - upperA, upperB);
    return {rounded, error + product(a - upperA, b - upperB)};
}

inline Precise operator-(Precise a) {
    return {-a.high, -a.low};
}

inline Precise operator+(Precise a, Precise b) {
    const Precise sum = exactSum(a.high, b.high);
    return orderedSum(sum.high, sum.low + (a.low + b.low));
}

inline Precise operator*(Precise a, Precise b) {
    const Precise main = preciseProduct(a.high, b.high);
    return orderedSum(main.high, main.low + (product(a.high, b.low) + product(a.low, b.high)));
}

inline Precise operator/(Precise a, Precise b) {
    const double first = a.high / b.high;
    const Precise back = preciseProduct(first, b.high);
    const double rest = (a.high - back.high) - back.low + (a.low - product(first, b.low));
    return orderedSum(first, rest / b.high);
}

inline Precise squareRoot(Precise a) {
    if (a.high == 0) {
        return {};
    }
    const double first = squareRoot(a.high);
    const Precise back = preciseProduct(first, first);
    return orderedSum(first, ((a.high - back.high) - back.low + a.low) / (first + first));
}

}  // namespace graft::detail::reals
