#include <graft/math.hpp>

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <limits>
#include <map>
#include <random>
#include <string>
#include <vector>

namespace graft::test {
namespace {

template <class Real>
struct MathFunction {
    std::string name;
    Real (*own)(Real, Real);
    long double (*reference)(long double, long double);
};

#define MATH_OF_ONE(name)                                                                        \
    {                                                                                            \
#name, [](Real x, Real) { return math::name(x); },                                       \
                                                        [](long double x,                        \
                                                           long double) { return std::name(x); } \
    }
#define MATH_OF_TWO(name)                                                                          \
    {                                                                                              \
#name, [](Real x,                                                                          \
                  Real y) { return math::name(x, y); },                                            \
                                                     [](long double x,                             \
                                                        long double y) { return std::name(x, y); } \
    }

template <class Real>
std::vector<MathFunction<Real>> mathFunctions() {
    return {MATH_OF_ONE(sin),  MATH_OF_ONE(cos),   MATH_OF_ONE(tan),   MATH_OF_ONE(asin),
            MATH_OF_ONE(acos), MATH_OF_ONE(atan),  MATH_OF_ONE(exp),   MATH_OF_ONE(log),
            MATH_OF_ONE(log2), MATH_OF_ONE(log10), MATH_OF_TWO(atan2), MATH_OF_TWO(hypot),
            MATH_OF_TWO(pow)};
}

#undef MATH_OF_ONE
#undef MATH_OF_TWO

/// Each pair of special values, and then random pairs of every size. They are the same everywhere.
template <class Real>
std::vector<std::pair<Real, Real>> mathArguments() {
    using Limits = std::numeric_limits<Real>;
    using Bits = std::conditional_t<sizeof(Real) == 4, std::uint32_t, std::uint64_t>;
    std::vector<Real> special{Limits::quiet_NaN()};
    for (const Real each :
         {Real{0}, Real{0.5}, Real{1}, Real{2}, Real{3}, Limits::infinity(), Limits::max(),
          Limits::min(), Limits::denorm_min(), static_cast<Real>(0x1.921fb54442d18p+0)}) {
        special.insert(special.end(), {each, -each});
    }
    std::vector<std::pair<Real, Real>> all;
    for (const Real x : special) {
        for (const Real y : special) {
            all.emplace_back(x, y);
        }
    }
    std::mt19937_64 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same run each time
    const auto draw = [&](int kind) {
        const double unit = static_cast<double>(random() >> 11U) * 0x1p-52 - 1;
        const int exponent = static_cast<int>(random() % 50);
        const double choices[] = {unit, 8 * unit, 750 * unit, 1 + std::ldexp(unit, -exponent),
                                  std::ldexp(unit, exponent - 20)};
        return kind < 5 ? static_cast<Real>(choices[kind])
                        : std::bit_cast<Real>(static_cast<Bits>(random()));
    };
    for (int i = 0; i < 3600; ++i) {
        const Real x = draw(i % 6);
        all.emplace_back(x, draw(i / 6 % 6));
    }
    return all;
}

/// Zeros, infinities and NaN have to be exact.
template <class Real>
long double unitsInTheLastPlace(Real found, long double exact) {
    using Limits = std::numeric_limits<Real>;
    const auto rounded = static_cast<Real>(exact);
    if (std::isnan(exact) || std::isnan(found)) {
        return std::isnan(exact) && std::isnan(found) ? 0 : Limits::infinity();
    }
    if (std::signbit(found) != std::signbit(exact)) {
        return Limits::infinity();
    }
    if (exact == 0 || std::isinf(rounded)) {
        return found == rounded ? 0 : Limits::infinity();
    }
    const int exponent = std::max(std::ilogb(exact), Limits::min_exponent - 1);
    return std::abs(found - exact) / std::ldexp(1.0L, exponent - Limits::digits + 1);
}

template <class Real>
void expectMathWithin(long double units) {
#ifdef _WIN32
    GTEST_SKIP() << "MinGW's sine fails for large angles; the pinned bits cover Windows";
#endif
    const auto arguments = mathArguments<Real>();
    for (const MathFunction<Real>& function : mathFunctions<Real>()) {
        for (const auto& [x, y] : arguments) {
            ASSERT_LE(unitsInTheLastPlace(function.own(x, y), function.reference(x, y)), units)
                << function.name << " of " << std::hexfloat << x << ", " << y;
        }
    }
}

TEST(Math, FloatsAreAllButCorrectlyRounded) {
    expectMathWithin<float>(0.51L);
}

TEST(Math, DoublesAreWithinOneAndAHalfUnitsInTheLastPlace) {
    expectMathWithin<double>(1.5L);
}

template <class Real>
std::map<std::string, std::uint64_t> digestsOfMath() {
    const auto arguments = mathArguments<Real>();
    std::map<std::string, std::uint64_t> digests;
    for (const MathFunction<Real>& function : mathFunctions<Real>()) {
        std::uint64_t& digest = digests[function.name];
        for (const auto& [x, y] : arguments) {
            digest ^= std::bit_cast<std::uint64_t>(double{function.own(x, y)});
            digest = std::rotl(digest * 0x9e3779b97f4a7c15U, 29);
        }
    }
    return digests;
}

// Recordings depend on these bits, so no release may change them.
TEST(Math, GivesTheSameBitsEverywhere) {
    using Digests = std::map<std::string, std::uint64_t>;
    EXPECT_EQ(digestsOfMath<float>(), (Digests{{"acos", 0x0de7789ec0fa9626U},
                                               {"asin", 0xa225c9afd71bf523U},
                                               {"atan", 0x0fb661519e2db326U},
                                               {"atan2", 0x57fee582c2e08a90U},
                                               {"cos", 0xdff05d478e09ad70U},
                                               {"exp", 0xb0c9f34d653aa824U},
                                               {"hypot", 0xe312e159c38cd74aU},
                                               {"log", 0xf64578e571c49682U},
                                               {"log10", 0x6c0a410c301cbcb6U},
                                               {"log2", 0xffcf05d11d4d24f1U},
                                               {"pow", 0xba4e095c08ec3b1dU},
                                               {"sin", 0x1cb03a513748014fU},
                                               {"tan", 0xa71326b0bb9681cfU}}));
    EXPECT_EQ(digestsOfMath<double>(), (Digests{{"acos", 0x83b2d48052464d34U},
                                                {"asin", 0x0ccbcc2998e6dba5U},
                                                {"atan", 0xece53ee593d78f91U},
                                                {"atan2", 0x5d1bcd75b6ce223fU},
                                                {"cos", 0x4cace3dd16ef69a9U},
                                                {"exp", 0x4c8e46b21046a2cfU},
                                                {"hypot", 0x45b18832cb06e339U},
                                                {"log", 0x344e6cfb580adfa9U},
                                                {"log10", 0x429a6fd4aab5c7dcU},
                                                {"log2", 0x5c203c3875da59cbU},
                                                {"pow", 0x5de8dd8aba739556U},
                                                {"sin", 0xa4077732ba7b16eeU},
                                                {"tan", 0x99d6cd83bc1e32afU}}));
}

template <class Real>
void expectSinCosLikeSinAndCos() {
    const auto bitsOf = [](double value) { return std::bit_cast<std::uint64_t>(value); };
    for (const auto& [x, y] : mathArguments<Real>()) {
        ASSERT_EQ(bitsOf(math::sinCos(x).sin), bitsOf(math::sin(x))) << x;
        ASSERT_EQ(bitsOf(math::sinCos(x).cos), bitsOf(math::cos(x))) << x;
    }
}

TEST(Math, SinCosGivesWhatSinAndCosGive) {
    expectSinCosLikeSinAndCos<float>();
    expectSinCosLikeSinAndCos<double>();
}

TEST(Math, KeepsItsPrecisionAtTheDoubleThatIsNearestToAQuarterTurn) {
    EXPECT_DOUBLE_EQ(math::cos(6381956970095103 * 0x1p797), -4.6871659242546276e-19);
}

TEST(Math, WholePowersAndTheirLogarithmsAreExact) {
    for (int base = 2; base < 200; ++base) {
        std::int64_t power = 1;
        for (int exponent = 0; power < std::int64_t{1} << 53U; ++exponent, power *= base) {
            ASSERT_EQ(math::pow(base, exponent), static_cast<double>(power));
            ASSERT_TRUE(base != 10 || math::log10(static_cast<double>(power)) == exponent);
        }
        ASSERT_EQ(math::pow(base * base, 0.5), base);
    }
    for (int exponent = -1074; exponent < 1024; ++exponent) {
        ASSERT_EQ(math::pow(2, exponent), std::ldexp(1.0, exponent));
        ASSERT_EQ(math::log2(std::ldexp(1.0, exponent)), exponent);
    }
}

static_assert(std::is_same_v<decltype(math::pow(2.0F, 3.0F)), float>);
static_assert(std::is_same_v<decltype(math::pow(2.0F, 3)), double>);
static_assert(std::is_same_v<decltype(math::sin(1)), double>);

}  // namespace
}  // namespace graft::test
