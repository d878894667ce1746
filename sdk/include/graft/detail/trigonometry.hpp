// What math.hpp makes its sines and arc tangents of.
//
// Each polynomial interpolates, at the Chebyshev nodes of its range, what is left of the function
// after the terms that are written out.
#pragma once

#include <graft/detail/processor.hpp>
#include <graft/detail/reals.hpp>

#include <cstddef>
#include <cstdint>

namespace graft::detail::reals {

inline constexpr Precise halfPi{0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54};

/// An angle as whole quarter turns, and a rest of at most an eighth of a turn to either side.
struct Quarters {
    std::uint32_t count = 0;
    Precise rest;
};

/// For any finite angle above zero that is not tiny. It multiplies by 2/pi in whole numbers. The
/// earlier bits of 2/pi would only add whole turns, so 192 bits from the right place are enough.
GRAFT_DETAIL_COLD inline Quarters quartersByIntegers(double angle) {
    constexpr std::size_t words = 6;
    // 64 bits before the point, and 1,216 after it.
    constexpr std::uint32_t twoOverPi[] = {
        0x00000000, 0x00000000, 0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599,
        0x3c439041, 0xfe5163ab, 0xdebbc561, 0xb7246e3a, 0x424dd2e0, 0x06492eea, 0x09d1921c,
        0xfe1deb1c, 0xb129a73e, 0xe88235f5, 0x2ebb4484, 0xe99c7026, 0xb45f7e41, 0x3991d639,
        0x835339f4, 0x9c845f8b, 0xbdf9283b, 0x1ff897ff, 0xde05980f, 0xef2f118b, 0x5a0a6d1f,
        0x6d367ecf, 0x27cb09b7, 0x4f463f66, 0x9e5fea2d, 0x7527bac7, 0xebe5f17b, 0x3d0739f7,
        0x8a5292ea, 0x6bfb5fb1, 0x1f8d5d08, 0x56033046, 0xfc7b6bab};
    const int firstBit = exponentOf(angle) + 10;
    const auto wordAt = [&](std::size_t index) {
        const std::uint32_t* const two = twoOverPi + firstBit / 32 + index;
        const std::uint64_t both = std::uint64_t{two[0]} << 32U | two[1];
        return both >> static_cast<unsigned>(32 - firstBit % 32) & 0xffffffffU;
    };
    const std::uint64_t digits = (bitsOf(angle) & fractionBits) + fractionBits + 1;
    // The most significant word comes first, and has 2 bits before the point.
    std::uint32_t quarters[words] = {};
    for (std::size_t half = 0; half < 2; ++half) {
        std::uint64_t carry = 0;
        for (std::size_t i = words - half; i-- > 0;) {
            carry += (digits >> (32 * half) & 0xffffffffU) * wordAt(i + half) + quarters[i];
            quarters[i] = static_cast<std::uint32_t>(carry);
            carry >>= 32U;
        }
    }
    const std::uint32_t count = (quarters[0] + (1U << 29U)) >> 30U;
    double weight = 0x1p-30;
    Precise rest{product(weight, static_cast<std::int32_t>(quarters[0] - (count << 30U)))};
    for (std::size_t i = 1; i < words; ++i) {
        weight *= 0x1p-32;
        rest = rest + Precise{product(weight, quarters[i])};
    }
    return {count, rest * halfPi};
}

/// Below this angle, the number of quarter turns times 33 bits of pi/2 is exact.
inline constexpr double largeAngle = 0x1p20;
inline constexpr double upperHalfPi = 0x1.921fb544p+0;

inline int nearestQuarter(double angle) {
    const double beyond = product(angle, 0x1.45f306dc9c883p-1) + 0.5;
    return static_cast<int>(beyond);
}

/// For a finite angle that is not below zero.
inline Quarters quartersOf(double angle) {
    if (angle <= halfPi.high / 2) {
        return {0, {angle}};
    }
    if (angle < largeAngle) {
        const int count = nearestQuarter(angle);
        const Precise rest =
            exactSum(angle - product(upperHalfPi, count), product(-0x1.0b4611a6p-34, count));
        // A smaller rest would need more bits of pi.
        if (magnitude(rest.high) > 0x1p-30) {
            return {static_cast<std::uint32_t>(count),
                    orderedSum(rest.high, rest.low - product(0x1.3198a2e037073p-69, count))};
        }
    }
    return quartersByIntegers(angle);
}

/// The same with the precision that a float needs.
inline Quarters roughQuartersOf(double angle) {
    if (angle >= largeAngle) {
        return quartersByIntegers(angle);
    }
    const int count = nearestQuarter(angle);
    return {static_cast<std::uint32_t>(count),
            {angle - product(upperHalfPi, count) - product(0x1.0b4611a626331p-34, count)}};
}

// These four take at most an eighth of a turn.

inline Precise sineOf(Precise x) {
    const double square = product(x.high, x.high);
    const double higher =
        polynomial(square, -0x1.5555555555555p-3, 0x1.1111111111110p-7, -0x1.a01a01a019936p-13,
                   0x1.71de3a54605eep-19, -0x1.ae64541266378p-26, 0x1.61217ec01749dp-33,
                   -0x1.ab17a79237a19p-41);
    return orderedSum(x.high, product(product(x.high, square), higher) +
                                  product(x.low, 1 - product(square, 0.5)));
}

inline Precise cosineOf(Precise x) {
    const double square = product(x.high, x.high);
    const double higher =
        polynomial(square, 0x1.5555555555555p-5, -0x1.6c16c16c16966p-10, 0x1.a01a019f4e867p-16,
                   -0x1.27e4fa17a41b4p-22, 0x1.1eeb68b109173p-29, -0x1.907d7aebd5e3dp-37);
    const Precise main = orderedSum(1, product(square, -0.5));
    return orderedSum(
        main.high, main.low + (product(product(square, square), higher) - product(x.high, x.low)));
}

inline double roughSineOf(double x) {
    return product(x, polynomial(product(x, x), 1, -0x1.555555545dd83p-3, 0x1.11110deeb33b2p-7,
                                 -0x1.a013a6edc8f34p-13, 0x1.6dbdd26f56d2dp-19));
}

inline double roughCosineOf(double x) {
    return polynomial(product(x, x), 1, -0x1.fffffffab0c4cp-2, 0x1.55554cb9f2c65p-5,
                      -0x1.6c0e079b9e8ccp-10, 0x1.9a6ee1e0c89e9p-16);
}

/// The sine of an angle that is `more` quarter turns larger.
inline Precise sineAfter(const Quarters& angle, std::uint32_t more) {
    const std::uint32_t count = angle.count + more;
    const Precise value = (count & 1U) == 0 ? sineOf(angle.rest) : cosineOf(angle.rest);
    return (count & 2U) == 0 ? value : -value;
}

inline double roughSineAfter(const Quarters& angle, std::uint32_t more) {
    const std::uint32_t count = angle.count + more;
    const double value =
        (count & 1U) == 0 ? roughSineOf(angle.rest.high) : roughCosineOf(angle.rest.high);
    return (count & 2U) == 0 ? value : -value;
}

/// Two quarter turns give a sine the other sign, as a negative angle does.
constexpr std::uint32_t quartersForSign(double angle) {
    return hasSign(angle) ? 2 : 0;
}

/// For a slope from 0 to 1. It starts from the eighth below, and adds the small angle from there.
inline Precise arcTangentOf(Precise slope) {
    static constexpr Precise ofEighths[] = {{0, 0},
                                            {0x1.fd5ba9aac2f6ep-4, -0x1.cd37686760c17p-59},
                                            {0x1.f5b75f92c80ddp-3, 0x1.8ab6e3cf7afbdp-57},
                                            {0x1.6f61941e4def1p-2, -0x1.c63aae6f6e918p-56},
                                            {0x1.dac670561bb4fp-2, 0x1.a2b7f222f65e2p-56},
                                            {0x1.1e00babdefeb4p-1, -0x1.928df287a668fp-58},
                                            {0x1.4978fa3269ee1p-1, 0x1.2419a87f2a458p-56},
                                            {0x1.700a7c5784634p-1, -0x1.8c34d25aadef6p-56},
                                            {0x1.921fb54442d18p-1, 0x1.1a62633145c07p-55}};
    const int eighths = static_cast<int>(slope.high * 8);
    const double below = product(0.125, eighths);
    const double divisor = 1 + product(slope.high, below);
    const double rest = (slope.high - below) / divisor;
    const double square = product(rest, rest);
    const double higher =
        polynomial(square, -0x1.555555555554dp-2, 0x1.99999999872b9p-3, -0x1.249248eec3c20p-3,
                   0x1.c71bfec13910bp-4, -0x1.74256a7766914p-4, 0x1.2e99d78881b21p-4);
    return ofEighths[eighths] +
           Precise{rest, product(product(rest, square), higher) + slope.low / divisor};
}

/// The angle of the point that is `up` and `across` from the origin, to the left or to the right.
/// Both are finite and not below zero, and one is above zero.
inline double angleOf(Precise up, Precise across, bool isLeft) {
    if (up.high > across.high) {
        const Precise fromAbove = arcTangentOf(across / up);
        return (halfPi + (isLeft ? fromAbove : -fromAbove)).high;
    }
    const Precise angle = arcTangentOf(up / across);
    return isLeft ? (halfPi + halfPi + -angle).high : angle.high;
}

/// The other leg of a right triangle whose long side is 1.
inline Precise otherLeg(double leg) {
    return squareRoot(exactSum(1, -leg) * exactSum(1, leg));
}

}  // namespace graft::detail::reals
