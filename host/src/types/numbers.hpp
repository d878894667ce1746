// Scalars in memory, and the rules by which a Value becomes one.
#pragma once

#include "types/type.hpp"

#include <graft/host/value.hpp>

#include <cstdint>
#include <cstring>
#include <optional>

namespace graft::host {

template <class T>
T load(const void* address) {
    T value{};
    std::memcpy(&value, address, sizeof(value));
    return value;
}

template <class T>
void store(void* address, T value) {
    std::memcpy(address, &value, sizeof(value));
}

/// An integer's bits, sign-extended if its type is signed.
std::uint64_t loadBits(const Type& integer, const void* address);
void storeBits(const Type& integer, void* address, std::uint64_t bits);

/// The reverse of `toBits`.
Value integerValue(const Type& integer, std::uint64_t bits);

bool isNumber(const Value& value);
/// A number of any type, without loss. Nothing for other values.
std::optional<long double> numberIn(const Value& value);

/// The integer that the text spells, or null.
Value parseInteger(std::string_view text);

/// The bits for a number that is whole and in the type's range.
std::optional<std::uint64_t> toBits(const Type& integer, const Value& value);

/// Stores a number in range, or one of the names that JSON has for infinities and NaN. A fraction
/// may be rounded; a whole number only if `exact` is false.
[[nodiscard]] bool storeReal(const Type& real, void* address, const Value& value, bool exact);

/// Stores a number of any type. False, with nothing changed, if the value does not fit.
[[nodiscard]] bool storeNumber(const Type& number, void* address, const Value& value, bool exact);

/// Whether both are integers or both reals, and `to` is larger and holds every value of `from`.
bool widens(const Type& from, const Type& to);

/// Numbers that lie `stride` bytes apart.
template <class Pointer>
struct Strided {
    const Type& type;
    Pointer first;
    std::size_t stride;
};

/// Converts `count` numbers between two types for which `widens` holds.
void widenEach(Strided<const void*> source, Strided<void*> target, std::size_t count);

}  // namespace graft::host
