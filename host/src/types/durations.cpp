#include "types/durations.hpp"

#include "base/text.hpp"
#include "types/numbers.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <numeric>

namespace graft::host {
namespace {

struct TimeUnit {
    std::string_view name;
    Period period;
};

constexpr auto timeUnits = std::to_array<TimeUnit>({{"ns", {1, 1'000'000'000}},
                                                    {"us", {1, 1'000'000}},
                                                    {"ms", {1, 1000}},
                                                    {"s", {1, 1}},
                                                    {"min", {60, 1}},
                                                    {"h", {3600, 1}},
                                                    {"d", {86400, 1}}});

/// In lowest terms. Each side has two factors, whose product may not fit.
struct Scale {
    Scale(Period from, Period to) {
        const std::uint64_t upper = std::gcd(from.numerator, to.numerator);
        const std::uint64_t lower = std::gcd(from.denominator, to.denominator);
        times = {from.numerator / upper, to.denominator / lower};
        over = {to.numerator / upper, from.denominator / lower};
    }

    double applyTo(double count) const {
        return count * static_cast<double>(times[0]) * static_cast<double>(times[1]) /
               (static_cast<double>(over[0]) * static_cast<double>(over[1]));
    }

    std::optional<std::uint64_t> applyExactly(std::uint64_t count) const {
        for (const std::uint64_t divisor : over) {
            if (count % divisor != 0) {
                return std::nullopt;
            }
            count /= divisor;
        }
        for (const std::uint64_t factor : times) {
            if (count > std::numeric_limits<std::uint64_t>::max() / factor) {
                return std::nullopt;
            }
            count *= factor;
        }
        return count;
    }

    std::array<std::uint64_t, 2> times{};
    std::array<std::uint64_t, 2> over{};
};

std::optional<Value> wholeInUnit(const Value& count, const Scale& scale) {
    const auto* withSign = count.as<std::int64_t>();
    const bool isNegative = withSign != nullptr && *withSign < 0;
    const std::uint64_t bits =
        withSign != nullptr ? static_cast<std::uint64_t>(*withSign) : *count.as<std::uint64_t>();
    const std::optional<std::uint64_t> size = scale.applyExactly(isNegative ? 0 - bits : bits);
    if (!size || (isNegative && *size > std::uint64_t{1} << 63U)) {
        return std::nullopt;
    }
    return isNegative ? Value(static_cast<std::int64_t>(0 - *size)) : Value(*size);
}

}  // namespace

std::shared_ptr<Type> durationOf(const Type& number, Period period) {
    const auto isInRange = [](std::uint64_t part) { return part != 0 && part >> 63U == 0; };
    if (!isNumber(number) || number.period || !isInRange(period.numerator) ||
        !isInRange(period.denominator)) {
        return nullptr;
    }
    const std::uint64_t common = std::gcd(period.numerator, period.denominator);
    auto made = std::make_shared<Type>(number);
    made->period = {period.numerator / common, period.denominator / common};
    std::string unit = unitName(made->period);
    std::erase(unit, ' ');
    made->name = concat("duration<", number.name, ",", unit, ">");
    return made;
}

std::string_view numberNameOf(const Type& duration) {
    const std::string_view inside = std::string_view(duration.name).substr(sizeof("duration<") - 1);
    return inside.substr(0, inside.find(','));
}

std::string unitName(Period period) {
    const auto* known = findIf(timeUnits, [&](const auto& unit) { return unit.period == period; });
    return known != nullptr ? std::string(known->name)
                            : concat(period.numerator, "/", period.denominator, " s");
}

std::optional<Value> inUnitOf(const Type& to, const Value& count, Period from) {
    static const TypePtr wide = builtinType(GRAFT_TYPE_DOUBLE);
    const Scale scale(from, to.period);
    const bool isWhole =
        count.as<std::int64_t>() != nullptr || count.as<std::uint64_t>() != nullptr;
    if (isWhole && isInteger(to)) {
        return wholeInUnit(count, scale);
    }
    double real = 0;
    if (!isNumber(count) || !storeReal(*wide, &real, count, false)) {
        return std::nullopt;
    }
    const double scaled = scale.applyTo(real);
    if (!isInteger(to)) {
        return std::isfinite(scaled) || !std::isfinite(real) ? std::optional<Value>(scaled)
                                                             : std::nullopt;
    }
    // 0.1 s is 100 ms, though no real number is 0.1.
    const double back = Scale(to.period, from).applyTo(std::round(scaled));
    const bool isSame = count.as<float>() != nullptr
                            ? static_cast<float>(back) == *count.as<float>()
                            : back == real;
    return isSame ? std::optional<Value>(std::round(scaled)) : std::nullopt;
}

std::optional<Value> parseDuration(const Type& to, std::string_view text) {
    double count = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
    const std::string_view digits = text.substr(0, static_cast<std::size_t>(end - text.data()));
    text.remove_prefix(std::min(text.find_first_not_of(' ', digits.size()), text.size()));
    const TimeUnit* unit = error == std::errc() ? findNamed(timeUnits, text) : nullptr;
    const Value whole = parseInteger(digits);
    return unit != nullptr ? inUnitOf(to, whole.isNull() ? Value(count) : whole, unit->period)
                           : std::nullopt;
}

}  // namespace graft::host
