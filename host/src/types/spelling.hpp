// How a save spells what JSON has no form for, so that every value comes back exactly.
#pragma once

#include "types/node.hpp"

namespace graft::host {

/// One line of JSON. The null handle becomes "#0:0", since null is an empty optional. An unusual
/// NaN becomes "NaN(ffc00000)", with its bits; a string that is not UTF-8 becomes {"bytes":
/// "ff00"}; and an object with such a key a list of [key, value] pairs.
std::string toExactJson(Value value);

/// These read the forms that `toExactJson` writes, and give nothing for another kind of value.
std::optional<std::string> spelledText(const Value& value);
std::optional<std::uint64_t> spelledNaN(const Value& value);

/// These take the plain or the exact form, and fail the Reading for anything else.
std::string readText(Node node);
GraftActor readHandle(Node node);
float readFloat(Node node);

/// `Decoder::decodeSaved` for a part of a document. It gives null, and fails the Reading, for a
/// value that does not fit.
Value readSavedValue(Node node, const Type& type, const Value* defaults = nullptr);

}  // namespace graft::host
