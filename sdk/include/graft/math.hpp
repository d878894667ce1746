// Functions of <cmath> that give the same bits on every processor and with every C library.
//
// They are made of the operations whose results IEEE 754 fixes. Each is off by at most 1.5 units in
// the last place. Zeros, infinities and NaN are as in C, but no function sets errno. Angles are in
// radians. They need the default rounding, and no -ffast-math.
#pragma once
#include <graft/hide_macros.h>

#include <graft/detail/exponentials.hpp>
#include <graft/detail/trigonometry.hpp>

#include <concepts>
#include <cstdint>

namespace graft::math {

namespace detail {

using namespace graft::detail::reals;

/// As in <cmath>, a call gives a float if all of its arguments are floats, and otherwise a double.
template <class Argument>
concept Float = std::same_as<Argument, float>;

}  // namespace detail

/// A sine and a cosine of the same angle.
template <class Real>
struct SinCos {
    Real sin;
    Real cos;
};

/// Quicker than `sin` and `cos`, with the same results.
inline SinCos<double> sinCos(double x) {
    if (const double size = detail::magnitude(x); size < detail::infinity) {
        const detail::Quarters angle = detail::quartersOf(size);
        return {detail::sineAfter(angle, detail::quartersForSign(x)).high,
                detail::sineAfter(angle, 1).high};
    }
    return {detail::notANumber, detail::notANumber};
}

template <detail::Float Float>
SinCos<Float> sinCos(Float x) {
    if (const double size = detail::magnitude(x); size < detail::infinity) {
        const detail::Quarters angle = detail::roughQuartersOf(size);
        return {static_cast<Float>(detail::roughSineAfter(angle, detail::quartersForSign(x))),
                static_cast<Float>(detail::roughSineAfter(angle, 1))};
    }
    return {static_cast<Float>(detail::notANumber), static_cast<Float>(detail::notANumber)};
}

inline double sin(double x) {
    const double size = detail::magnitude(x);
    return size < detail::infinity
               ? detail::sineAfter(detail::quartersOf(size), detail::quartersForSign(x)).high
               : detail::notANumber;
}

template <detail::Float Float>
Float sin(Float x) {
    const double size = detail::magnitude(x);
    return static_cast<Float>(
        size < detail::infinity
            ? detail::roughSineAfter(detail::roughQuartersOf(size), detail::quartersForSign(x))
            : detail::notANumber);
}

inline double cos(double x) {
    const double size = detail::magnitude(x);
    return size < detail::infinity ? detail::sineAfter(detail::quartersOf(size), 1).high
                                   : detail::notANumber;
}

template <detail::Float Float>
Float cos(Float x) {
    const double size = detail::magnitude(x);
    return static_cast<Float>(size < detail::infinity
                                  ? detail::roughSineAfter(detail::roughQuartersOf(size), 1)
                                  : detail::notANumber);
}

inline double tan(double x) {
    if (const double size = detail::magnitude(x); size < detail::infinity) {
        const detail::Quarters angle = detail::quartersOf(size);
        const double value = (detail::sineAfter(angle, 0) / detail::sineAfter(angle, 1)).high;
        return detail::hasSign(x) ? -value : value;
    }
    return detail::notANumber;
}

/// The angle of the point (x, y), from -pi to pi.
inline double atan2(double y, double x) {
    if (detail::isNaN(y) || detail::isNaN(x)) {
        return detail::notANumber;
    }
    double up = detail::magnitude(y);
    double across = detail::magnitude(x);
    if (up == detail::infinity || across == detail::infinity) {
        up = up == detail::infinity ? 1 : 0;
        across = across == detail::infinity ? 1 : 0;
    } else if (up == 0) {
        across = 1;
    } else if (up < 0x1p500 && across < 0x1p500) {
        // So that the error of the quotient does not underflow.
        up = graft::detail::product(up, 0x1p400);
        across = graft::detail::product(across, 0x1p400);
    }
    const double angle = detail::angleOf({up}, {across}, detail::hasSign(x));
    return detail::hasSign(y) ? -angle : angle;
}

inline double atan(double x) {
    return math::atan2(x, 1.0);
}

inline double asin(double x) {
    if (const double size = detail::magnitude(x); size <= 1) {
        const double angle = detail::angleOf({size}, detail::otherLeg(size), false);
        return detail::hasSign(x) ? -angle : angle;
    }
    return detail::notANumber;
}

inline double acos(double x) {
    const double size = detail::magnitude(x);
    return size <= 1 ? detail::angleOf(detail::otherLeg(size), {size}, detail::hasSign(x))
                     : detail::notANumber;
}

/// The length of (x, y). It overflows only if the result does.
inline double hypot(double x, double y) {
    x = detail::magnitude(x);
    y = detail::magnitude(y);
    if (x == detail::infinity || y == detail::infinity) {
        return detail::infinity;
    }
    if (detail::isNaN(x) || detail::isNaN(y)) {
        return detail::notANumber;
    }
    const int halfExponent = detail::exponentOf(x > y ? x : y) / 2;
    const double down = detail::powerOfTwo(-2 * halfExponent);
    const auto squared = [&](double side) {
        const double scaled = graft::detail::product(side, down);
        return detail::preciseProduct(scaled, scaled);
    };
    return graft::detail::product(detail::squareRoot(squared(x) + squared(y)).high,
                                  detail::powerOfTwo(2 * halfExponent));
}

inline double exp(double x) {
    return detail::isNaN(x) ? detail::notANumber : detail::exponentialOf({x});
}

/// The natural logarithm.
inline double log(double x) {
    return detail::hasFiniteLogarithm(x) ? detail::Factored(x).logarithm()
                                         : detail::endlessLogarithmOf(x);
}

inline double log2(double x) {
    return detail::logarithmTimes(x, detail::overLogOfTwo);
}

inline double log10(double x) {
    return detail::logarithmTimes(x, detail::overLogOfTen);
}

inline double pow(double base, double exponent) {
    if (exponent == 0 || base == 1) {
        return 1;
    }
    if (detail::isNaN(base) || detail::isNaN(exponent)) {
        return detail::notANumber;
    }
    const double size = detail::powerOf(detail::magnitude(base), exponent);
    // A larger exponent is even.
    if (!detail::hasSign(base) || detail::magnitude(exponent) >= 0x1p53) {
        return size;
    }
    const auto whole = static_cast<std::int64_t>(exponent);
    if (static_cast<double>(whole) == exponent) {
        return whole % 2 != 0 ? -size : size;
    }
    return base == 0 || base == -detail::infinity ? size : detail::notANumber;
}

template <detail::Float Float>
Float tan(Float x) {
    return static_cast<Float>(math::tan(double{x}));
}

template <detail::Float Float>
Float asin(Float x) {
    return static_cast<Float>(math::asin(double{x}));
}

template <detail::Float Float>
Float acos(Float x) {
    return static_cast<Float>(math::acos(double{x}));
}

template <detail::Float Float>
Float atan(Float x) {
    return static_cast<Float>(math::atan(double{x}));
}

template <detail::Float Float>
Float atan2(Float y, Float x) {
    return static_cast<Float>(math::atan2(double{y}, double{x}));
}

template <detail::Float Float>
Float hypot(Float x, Float y) {
    // The square of a float is exact in a double, so fusing would change nothing.
    const double square = double{x} * x + double{y} * y;
    return static_cast<Float>(square < detail::infinity ? detail::squareRoot(square)
                                                        : math::hypot(double{x}, double{y}));
}

template <detail::Float Float>
Float exp(Float x) {
    return static_cast<Float>(math::exp(double{x}));
}

template <detail::Float Float>
Float log(Float x) {
    return static_cast<Float>(math::log(double{x}));
}

template <detail::Float Float>
Float log2(Float x) {
    return static_cast<Float>(math::log(double{x}) * detail::overLogOfTwo.high);
}

template <detail::Float Float>
Float log10(Float x) {
    return static_cast<Float>(math::log(double{x}) * detail::overLogOfTen.high);
}

template <detail::Float Float>
Float pow(Float base, Float exponent) {
    if (detail::hasFiniteLogarithm(base) && detail::magnitude(exponent) < detail::infinity) {
        return static_cast<Float>(detail::exponentialOf(
            {graft::detail::product(detail::Factored(base).logarithm(), exponent)}));
    }
    return static_cast<Float>(math::pow(double{base}, double{exponent}));
}

}  // namespace graft::math

#include <graft/restore_macros.h>
