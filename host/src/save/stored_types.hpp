// A type as a save describes it: names and kinds, but no layout and no code.
#pragma once

#include "types/node.hpp"

namespace graft::host {

/// Codecs go as what they encode to, and Transient fields are left out.
Value describeType(const Type& type);

/// Lays out a plain struct or array whose parts are laid out already. False if it is too large.
bool layOut(Type& type);

Value listOf(const std::vector<std::string>& names);
/// Fails the Reading for what cannot be the name of a type, a field or an archetype.
std::string readName(Node node);
std::vector<std::string> readNames(Node node);

}  // namespace graft::host
