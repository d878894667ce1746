// How a save spells what JSON has no form for, so that every value comes back exactly.
#pragma once

#include "persist/node.hpp"

namespace graft::host {

/// One line of JSON. The null handle becomes "#0:0", since null is an empty optional. An unusual
/// NaN becomes "NaN(ffc00000)", with its bits; a string that is not UTF-8 becomes {"bytes":
/// "ff00"}; and an object with such a key a list of [key, value] pairs.
std::string toExactJson(Value value);

/// Each reverses that, and gives nothing for a value of another kind.
std::optional<std::string> spelledText(const Value& value);
std::optional<std::uint64_t> spelledNaN(const Value& value);

/// These take either form, and fail the Reading for anything else.
std::string readText(Node node);
GraftActor readHandle(Node node);
float readFloat(Node node);

}  // namespace graft::host
