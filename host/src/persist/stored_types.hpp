// A type as a save describes it: names and kinds, but no layout and no code.
#pragma once

#include "persist/node.hpp"

namespace graft::host {

/// Codecs go as what they encode to, and Transient fields are left out.
Value describeType(const Type& type);

/// The reverse. Plain parts are laid out as a C compiler would. Null if it fails the Reading.
std::shared_ptr<Type> readType(Node node, unsigned levels = Type::mostLevels);

/// Gives a plain struct or array, whose parts have theirs, that layout. Returns false if it is too
/// large.
bool layOut(Type& type);

Value listOf(const std::vector<std::string>& names);
/// Fails the Reading for what cannot be the name of a type, a field or an archetype.
std::string readName(Node node);
std::vector<std::string> readNames(Node node);

}  // namespace graft::host
