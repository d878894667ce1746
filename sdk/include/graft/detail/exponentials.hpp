// What math.hpp makes its logarithms and powers of. The polynomials are as in trigonometry.hpp.
#pragma once

#include <graft/detail/reals.hpp>

namespace graft::detail::reals {

/// The logarithm of 2 in two parts. The first has 40 bits, so an exponent times it is exact.
inline constexpr double upperLogOfTwo = 0x1.62e42fefa2p-1;
inline constexpr double lowerLogOfTwo = 0x1.9ef35793c7673p-41;

inline constexpr Precise overLogOfTwo{0x1.71547652b82fep+0, 0x1.777d0ffda0d24p-56};
inline constexpr Precise overLogOfTen{0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57};

/// Beyond this, e^x is infinite or zero.
inline constexpr double largestPower = 750;

/// For any x but NaN. It takes out a power of two, which leaves at most half the logarithm of 2.
inline double exponentialOf(Precise x) {
    if (magnitude(x.high) > largestPower) {
        return x.high > 0 ? infinity : 0;
    }
    const int twos = nearestInteger(product(x.high, overLogOfTwo.high));
    const auto [rest, low] =
        exactSum(x.high - product(upperLogOfTwo, twos), x.low - product(lowerLogOfTwo, twos));
    const double higher = polynomial(
        rest, 0.5, 0x1.5555555555557p-3, 0x1.5555555555556p-5, 0x1.11111111100d3p-7,
        0x1.6c16c16c162cfp-10, 0x1.a01a01abeccc3p-13, 0x1.a01a01a6db488p-16, 0x1.71de02225a2f3p-19,
        0x1.27e4db5bb725ap-22, 0x1.af4e092e1705bp-26, 0x1.1f7315649f2d7p-29);
    const Precise main = orderedSum(1, rest);
    const double value =
        main.high + (product(product(rest, rest), higher) + (main.low + product(low, main.high)));
    // In two steps, since the power of two itself may be out of range.
    return product(value * powerOfTwo(twos / 2), powerOfTwo(twos - twos / 2));
}

/// A finite number above zero, as a power of two and a factor m near 1. The logarithm of m is
/// 2s + 2s^3/3 + ..., where s is (m - 1) / (m + 1).
class Factored {
public:
    explicit Factored(double x) {
        constexpr double rootOfTwo = 0x1.6a09e667f3bcdp+0;
        const int lift = x < 0x1p-1022 ? 54 : 0;
        x *= powerOfTwo(lift);
        twos_ = exponentOf(x) - lift;
        m_ = fromBits((bitsOf(x) & fractionBits) | bitsOf(1));
        if (m_ > rootOfTwo) {
            m_ = product(m_, 0.5);
            ++twos_;
        }
    }

    /// 2s is written as (m - 1) - s(m - 1), whose larger part is exact.
    double logarithm() const {
        const double excess = m_ - 1;
        const double s = excess / (m_ + 1);
        const double square = product(s, s);
        const double series = product(square, twoThirds.high + higherTerms(square));
        const Precise main = orderedSum(product(upperLogOfTwo, twos_), excess);
        return main.high + (main.low + product(lowerLogOfTwo, twos_) - product(s, excess - series));
    }

    /// To about 64 bits.
    Precise preciseLogarithm() const {
        const Precise s = Precise{m_ - 1} / exactSum(m_, 1);
        const Precise square = s * s;
        const Precise series =
            Precise{2} + square * (twoThirds + Precise{higherTerms(square.high)});
        return orderedSum(product(upperLogOfTwo, twos_), product(lowerLogOfTwo, twos_)) +
               s * series;
    }

private:
    static constexpr Precise twoThirds{0x1.5555555555555p-1, 0x1.5555555555555p-55};

    static double higherTerms(double square) {
        return product(
            square, polynomial(square, 0x1.999999999999ap-2, 0x1.2492492492522p-2,
                               0x1.c71c71c6ea871p-3, 0x1.745d177aad02ap-3, 0x1.3b1395c881220p-3,
                               0x1.1118c9ee5b8a4p-3, 0x1.df7c5bc7c7563p-4, 0x1.e032e4d8436a1p-4));
    }

    int twos_ = 0;
    double m_ = 1;
};

constexpr bool hasFiniteLogarithm(double x) {
    return x > 0 && x < infinity;
}

/// For any other x.
constexpr double endlessLogarithmOf(double x) {
    if (x == 0) {
        return -infinity;
    }
    if (x > 0) {
        return infinity;
    }
    return notANumber;
}

/// The logarithm of any x, times a factor above zero.
inline double logarithmTimes(double x, Precise factor) {
    return hasFiniteLogarithm(x) ? (Factored(x).preciseLogarithm() * factor).high
                                 : endlessLogarithmOf(x);
}

/// For a base that is not below zero, and an exponent that is not zero. Neither is NaN.
inline double powerOf(double base, double exponent) {
    if (base == 1) {
        return 1;
    }
    // The logarithm of the nearest base to 1 is 2^-53.
    if (base == 0 || base == infinity || magnitude(exponent) > 0x1p64) {
        return (base > 1) == (exponent > 0) ? infinity : 0;
    }
    return exponentialOf(Factored(base).preciseLogarithm() * Precise{exponent});
}

}  // namespace graft::detail::reals
