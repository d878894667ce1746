// Numbers that count time, and their conversion from one unit to another.
#pragma once

#include "types/type.hpp"

#include <optional>

namespace graft::host {

/// A copy of `number` that counts in that period, with a name such as "duration<int64,ms>". Null
/// unless it is a plain number and the period is a fraction of two positive 63-bit integers.
std::shared_ptr<Type> durationOf(const Type& number, Period period);

/// The name of the number that a duration counts in, such as "int64".
std::string_view numberNameOf(const Type& duration);

/// Such as "ms", or else "1/60 s".
std::string unitName(Period period);

/// The count of `to` that is as long as `count` of `from`. An integer has to come out exact, as far
/// as a real `count` can tell. It gives nothing if it does not, or if `count` is no number.
std::optional<Value> inUnitOf(const Type& to, const Value& count, Period from);

/// The same for a text such as "1.5 s" or "250ms".
std::optional<Value> parseDuration(const Type& to, std::string_view text);

}  // namespace graft::host
