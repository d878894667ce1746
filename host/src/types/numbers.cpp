#include "types/numbers.hpp"

#include "base/text.hpp"

#include <cmath>
#include <limits>
#include <utility>

namespace graft::host {
namespace {

template <class Signed, class Visitor>
auto visitSignedness(const Type& integer, Visitor visit) {
    return integer.kind == Kind::signedInteger ? visit(Signed{})
                                               : visit(std::make_unsigned_t<Signed>{});
}

/// Calls `visit` with a zero of the C++ type that `integer` describes.
template <class Visitor>
auto visitInteger(const Type& integer, Visitor visit) {
    switch (integer.size) {
        case 1:
            return visitSignedness<std::int8_t>(integer, visit);
        case 2:
            return visitSignedness<std::int16_t>(integer, visit);
        case 4:
            return visitSignedness<std::int32_t>(integer, visit);
        default:
            return visitSignedness<std::int64_t>(integer, visit);
    }
}

std::optional<double> realOf(const Value& value) {
    if (const auto* single = value.as<float>()) {
        return *single;
    }
    const auto* real = value.as<double>();
    return real != nullptr ? std::optional(*real) : std::nullopt;
}

/// The integer that equals `real`, or null.
Value wholeOf(double real) {
    constexpr double twoToThe63 = 0x1p63;
    if (std::trunc(real) != real || real < -twoToThe63 || real >= 2 * twoToThe63) {
        return {};
    }
    return real < 0 ? Value(static_cast<std::int64_t>(real))
                    : Value(static_cast<std::uint64_t>(real));
}

template <class Integer>
std::optional<std::uint64_t> bitsInRange(const Type& integer, Integer number) {
    const bool fits =
        visitInteger(integer, [&]<class T>(T /*zero*/) { return std::in_range<T>(number); });
    return fits ? std::optional(static_cast<std::uint64_t>(number)) : std::nullopt;
}

template <class Real>
std::optional<Real> namedReal(const Value& value) {
    if (value == "NaN") {
        return std::numeric_limits<Real>::quiet_NaN();
    }
    if (value == "Infinity" || value == "-Infinity") {
        const Real infinity = std::numeric_limits<Real>::infinity();
        return value == "Infinity" ? infinity : -infinity;
    }
    return std::nullopt;
}

template <class Real>
std::optional<Real> toReal(const Value& value, bool exact) {
    if (const auto* same = value.as<Real>()) {
        return *same;  // Converting would change the bits of a signalling NaN.
    }
    if (const std::optional<double> real = realOf(value)) {
        const auto rounded = static_cast<Real>(*real);
        return std::isfinite(rounded) == std::isfinite(*real) ? std::optional(rounded)
                                                              : std::nullopt;
    }
    if (!isNumber(value)) {
        return exact ? std::nullopt : namedReal<Real>(value);
    }
    const auto* small = value.as<std::int64_t>();
    const Real rounded = small != nullptr ? static_cast<Real>(*small)
                                          : static_cast<Real>(*value.as<std::uint64_t>());
    return !exact || wholeOf(rounded) == value ? std::optional(rounded) : std::nullopt;
}

template <class Real>
bool storeAs(void* address, const Value& value, bool exact) {
    const std::optional<Real> real = toReal<Real>(value, exact);
    if (real) {
        store(address, *real);
    }
    return real.has_value();
}

}  // namespace

std::uint64_t loadBits(const Type& integer, const void* address) {
    return visitInteger(
        integer, [&]<class T>(T /*zero*/) { return static_cast<std::uint64_t>(load<T>(address)); });
}

void storeBits(const Type& integer, void* address, std::uint64_t bits) {
    visitInteger(integer, [&]<class T>(T /*zero*/) { store(address, static_cast<T>(bits)); });
}

Value integerValue(const Type& integer, std::uint64_t bits) {
    return integer.kind == Kind::signedInteger ? Value(static_cast<std::int64_t>(bits))
                                               : Value(bits);
}

std::optional<long double> numberIn(const Value& value) {
    return std::visit(
        []<class T>(const T& content) -> std::optional<long double> {
            if constexpr (std::is_arithmetic_v<T> && !std::is_same_v<T, bool>) {
                return static_cast<long double>(content);
            } else {
                return std::nullopt;
            }
        },
        value.data());
}

bool isNumber(const Value& value) {
    return realOf(value) || value.as<std::int64_t>() != nullptr ||
           value.as<std::uint64_t>() != nullptr;
}

Value parseInteger(std::string_view text) {
    const auto valueOf = [](auto number) { return number ? Value(*number) : Value(); };
    return text.starts_with('-') ? valueOf(parseDecimal<std::int64_t>(text))
                                 : valueOf(parseDecimal<std::uint64_t>(text));
}

std::optional<std::uint64_t> toBits(const Type& integer, const Value& value) {
    if (const auto* small = value.as<std::int64_t>()) {
        return bitsInRange(integer, *small);
    }
    if (const auto* large = value.as<std::uint64_t>()) {
        return bitsInRange(integer, *large);
    }
    const std::optional<double> real = realOf(value);
    return real ? toBits(integer, wholeOf(*real)) : std::nullopt;
}

bool storeReal(const Type& real, void* address, const Value& value, bool exact) {
    return real.size == sizeof(float) ? storeAs<float>(address, value, exact)
                                      : storeAs<double>(address, value, exact);
}

bool storeNumber(const Type& number, void* address, const Value& value, bool exact) {
    if (number.kind == Kind::real) {
        return storeReal(number, address, value, exact);
    }
    const std::optional<std::uint64_t> bits = toBits(number, value);
    if (bits) {
        storeBits(number, address, *bits);
    }
    return bits.has_value();
}

bool widens(const Type& from, const Type& to) {
    const bool gainsSign = from.kind == Kind::unsignedInteger && to.kind == Kind::signedInteger;
    return isNumber(from) && from.size < to.size && from.period == to.period &&
           (from.kind == to.kind || gainsSign);
}

void widenEach(Strided<const void*> source, Strided<void*> target, std::size_t count) {
    const auto convert = [&]<class From, class To>(From /*zero*/, To /*zero*/) {
        for (std::size_t i = 0; i < count; ++i) {
            // NOLINTNEXTLINE(bugprone-signed-char-misuse): it is a number
            store(offsetBy(target.first, i * target.stride),
                  static_cast<To>(load<From>(offsetBy(source.first, i * source.stride))));
        }
    };
    if (source.type.kind == Kind::real) {
        convert(float{}, double{});
    } else {
        visitInteger(source.type, [&](auto from) {
            visitInteger(target.type, [&](auto to) { convert(from, to); });
        });
    }
}

}  // namespace graft::host
